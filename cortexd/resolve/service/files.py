"""What a file says now, what a folder holds, and what a setting is set to, as far as the caller may read them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cortexd.core.folders import layout, names_in
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.file_access import refuse_credentials
from cortexd.resolve.evidence import Evidence, accounting_for, observation
from cortexd.resolve.matrix import Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question, stems
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.omissions import Omissions
from cortexd.resolve.service.project_folder import read_unless_secret
from cortexd.resolve.service.projects import expanded
from cortexd.search.passages import split
from cortexd.search.ranking import Ranker
from cortexd.text.config_values import all_settings
from cortexd.text.secrets import MASK, mask
from cortexd.text.wording import clipped

_SETTINGS_SUFFIXES = (".toml", ".yaml", ".yml", ".json", ".ini", ".cfg", ".conf", ".properties")
_SETTINGS_FOLDERS = ("config", "configs", "conf", "etc", "settings")
_NOT_IN_USE = ("lock", "example", "sample", "template")
_MAX_FILES, _MAX_SETTINGS_FILES, _LARGEST_SETTINGS_FILE = 3, 20, 32_000
_LONGEST_HEAD, _LONGEST_VALUE = 440, 200
_IN_THE_PROJECT = " in the project, leaving aside hidden, dependency and build folders"
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ASKS_EXISTENCE = Phrases("exist/exists, ^ is/are there, ^ do/does ... have")
_ASKS_FOR_CONTENTS = Phrases("what is/are in/inside, contain*/content*/say/says/hold/holds/show/print/read/list/ls/cat")
_ASKS_FOR_A_VALUE = Phrases("^ what/which is/are, how many, set to, value of")


def read(question: Question, caller: Caller, omissions: Omissions) -> list[Evidence]:
    if question.situation is Situation.STRUCTURE and not question.files:
        root = caller.required_project().root
        name = next((one for one in question.names if os.path.isdir(root / one)), ".")  # noqa: PTH112
        return _named(name, question, caller, omissions)
    if not question.files:
        asks_for_a_value = question.situation is Situation.FILE_CONTENTS or question.says(_ASKS_FOR_A_VALUE)
        return _setting(question, _project_settings(question, caller, omissions)) if asks_for_a_value else []
    found = [one for name in question.files[:_MAX_FILES] for one in _named(name, question, caller, omissions)]
    doubt = f"only the first {_MAX_FILES} files were read" if question.files[_MAX_FILES:] else None
    return [one.doubted(doubt) for one in found]


def port_settings(question: Question, caller: Caller, omissions: Omissions) -> list[Evidence]:
    """The ports that the project's settings give the subject."""
    wanted = stems(" ".join(["port", *question.subject]))
    with suppress(UnreadableError):
        return [one for key, one in _project_settings(question, caller, omissions) if stems(" ".join(key)) == wanted]
    return []


def _named(name: str, question: Question, caller: Caller, omissions: Omissions) -> list[Evidence]:
    """The path as written; or, when nothing is there, the nearest path in the project that ends so."""
    project, path = caller.project, _as_written(name, caller)
    is_searched = not os.path.lexists(path) and not name.startswith(("/", "~/", "./")) and ".." not in name
    if project and is_searched and (nearest := _nearest(name, omissions.paths_in(project.tree))):
        path = project.root / nearest
    where, left = project.label(path) if project else name, question.missing_from(name, *question.files)
    try:
        if caller.chat:
            caller.required_project().admit(path)
        refuse_credentials(path)
        is_folder = os.path.isdir(path)  # noqa: PTH112 - the method can raise.
        original = layout(path) if is_folder else read_unless_secret(path)
    except MissingError:
        if project and is_searched and project.tree.unfinished:
            return [
                observation(f"{name} was not found.", name, "it may be in a part of the project that was not searched")
            ]
        doubt = None if question.says(_ASKS_EXISTENCE) else "it may have moved"
        absent = observation(f"{name} does not exist{_IN_THE_PROJECT if project and is_searched else ''}.", name, doubt)
        return [] if left[1:] else [accounting_for(absent, question, left)]  # Such as a name in an error message.
    except UnreadableError as error:
        raise UnreadableError(f"{name}: {error}") from error
    if question.says(_ASKS_EXISTENCE) and not left:
        return [observation(f"{where} exists.", where)]
    text = caller.clean(original)
    if left and not is_folder:
        settings = _settings_in(original, where, caller, omissions) if path.suffix in _SETTINGS_SUFFIXES else iter(())
        if found := _setting(question, settings) or _best_passage(left, text, where, question):
            return found
    head = "\n".join(line.rstrip() for line in text[: 4 * _LONGEST_HEAD].split("\n") if line.strip())
    head = head if len(head) <= _LONGEST_HEAD else head[:_LONGEST_HEAD].rsplit("\n", 1)[0] + "\n…"
    is_asked_for = question.situation is Situation.STRUCTURE or question.says(_ASKS_FOR_CONTENTS)
    doubt = None if is_asked_for else "the question may not ask for its contents"
    return [
        accounting_for(observation(f"{where}:\n{head}" if head else f"{where} is empty.", where, doubt), question, left)
    ]


def _best_passage(left: list[str], text: str, where: str, question: Question) -> list[Evidence]:
    ranker = Ranker([term for term in question.terms if term.word in left], 0)
    matches = [(ranker.match(passage), passage) for passage in split(text)]
    return [
        replace(
            observation(f"{where}:\n{passage.text}", where, "it is the part that matches best"),
            line=passage.line,
            match=match,
        )
        for match, passage in sorted(matches, key=lambda pair: -pair[0].score)[:1]
        if match.coverage
    ]


def _setting(question: Question, settings: Iterator[tuple[list[str], Evidence]]) -> list[Evidence]:
    """A setting answers when the question names it, and nothing else, and no other setting fits as well."""
    subject = stems(" ".join(question.missing_from(*question.files)))
    # A single word must be the whole key, unless the question plainly asks for a setting.
    last = -1 if len(subject) > 1 or question.situation is Situation.FILE_CONTENTS else 0
    found = [one for key, one in settings if subject and stems(" ".join(key[last:])) <= subject <= stems(" ".join(key))]
    if len({one.value for one in found}) == 1:
        return found[:1]
    return [replace(one, value=None, doubt="several settings fit") for one in found[:_MAX_FILES]]


def _project_settings(question: Question, caller: Caller, omissions: Omissions) -> Iterator[tuple[list[str], Evidence]]:
    project, paths = caller.required_project(), list[Path]()
    for folder in dict.fromkeys([project.root, _real_cwd(caller), *(project.root / one for one in _SETTINGS_FOLDERS)]):
        with suppress(UnreadableError):
            names = [name for name in names_in(project.admit(folder)) if name.endswith(_SETTINGS_SUFFIXES)]
            paths += [folder / name for name in names if not any(word in name for word in _NOT_IN_USE)]
    wanted = stems(" ".join(question.subject))
    for path in omissions.first(_MAX_SETTINGS_FILES, paths, "settings files") if wanted else ():
        text = omissions.read(path, where := project.label(path), project.read)
        if all(word.removesuffix("y") in text.lower() for word in wanted):  # Parsing YAML is slow.
            yield from _settings_in(text, where, caller, omissions)


def _settings_in(text: str, where: str, caller: Caller, omissions: Omissions) -> Iterator[tuple[list[str], Evidence]]:
    """A value is masked by its key as well, since a short password looks like any other word."""
    if len(text) > _LARGEST_SETTINGS_FILE:
        omissions.add(f"{where} is too long to look for settings in")
        return
    scanned = caller.clean(text)
    for key, value in all_settings(text, where):
        if key:
            is_withheld = MASK in mask(f"{key[-1]} = anything") or (value in text and value not in scanned)
            shown = MASK if is_withheld else clipped(mask(value), _LONGEST_VALUE)
            found = observation(f"{where}: {'.'.join(key)} = {shown}", where, value=shown.lower() or None)
            yield [_CAMEL_HUMP.sub(" ", part) for part in key], found


def _as_written(name: str, caller: Caller) -> Path:
    path = caller.required_project().root if name == "." else expanded(name)
    return path if path.is_absolute() else _real_cwd(caller) / path


def _real_cwd(caller: Caller) -> Path:
    return Path(os.path.realpath(caller.cwd)) if caller.cwd else caller.required_project().root


def _nearest(name: str, paths: list[str]) -> str | None:
    """A name in capitals, such as README, stands for that name with any extension."""
    extension = r"(?:\.\w+)?" if name.isupper() else ""
    is_called = re.compile(rf"(?:^|/){re.escape(name)}{extension}$", re.IGNORECASE)
    named = [*filter(is_called.search, paths)]
    if len(named) > 1 and named[0].count("/") == named[1].count("/"):
        raise UnreadableError(f"{len(named)} files are called {name}; give its path")
    return named[0] if named else None
