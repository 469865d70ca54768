"""The files that a question names, and the project's settings, as far as the caller may read them."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from cortexd.engine.resolve.caller import Caller
from cortexd.errors import MissingError, UnreadableError
from cortexd.memory.settings import all_settings
from cortexd.resolve.evidence.world import File, Setting
from cortexd.system.listing import listing
from cortexd.system.project_folder import read_unless_secret
from cortexd.system.reach import refuse_credentials
from cortexd.text.secrets import MASK, mask

_SETTINGS_SUFFIXES = (".toml", ".yaml", ".yml", ".json", ".ini", ".cfg", ".conf", ".properties")
_SETTINGS_FOLDERS = ("config", "configs", "conf", "etc", "settings")
_NOT_IN_USE = ("lock", "example", "sample", "template")
_MAX_SETTINGS_FILES = 20
_LARGEST_SETTINGS_FILE = 32_000
_MAX_SETTINGS = 500


def named_file(name: str, caller: Caller) -> File | None:
    path = _located(name, caller)
    if caller.chat:
        caller.required_project().admit(path)
    where = caller.project.label(path) if caller.project else name
    if os.path.isdir(path):  # noqa: PTH112 - the method can raise.
        refuse_credentials(path)
        return File(where, caller.clean(listing(path)))
    try:
        text = read_unless_secret(path)
    except MissingError:
        return None
    return File(where, caller.clean(text), _settings_in(text, where) if path.suffix in _SETTINGS_SUFFIXES else ())


def project_settings(caller: Caller) -> list[Setting]:
    project, found = caller.required_project(), list[Setting]()

    def holds_settings(path: Path) -> bool:
        is_near = path.parent in (project.root, caller.cwd) or path.parent.name in _SETTINGS_FOLDERS
        return is_near and path.suffix in _SETTINGS_SUFFIXES and not any(word in path.name for word in _NOT_IN_USE)

    for path in islice(filter(holds_settings, project.files), _MAX_SETTINGS_FILES):
        with suppress(UnreadableError):
            found += _settings_in(project.read(path), project.label(path))
    return found


def expanded(name: str) -> Path:
    return Path.home() / name[2:] if name.startswith("~/") else Path(name)


def _located(name: str, caller: Caller) -> Path:
    """As written; or, for a bare name that is not there, the project's one file of that name."""
    path = caller.required_project().root if name == "." else expanded(name)
    if path.is_absolute():
        return path
    path = (Path(os.path.realpath(caller.cwd)) if caller.cwd else caller.required_project().root) / path
    if not caller.project or os.path.lexists(path) or ".." in name:
        return path
    named = [file for file in caller.project.files if _is_called(file, name)]
    if len(named) > 1 and len(named[0].parts) == len(named[1].parts):
        raise UnreadableError(f"{len(named)} files have that name; give its path")
    return named[0] if named else path


def _is_called(file: Path, name: str) -> bool:
    return str(file).lower().endswith(f"/{name.lower()}") or (name.isupper() and file.stem == name)


def _settings_in(text: str, where: str) -> tuple[Setting, ...]:
    """A value is masked by its key as well, since a short password looks like any other word."""
    found = all_settings(text, where) if len(text) <= _LARGEST_SETTINGS_FILE else []
    return tuple(
        Setting(where, key, MASK if MASK in mask(f"{key[-1]} = anything") else mask(value))
        for key, value in islice((pair for pair in found if pair[0]), _MAX_SETTINGS)
    )
