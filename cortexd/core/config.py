"""Loading and reloading the config file. A request uses one `Revision` of it from start to end."""

import fcntl
import os
import signal
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cortexd.core.files import read_text
from cortexd.core.freshness import Disk, Stamp, stamp
from cortexd.core.health import Concern, Health
from cortexd.core.journal import Journal
from cortexd.core.settings import CoreConfig, Parsed
from cortexd.errors import BadConfigError, MissingError, UnavailableError, UnreadableError

_Config = TypeVar("_Config", bound=CoreConfig)

MAX_CONFIG_BYTES = 2**18
_QUIET_SECONDS = 0.1
_QUIET_TRIES = 4
_LONGEST_SAVE_SECONDS = 10
_LOCK_WAIT_SECONDS = 1


def read_config(path: Path, defaults: _Config) -> Parsed[_Config]:
    """Raises `BadConfigError` if any part is invalid. A missing file gives the defaults."""
    try:
        text = read_text(path, MAX_CONFIG_BYTES).text
    except MissingError:
        return Parsed(defaults, [], {})
    except UnreadableError as error:
        raise BadConfigError(f"{path}: {error}") from error
    from cortexd.core.config_parsing import parse  # YAML is slow to import, and CI seldom has a config.

    parsed = parse(text, defaults)
    if parsed.problems:
        raise BadConfigError("\n".join(f"{path}:{one.line}: {one.message}" for one in parsed.problems[:20]))
    return parsed


def wait_until_saved(path: Path) -> bool:
    """False if the file is still being written. Parsing cannot tell, since a partial or empty config is often valid."""
    for _ in range(_QUIET_TRIES):
        before = stamp(path)
        age = abs(before.age()) if isinstance(before, Stamp) else 0
        time.sleep(max(_QUIET_SECONDS - age, 0))
        if stamp(path) == before:
            return age > _LONGEST_SAVE_SECONDS or not _is_open_for_writing(path)
    return False


def _is_open_for_writing(path: Path) -> bool:
    """Linux refuses a read lease on a file that any process has open for writing. Other systems have no such test."""
    if sys.platform != "linux":
        return False
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return False
    try:
        # A writer who arrives during the lease signals this process. The default signal kills; this one is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    finally:
        os.close(descriptor)
    return False


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    config: CoreConfig
    lines: dict[str, int]
    """The line on which each dotted key is set."""


class Revisions:
    """The last valid config, reloaded when its file changes."""

    def __init__(self, path: Path, defaults: CoreConfig, journal: Journal, health: Health) -> None:
        """Raises `BadConfigError`, since at startup there is no earlier config to fall back on."""
        self.path, self._defaults = path, defaults
        self._journal, self._health = journal, health
        self._lock = threading.Lock()
        self.disk = self._observe_file()
        parsed = read_config(path, defaults)
        self.latest = Revision(1, parsed.value, parsed.lines)

    def current(self) -> Revision:
        """The latest valid revision, after reloading the file if it has changed and its save has finished."""
        if not self.disk.dependencies.are_unchanged() and self._lock.acquire(timeout=_LOCK_WAIT_SECONDS):
            try:
                if not self.disk.dependencies.are_unchanged():
                    self._reload()
            except BadConfigError:
                pass  # Health reports it.
            except UnavailableError:
                pass  # The next request tries again.
            finally:
                self._lock.release()
        return self.latest

    def reload(self) -> Revision:
        """Read the file now, and raise `BadConfigError` if it cannot be applied."""
        with self._lock:
            if not self._reload():
                self._journal.record("config_unchanged", "the config is unchanged", path=self.path)
        return self.latest

    def _reload(self) -> bool:
        saved = wait_until_saved(self.path)
        disk = self._observe_file()
        try:
            parsed = read_config(self.path, self._defaults) if saved else None
        except BadConfigError as error:
            self._health.report(Concern.CONFIG_INVALID, str(error))
            self.disk = disk
            raise
        if parsed is None or disk.dependencies.have_changed():
            raise BadConfigError(f"{self.path} is still being written; it will be read when the save is done")
        changed = parsed.value != self.latest.config
        self.latest = Revision(self.latest.number + changed, parsed.value, parsed.lines)
        self._health.report(Concern.CONFIG_INVALID, None)
        self.disk = disk
        if changed:
            number = self.latest.number
            self._journal.record(
                "config_reloaded", f"config revision {number} is in use", path=self.path, config_revision=number
            )
        return changed

    def _observe_file(self) -> Disk:
        disk = Disk()
        disk.depend_on(self.path)
        return disk
