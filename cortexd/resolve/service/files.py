"""The files that a question names, and the project's settings, as far as the caller may read them."""

import os
import re
from pathlib import Path

from cortexd.core.folders import layout
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.file_access import refuse_credentials
from cortexd.resolve.evidence.world import File, Missing, Setting
from cortexd.resolve.service.caller import Caller, Omissions
from cortexd.resolve.service.project_folder import read_unless_secret
from cortexd.text.config_values import all_settings
from cortexd.text.secrets import MASK, mask

_SETTINGS_SUFFIXES = (".toml", ".yaml", ".yml", ".json", ".ini", ".cfg", ".conf", ".properties")
_SETTINGS_FOLDERS = ("config", "configs", "conf", "etc", "settings")
_NOT_IN_USE = ("lock", "example", "sample", "template")
_MAX_SETTINGS_FILES = 20
_LARGEST_SETTINGS_FILE = 32_000
_MAX_SETTINGS = 500


def named_file(name: str, caller: Caller, omissions: Omissions) -> File | Missing:
    """The path as written; or, when nothing is there, the nearest path in the project that ends so."""
    path, missing = _as_written(name, caller), Missing()
    if caller.project and not os.path.lexists(path) and not name.startswith(("/", "~/", "./")) and ".." not in name:
        found = _nearest(name, omissions.paths_in(caller.project.tree))
        path = caller.project.root / found if found else path
        missing = Missing(project_was_searched=True, search_was_cut_short=bool(caller.project.tree.unfinished))
    if caller.chat:
        caller.required_project().admit(path)
    where = caller.project.label(path) if caller.project else name
    if os.path.isdir(path):  # noqa: PTH112 - the method can raise.
        refuse_credentials(path)
        return File(where, caller.clean(layout(path)))
    try:
        text = read_unless_secret(path)
    except MissingError:
        return missing
    settings = _settings_in(text, where, omissions) if path.suffix in _SETTINGS_SUFFIXES else ()
    return File(where, caller.clean(text), settings)


def project_settings(caller: Caller, omissions: Omissions) -> list[Setting]:
    project, cwd, found = caller.required_project(), _real_cwd(caller), list[Setting]()

    def is_in_use(path: Path) -> bool:
        is_near = path.parent in (project.root, cwd) or path.parent.name in _SETTINGS_FOLDERS
        return is_near and not any(word in path.name for word in _NOT_IN_USE)

    names = [name for name in omissions.paths_in(project.tree) if name.endswith(_SETTINGS_SUFFIXES)]
    paths = [path for name in names if is_in_use(path := project.root / name)]
    for path in omissions.first(_MAX_SETTINGS_FILES, paths, "settings files"):
        where = project.label(path)
        found += _settings_in(omissions.read(path, where, project.read), where, omissions)
    return found


def expanded(name: str) -> Path:
    return Path.home() / name[2:] if name.startswith("~/") else Path(name)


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
        raise UnreadableError(f"{len(named)} files have that name; give its path")
    return named[0] if named else None


def _settings_in(text: str, where: str, omissions: Omissions) -> tuple[Setting, ...]:
    """A value is masked by its key as well, since a short password looks like any other word."""
    if len(text) > _LARGEST_SETTINGS_FILE:
        omissions.add(f"{where} is too long to look for settings in")
        return ()
    named = [(key, value) for key, value in all_settings(text, where) if key]
    return tuple(
        Setting(where, key, MASK if MASK in mask(f"{key[-1]} = anything") else mask(value))
        for key, value in omissions.first(_MAX_SETTINGS, named, f"settings of {where}")
    )
