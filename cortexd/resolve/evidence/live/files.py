"""What a file says now, and what a project holds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cortexd.resolve.english.phrases import Phrases
from cortexd.resolve.english.terms import covered_by, key_terms, terms
from cortexd.resolve.evidence.clues import Clue, observation
from cortexd.resolve.evidence.world import File, Missing, Setting, World
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import PERSON, TIME

_MAX_FILES = 3
_MAX_LINES = 4
_MAX_SEARCHED_LINES = 2_000
_LONGEST_LINE = 200
_HEAD_CHARS = 440
_SAYS_NOTHING_IN_A_KEY = "seconds ms minutes count num number enabled name path dir config"
_ASKS_FOR_A_SETTING = Phrases("what is/are the _ _? in, set to, value of")


def contents(question: Question, earlier: Sequence[Clue], world: World) -> list[Clue]:
    if not question.files:
        return setting(question, earlier, world) or _file_described(question, world)
    found = []
    for name in question.files[:_MAX_FILES]:
        file = world.file(name)
        found += _from_file(question, file) if isinstance(file, File) else [_absent(question, name, file)]
    doubt = f"only the first {_MAX_FILES} files were read" if question.files[_MAX_FILES:] else None
    return [clue.doubted(doubt) for clue in found]


def structure(question: Question, _earlier: Sequence[Clue], world: World) -> list[Clue]:
    for name in (*question.files, *question.names)[:_MAX_FILES]:
        if isinstance(folder := world.file(name), File):
            return [_head(folder, question.doubt_about(folder.where))]
    if not isinstance(root := world.file("."), File):
        return []
    return [_head(root, f"{question.files[0]} was not found" if question.files else question.doubt_about(root.where))]


def setting(question: Question, _earlier: Sequence[Clue], world: World) -> list[Clue]:
    # No setting says who, when or why.
    if not question.subject or question.answer_type in (PERSON, TIME):
        return []
    return _matching(question, world.settings())


def declared_version(question: Question, world: World) -> list[Clue]:
    """The version that the project gives itself, or asks of a dependency."""
    settings = [one for one in world.settings() if any(map(str.isdigit, one.value))]
    if not question.subject:
        own = [one for one in settings if one.key[-1] == "version" and one.key[:-1] in ((), ("project",), ("package",))]
        doubt = None if question.says("project", "app", "application", "package") else "the question names no program"
        return [_quoted(one, doubt) for one in own[:1]]
    return [found.doubted("it is what the project declares") for found in _matching(question, settings)]


def _absent(question: Question, name: str, missing: Missing) -> Clue:
    if missing.search_was_cut_short:
        return observation(f"{name} was not found.", name, "it may be in a part of the project that was not searched")
    scope = " in the project, leaving aside hidden, dependency and build folders" * missing.project_was_searched
    doubt = None if _asks_existence(question) else "it may have moved"
    return observation(f"{name} does not exist{scope}.", name, doubt)


def _from_file(question: Question, file: File) -> list[Clue]:
    if not question.subject:
        return [observation(f"{file.where} exists.", file.where) if _asks_existence(question) else _head(file)]
    settings = _matching(question, file.settings)
    if settings and not settings[0].passage.doubt:
        return settings
    all_lines = [line[:_LONGEST_LINE].strip() for line in file.text.splitlines()]
    lines = [line for line in all_lines[:_MAX_SEARCHED_LINES] if question.is_covered_by(line)]
    if lines and not settings:
        doubt = "it is a comment" if all(line.startswith(("#", "//")) for line in lines) else None
        return [observation(f"{file.where}: {line}", file.where, doubt) for line in lines[:_MAX_LINES]]
    if all_lines[_MAX_SEARCHED_LINES:] and not settings:
        return [_head(file, f"only its first {_MAX_SEARCHED_LINES:,} lines were searched")]
    doubt = question.doubt_about(file.text[:_HEAD_CHARS]) or "no one line gives it"
    has_no_such_setting = file.settings and not any(question.terms & key_terms(" ".join(s.key)) for s in file.settings)
    if has_no_such_setting and _ASKS_FOR_A_SETTING.occur_in(question.text):
        return [_head(file).as_near_miss(doubt)]
    return [_head(file, doubt), *settings]


def _file_described(question: Question, world: World) -> list[Clue]:
    """A question about "the settings file" means the one whose name says so."""
    asked = terms(question.text.replace("settings", "settings config").replace("config", "config settings"))
    names = [
        name for name in dict.fromkeys(one.where for one in world.settings()) if terms(name.rpartition(".")[0]) & asked
    ]
    file = world.file(names[0]) if names else None
    if not isinstance(file, File):
        return []
    doubt = question.doubt_about(file.where) or ("other files fit too" if names[1:] else None)
    return [_head(file, doubt)]


def _matching(question: Question, settings: Iterable[Setting]) -> list[Clue]:
    """A setting answers when its name holds all of the subject and little else, and no other setting fits as well."""
    asked = covered_by(question.text) | terms(_SAYS_NOTHING_IN_A_KEY)
    asks_for_a_setting = question.situation is not Situation.FACT
    exact, near = [], []
    for one in settings:
        whole, last = key_terms(" ".join(one.key)), key_terms(one.key[-1])
        if not (question.terms & whole and question.terms <= whole | terms(one.where)):
            continue
        if question.answer_type and question.answer_type.value and not question.answer_type.is_in(f"{one.value} "):
            continue
        is_named = last <= asked and bool(last & question.terms) and (asks_for_a_setting or len(question.terms) > 1)
        if is_named or whole <= asked:
            exact.append(one)
        elif asks_for_a_setting:
            near.append(one)
    if len({one.value for one in exact}) == 1:
        return [_quoted(exact[0])]
    doubt = "the setting's name is only similar" if not exact else None if question.files else "several settings fit"
    return [replace(_quoted(one, doubt), value=None) for one in (exact or near)[:_MAX_LINES]]


def _quoted(one: Setting, doubt: str | None = None) -> Clue:
    return observation(
        f"{one.where}: {'.'.join(one.key)} = {one.value[:_LONGEST_LINE]}",
        one.where,
        doubt,
        one.value[:_LONGEST_LINE].lower(),
    )


def _head(file: File, doubt: str | None = None) -> Clue:
    text = "\n".join(line.rstrip() for line in file.text[: 4 * _HEAD_CHARS].split("\n") if line.strip())
    if len(text) > _HEAD_CHARS:
        text = f"{text[:_HEAD_CHARS].rpartition(chr(10))[0] or text[:_HEAD_CHARS]}\n…"
    return observation(f"{file.where}:\n{text}" if text else f"{file.where} is empty.", file.where, doubt)


def _asks_existence(question: Question) -> bool:
    return question.says("exist", "exists", "there") and not question.says("what")
