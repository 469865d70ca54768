"""The config in force. A request takes one revision and keeps it to the end."""

import threading
from dataclasses import dataclass
from pathlib import Path

from cortexd.core.config_file import read_config, wait_until_saved
from cortexd.core.disk import Disk
from cortexd.core.health import Concern, Health
from cortexd.core.journal import Journal
from cortexd.core.settings import CoreConfig
from cortexd.errors import BadConfigError, UnavailableError

_LOCK_WAIT_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    config: CoreConfig
    lines: dict[str, int]
    """Where the file sets each dotted key."""


class Revisions:
    def __init__(self, path: Path, defaults: CoreConfig, journal: Journal, health: Health) -> None:
        """Raises `BadConfigError`, since at the start there is no good config to keep."""
        self.path, self._defaults = path, defaults
        self._journal, self._health = journal, health
        self._lock = threading.Lock()
        self.disk = self._look()
        parsed = read_config(path, defaults)
        self.latest = Revision(1, parsed.value, parsed.lines)

    def current(self) -> Revision:
        """The latest good revision, after taking in any save that has finished."""
        if not self.disk.dependencies.are_unchanged() and self._lock.acquire(timeout=_LOCK_WAIT_SECONDS):
            try:
                if not self.disk.dependencies.are_unchanged():
                    self._reload()
            except BadConfigError:
                pass  # Health has it.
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
        disk = self._look()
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

    def _look(self) -> Disk:
        disk = Disk()
        disk.depend_on(self.path)
        return disk
