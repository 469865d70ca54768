"""What a file says now, and what a project holds."""

from collections.abc import Sequence

from cortexd.resolve.english.terms import key_terms, terms
from cortexd.resolve.evidence.clues import Clue, observation
from cortexd.resolve.evidence.live.settings import matching, setting
from cortexd.resolve.evidence.world import File, Missing, World
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question

_MAX_FILES = 3
_MAX_SEARCHED_LINES = 2_000
_LONGEST_LINE = 200
_HEAD_CHARS = 440
_IN_THE_PROJECT = " in the project, leaving aside hidden, dependency and build folders"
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


def _absent(question: Question, name: str, missing: Missing) -> Clue:
    if missing.search_was_cut_short:
        return observation(f"{name} was not found.", name, "it may be in a part of the project that was not searched")
    scope = _IN_THE_PROJECT if missing.project_was_searched else ""
    doubt = None if _asks_existence(question) else "it may have moved"
    return observation(f"{name} does not exist{scope}.", name, doubt)


def _from_file(question: Question, file: File) -> list[Clue]:
    if not question.subject:
        return [observation(f"{file.where} exists.", file.where) if _asks_existence(question) else _head(file)]
    settings = matching(question, file.settings)
    if settings and not settings[0].doubt:
        return settings
    all_lines = [line[:_LONGEST_LINE].strip() for line in file.text.splitlines()]
    lines = [line for line in all_lines[:_MAX_SEARCHED_LINES] if question.is_covered_by(line)]
    if lines and not settings:
        doubt = "it is a comment" if all(line.startswith(("#", "//")) for line in lines) else None
        return [observation(f"{file.where}: {line}", file.where, doubt) for line in lines]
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
    settings_files = dict.fromkeys(one.where for one in world.settings())
    names = [name for name in settings_files if terms(name.rpartition(".")[0]) & asked]
    file = world.file(names[0]) if names else None
    if not isinstance(file, File):
        return []
    doubt = question.doubt_about(file.where) or ("other files fit too" if names[1:] else None)
    return [_head(file, doubt)]


def _head(file: File, doubt: str | None = None) -> Clue:
    text = "\n".join(line.rstrip() for line in file.text[: 4 * _HEAD_CHARS].split("\n") if line.strip())
    if len(text) > _HEAD_CHARS:
        text = text[:_HEAD_CHARS].rsplit("\n", 1)[0] + "\n…"
    return observation(f"{file.where}:\n{text}" if text else f"{file.where} is empty.", file.where, doubt)


def _asks_existence(question: Question) -> bool:
    return question.says("exist", "exists", "there") and not question.says("what")
