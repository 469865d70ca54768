"""Whether a program is on PATH, and its version.

A version is remembered for as long as the program's file is unchanged. That is not enough for a version manager's
shim or a wrapper script, which stays the same while the program behind it changes. Such a program is simply asked
again if it is quick; if it is slow, its answer lasts until a file that selects versions changes, or five minutes.
"""

import math
import os
import re
import threading
import time
from functools import lru_cache
from pathlib import Path

from cachetools import TLRUCache

from cortexd.core.folders import is_home_or_above, repository_top
from cortexd.core.freshness import Stamp, stamp
from cortexd.core.subprocesses import find_program, is_inside, run
from cortexd.probes.known_programs import Program, commands_for, known_program, printed_version
from cortexd.probes.observations import Executable, Installation, PathCommands, Unknown

_TIMEOUT = 3
_QUICK = 0.05
_SHIM_SECONDS = 300
_MAX_REMEMBERED = 256
_COMMAND_NAME = re.compile(r"\w[\w.+-]{0,63}")
_MANAGERS = frozenset({"mise", "rtx", "rustup", "volta-shim", "snap", "proto-shim", "aqua-proxy", "corepack"})
_SELECTIONS = (
    *(".tool-versions", ".config/mise/config.toml", ".rustup/settings.toml", ".rustup/toolchains"),
    *(".volta/tools/user/platform.json", ".python-version", ".node-version", ".ruby-version", ".nvmrc"),
    *(f".{manager}/version" for manager in ("pyenv", "rbenv", "nodenv", "goenv", "jenv", "tfenv")),
)
# Where version managers keep the versions that are not selected, below the home.
_SHELVES = {
    "python3": (
        ".pyenv/versions",
        ".local/share/uv/python",
        ".asdf/installs/python",
        ".local/share/mise/installs/python",
    ),
    "node": (
        *(".nvm/versions/node", ".nodenv/versions", ".local/share/fnm/node-versions", ".volta/tools/image/node"),
        *(".asdf/installs/nodejs", ".local/share/mise/installs/node"),
    ),
    "ruby": (".rbenv/versions", ".rvm/rubies", ".asdf/installs/ruby", ".local/share/mise/installs/ruby"),
    "java": (".sdkman/candidates/java", ".jenv/versions", ".asdf/installs/java", ".local/share/mise/installs/java"),
    "go": (".goenv/versions", ".asdf/installs/golang", ".local/share/mise/installs/go"),
    "rustc": (".rustup/toolchains",),
}
_NUMBERED_COMMANDS = {"python3": "python", "php": "php", "ruby": "ruby", "gcc": "gcc-", "clang": "clang-"}
# Shims download a missing version, and some programs look for updates, unless they are told not to.
_OFFLINE = {
    "CHECKPOINT_DISABLE": "1",
    "COREPACK_ENABLE_NETWORK": "0",
    "DENO_NO_UPDATE_CHECK": "1",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "GOTOOLCHAIN": "local",
    "HOMEBREW_NO_AUTO_UPDATE": "1",
    "MISE_AUTO_INSTALL": "false",
    "MISE_OFFLINE": "true",
    "NO_UPDATE_NOTIFIER": "1",
    "PROTO_AUTO_INSTALL": "false",
    "RUSTUP_AUTO_INSTALL": "0",
    "TFENV_AUTO_INSTALL": "false",
    "npm_config_update_notifier": "false",
}

_remembered: TLRUCache[tuple[object, ...], tuple[str | None, float]] = TLRUCache(
    _MAX_REMEMBERED, lambda _key, answer, now: now + answer[1]
)
"""Each version, with the seconds for which it holds."""
_remembered_lock = threading.Lock()
_running = threading.BoundedSemaphore(4)


def installation(
    name: str, search_path: str, home: Path, project: Path | None, with_version: bool
) -> Installation | Unknown:
    if not _COMMAND_NAME.fullmatch(name):
        return Unknown("that is not the name of a command")
    folders = [folder for folder in search_path.split(os.pathsep) if folder.startswith("/")]
    if not any(Path(folder).is_dir() for folder in folders):
        return Unknown("no folder of the agent's PATH exists here")
    program = known_program(name)
    if program and program.server:
        folders += [f"{folder.removesuffix('/bin')}/sbin" for folder in folders if folder.endswith("/bin")]
    project = _top_of(project) if project and with_version else None
    executables = []
    for command in commands_for(name):
        if path := find_program(command, os.pathsep.join(folders)):
            trusted = with_version and not (project and is_inside(path, project))
            version = _version(path, program, folders, home, project) if program and trusted else None
            executables.append(Executable(command, str(path), version))
    others = _other_versions(program, folders, home) if program and (with_version or not executables) else ()
    return Installation(tuple(executables), others)


def commands(search_path: str) -> PathCommands:
    folders = (Path(folder) for folder in search_path.split(os.pathsep) if folder.startswith("/"))
    return PathCommands(tuple(_listing(folder, ".+") for folder in folders))


def _top_of(project: Path) -> Path:
    """The agent may be in a folder of a repository whose `node_modules/.bin` is at the top."""
    top = repository_top(project.parent)
    return top if top and not is_home_or_above(top) else project


def _version(path: Path, program: Program, folders: list[str], home: Path, project: Path | None) -> str | None:
    if program.version_arguments is None:
        return None
    indirect = _is_indirect(path)
    key: tuple[object, ...] = (path, stamp(path))
    if indirect:
        key += (*folders, project, *map(stamp, _selections(home)))
    with _remembered_lock:
        if answer := _remembered.get(key):
            return answer[0]
    # An interpreter that a script's first line names is found on PATH too, so the project is left out of that.
    search_path = os.pathsep.join(folder for folder in folders if not (project and is_inside(Path(folder), project)))
    with _running:
        started = time.monotonic()
        done = run(
            [str(path), *program.version_arguments],
            cwd=home if home.is_dir() else Path("/"),
            environment=_OFFLINE | {"PATH": search_path, "HOME": str(home), "LC_ALL": "C", "NO_COLOR": "1"},
            timeout=_TIMEOUT,
            max_bytes=65_536,
            with_errors=True,
        )
    version = printed_version(done.output) if done and done.status == 0 else None
    with _remembered_lock:
        if version and not indirect:
            _remembered[key] = (version, math.inf)
        elif time.monotonic() - started > _QUICK:
            _remembered[key] = (version, _SHIM_SECONDS)
    return version


@lru_cache(maxsize=4)
def _selections(home: Path) -> tuple[Path, ...]:
    return tuple(home / selection for selection in _SELECTIONS)


def _is_indirect(path: Path) -> bool:
    is_rustup_proxy = path.name in ("cargo", "rustc") and path.with_name("rustup").exists()
    if is_rustup_proxy or "shims" in path.parts or not _MANAGERS.isdisjoint(Path(os.path.realpath(path)).parts):
        return True
    try:
        with path.open("rb") as file:
            return file.read(2) == b"#!"
    except OSError:
        return True


def _other_versions(program: Program, folders: list[str], home: Path) -> tuple[str, ...]:
    command = program.commands[0]
    names = [name for shelf in _SHELVES.get(command, ()) for name in _listing(home / shelf, ".+")]
    versions = {version for name in names if (version := printed_version(name))}
    if prefix := _NUMBERED_COMMANDS.get(command):
        names = [name for folder in folders for name in _listing(Path(folder), rf"{prefix}(\d+\.\d+|\d\d)")]
        versions |= {name.removeprefix(prefix) for name in names}
    return tuple(sorted(versions))


def _listing(folder: Path, pattern: str) -> frozenset[str]:
    """A folder of PATH holds thousands of names, so it is listed again only when it may have changed."""
    found = stamp(folder)
    if not isinstance(found, Stamp):
        return frozenset()
    return (_names.__wrapped__ if found.is_too_young() else _names)(folder, pattern, found)


@lru_cache(maxsize=_MAX_REMEMBERED)
def _names(folder: Path, pattern: str, _stamp: Stamp) -> frozenset[str]:
    try:
        return frozenset(filter(re.compile(pattern).fullmatch, os.listdir(folder)))  # noqa: PTH208 - names are enough
    except OSError:
        return frozenset()
