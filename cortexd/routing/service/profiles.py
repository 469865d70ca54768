"""The router's settings for each Hermes home: cortexd's `router:` section, under the profile's own file."""

import os
import threading
from dataclasses import dataclass
from pathlib import Path

import yaml
from cachetools import LRUCache

from cortexd.core.config import MAX_CONFIG_BYTES, Revision, wait_until_saved
from cortexd.core.dispatch import Call, Shared
from cortexd.core.files import read_text, write_atomically, writing_in
from cortexd.core.freshness import Disk
from cortexd.core.health import Concern
from cortexd.core.precomputed import Precomputed
from cortexd.errors import BadConfigError, MissingError, UnreadableError
from cortexd.hosts.hermes.config import hermes_list, hermes_setting
from cortexd.hosts.hermes.home import CONFIG_NAME, require_profile
from cortexd.routing.router_file import NotSettingsError, SettingEntry, entries_in, overridden, with_value
from cortexd.routing.settings import RouterSettings

STANDALONE = "reasoning-router/config.yaml"
_LEGACY = "plugins/reasoning-router/config.yaml"
_HERMES_SECTION = "reasoning_router"
_MAX_PROBLEMS = 20


@dataclass(frozen=True, slots=True)
class SettingsSource:
    """The first of the three places that holds settings."""

    path: Path
    text: str
    is_whole_file: bool = True

    def place(self, line: int) -> str:
        return f"{self.path}:{line}" if self.is_whole_file else f"{self.path}:{_HERMES_SECTION}"


@dataclass(frozen=True, slots=True)
class Overrides:
    source: SettingsSource
    entries: tuple[SettingEntry, ...]


@dataclass(frozen=True, slots=True)
class RouterProfile:
    settings: RouterSettings
    file: Path | None
    origins: dict[str, str]
    """Where the profile sets each key that it overrides."""
    ignored: tuple[str, ...]
    unreadable: str | None = None
    """Why the file as it is now is not the one in use."""


def read_overrides(home: Path, disk: Disk) -> Overrides | None:
    """Raises `BadConfigError` when the file as a whole cannot be read."""
    source = _source(home, disk)
    if source is None:
        return None
    try:
        return Overrides(source, entries_in(source.text))
    except NotSettingsError as error:
        raise BadConfigError(f"{source.place(error.line)}: {error}") from error


def profile_of(base: RouterSettings, overrides: Overrides | None, unreadable: str | None = None) -> RouterProfile:
    if overrides is None:
        return RouterProfile(base, None, {}, (), unreadable)
    parsed, source = overridden(base, overrides.entries), overrides.source
    origins = {key: source.place(line) for key, line in parsed.lines.items()}
    ignored = tuple(f"{source.place(one.line)}: {one.message}" for one in parsed.problems[:_MAX_PROBLEMS])
    return RouterProfile(parsed.value, source.path, origins, ignored, unreadable)


def save_setting(home: Path, key: str, value: object) -> None:
    """To the standalone file. It hides the older places, so its first version starts as a copy of their settings."""
    path = home / STANDALONE
    require_profile(home)
    try:
        with writing_in(path.parent):
            overrides = read_overrides(home, Disk())
            before = overrides.source.text if overrides else ""
            after = with_value(before, key, value)
            if overrides and overrides.source.path == path and after != before:
                write_atomically(path.with_suffix(".yaml.bak"), before.encode())
            write_atomically(path, after.encode())
    except NotSettingsError as error:
        raise BadConfigError(f"{path}:{error.line}: {error}; edit it by hand") from error
    except BadConfigError as error:
        raise BadConfigError(f"{error}\nNothing was changed; correct that first.") from error


class Profiles:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._kept = Precomputed(self._load, self._announce, shared.rewatch)
        self._last_good: LRUCache[Path, Overrides | None] = LRUCache(1_000)
        self._lock = threading.Lock()

    def get(self, call: Call) -> RouterProfile:
        return self._kept.get(call.home, call.revision)

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        self._kept.refresh(call.revision, changed, pinned=(call.home,))

    def disks(self) -> list[Disk]:
        return self._kept.disks()

    def _load(self, home: Path, revision: Revision, disk: Disk) -> RouterProfile:
        with self._lock:
            overrides = self._last_good.get(home)
        unreadable = None
        path = home / STANDALONE if os.path.lexists(home / STANDALONE) or not overrides else overrides.source.path
        if overrides and not wait_until_saved(path):
            disk.depend_on(path)
            disk.dependencies.distrust()
        else:
            try:
                overrides = read_overrides(home, disk)
            except BadConfigError as error:
                unreadable = str(error)
            with self._lock:
                self._last_good[home] = overrides
        return profile_of(revision.config.section(RouterSettings), overrides, unreadable)

    def _announce(self, home: Path, previous: RouterProfile | None, profile: RouterProfile) -> None:
        health = self._shared.health
        health.report(Concern.ROUTER_CONFIG_INVALID, "\n".join(profile.ignored) or None, str(home))
        health.report(Concern.CONFIG_INVALID, profile.unreadable, str(home))
        if not profile.settings.semantic_classifier_enabled:
            health.report(Concern.CLASSIFIER_FAILING, None, str(home))
        if not profile.settings.decision_log:
            health.report(Concern.AUDIT_UNWRITABLE, None, str(home))
        if previous and (path := profile.file or previous.file) and previous.settings != profile.settings:
            self._shared.journal.record("config_reloaded", "the router's new settings are in use", path=path)


def _source(home: Path, disk: Disk) -> SettingsSource | None:
    for path in (home / STANDALONE, home / _LEGACY):
        disk.depend_on(path)
        try:
            return SettingsSource(path, read_text(path, MAX_CONFIG_BYTES).text)
        except MissingError:
            continue
        except UnreadableError as error:
            disk.dependencies.distrust()
            raise BadConfigError(f"{path}: {error}") from error
    section = {
        key: value
        for key in RouterSettings.__struct_fields__
        if (value := hermes_setting(home, _HERMES_SECTION, key, disk=disk) or hermes_list(home, _HERMES_SECTION, key))
    }
    if not section:
        return None
    return SettingsSource(home / CONFIG_NAME, yaml.safe_dump(section, sort_keys=False), is_whole_file=False)
