"""The named things of this machine: a file's settings and variables, the user's units, and the git identity."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from pathlib import Path

from cachetools import LRUCache

from cortexd.core.freshness import Dependencies, Disk
from cortexd.errors import MissingError, UnreadableError
from cortexd.probes.observations import Catalog, Thing, ThingKind, Unknown
from cortexd.text.config_values import Setting, may_be_secret, parsed_settings
from cortexd.text.paths import may_hold_credentials

MAX_REMEMBERED = 2_048
_MAX_CHARS = 500_000
_VARIABLE = re.compile(r"[A-Z][A-Z\d_]+")
_SERVICE_KEY = re.compile(r"([A-Z\d_]+?)_(?:API_|BOT_|ACCESS_)?(?:KEY|TOKEN|SECRET)")
_SHORTEST_SECRET = 8
_UNIT_FOLDER, _AGENT_FOLDER = ".config/systemd/user", "Library/LaunchAgents"
_UNIT_SUFFIXES = (".service", ".timer", ".socket", ".path")
_SHELL_FILES = (".profile", ".bash_profile", ".bashrc", ".zshenv", ".zprofile", ".zshrc")
_GIT_CONFIGS = (".config/git/config", ".gitconfig")

_lock = threading.Lock()
_remembered: LRUCache[tuple[object, Path], tuple[Dependencies, Catalog | Unknown]] = LRUCache(MAX_REMEMBERED)


def catalog_probe(read: Callable[[Path, Disk], Catalog]) -> Callable[[Path], Catalog | Unknown]:
    """A probe that calls `read` again only when what it read has changed. A malformed source gives `Unknown`."""

    @wraps(read)
    def probe(place: Path) -> Catalog | Unknown:
        with _lock:
            kept = _remembered.get((read, place))
        if kept and kept[0].are_unchanged():
            return kept[1]
        disk = Disk()
        try:
            found: Catalog | Unknown = read(place, disk)
        except (UnreadableError, ValueError) as error:
            found = Unknown(str(error))
        with _lock:
            _remembered[read, place] = (disk.dependencies, found)
        return found

    return probe


def text_of(path: Path, disk: Disk) -> str:
    """Empty when there is no such file."""
    try:
        text = disk.read(path).text
    except MissingError:
        return ""
    if len(text) > _MAX_CHARS:
        raise UnreadableError(f"it has more than {_MAX_CHARS:,} characters")
    return text


def names_in(folder: Path, disk: Disk) -> list[str]:
    """Empty when there is no such folder."""
    with suppress(MissingError):
        return sorted(name for name, _ in disk.entries(folder))
    return []


@catalog_probe
def settings_file(path: Path, disk: Disk) -> Catalog:
    return Catalog(tuple(setting_things(parsed_settings(text_of(path, disk), path.name), path)))


def setting_things(settings: Iterable[Setting], path: Path) -> Iterator[Thing]:
    """One for each key. The items of a list are its values."""
    by_key: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for key, value in settings:
        if key:
            by_key[key].append(value)
    is_private = may_hold_credentials(path)
    for key, written in by_key.items():
        name, is_variable = ".".join(key), len(key) == 1 and bool(_VARIABLE.fullmatch(key[0]))
        values = tuple(filter(None, written[-1:] if is_variable else written))
        if is_variable and not values:
            continue
        is_secret = any(may_be_secret(name, value) for value in values)
        service = _SERVICE_KEY.fullmatch(name)
        yield Thing(
            ThingKind.VARIABLE if is_variable else ThingKind.SETTING,
            name,
            names=(service[1],) if service else (),
            keywords=key[-1:],
            values=values,
            aliases=tuple(value for value in values if is_secret and len(value) >= _SHORTEST_SECRET),
            shown="" if is_private or is_secret else ", ".join(values),
            path=path,
        )


@catalog_probe
def shell_variables(home: Path, disk: Disk) -> Catalog:
    """Only the names with an underscore: a note that says PATH or EDITOR seldom means this line."""
    files = (home / name for name in _SHELL_FILES)
    found = (thing for path in files for thing in setting_things(parsed_settings(text_of(path, disk), "sh"), path))
    variables = {one.key: replace(one, names=()) for one in found if one.kind is ThingKind.VARIABLE and "_" in one.key}
    return Catalog(tuple(variables.values()))


@catalog_probe
def user_units(home: Path, disk: Disk) -> Catalog:
    """systemd's and launchd's, from their files. No service manager is asked."""
    folder = home / _UNIT_FOLDER
    names = names_in(folder, disk)
    wanted = (unit for name in names if name.endswith(".wants") for unit in names_in(folder / name, disk))
    # A timer or a socket starts the service of its name, and `a@b.service` is an instance of `a@.service`.
    enabled = {re.sub("@.*", "@", unit.rpartition(".")[0]) for unit in wanted}
    things = []
    for name in names:
        if name.endswith(_UNIT_SUFFIXES):
            stem = name.rpartition(".")[0]
            state = "" if stem in enabled else "not enabled"
            things.append(Thing(ThingKind.UNIT, name, (stem,), state=state, path=folder / name))
    for name in names_in(home / _AGENT_FOLDER, disk):
        if (label := name.removesuffix(".plist")) != name:
            short = label.rpartition(".")[2]
            things.append(Thing(ThingKind.UNIT, label, (name, short), path=home / _AGENT_FOLDER / name))
    return Catalog(tuple(things))


@catalog_probe
def git_identity(home: Path, disk: Disk) -> Catalog:
    found = {
        thing.key: thing for name in _GIT_CONFIGS for thing in identity_things(text_of(home / name, disk), home / name)
    }
    return Catalog(tuple(found.values()))


def identity_things(git_config: str, path: Path) -> Iterator[Thing]:
    for key, value in dict(parsed_settings(git_config, "config")).items():
        if key in (("user", "name"), ("user", "email")) and value:
            yield Thing(
                ThingKind.GIT_IDENTITY, ".".join(key), values=(value,), aliases=(value,), shown=value, path=path
            )
