"""The file watcher, which tells the engine to refresh its caches when files change.

Correctness never depends on it: events can be late or lost, so every request checks freshness itself. The watcher only
gets results computed and announced early, and a periodic sweep makes up for lost events.
"""

import threading
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

from cortexd.core.background_tasks import BackgroundTasks
from cortexd.core.freshness import Disk
from cortexd.core.health import Concern
from cortexd.daemon.heap import release_freed_memory
from cortexd.daemon.watches import CannotWatchError, Watches, WatchTarget, nearest_watchable
from cortexd.engine import Engine

MAX_WATCHES = 2_048
MAX_WATCHES_EACH = 256
SWEEP_SECONDS = 60
_RETRY_SECONDS = 5
# Waking is most of what an idle daemon costs, so the polling interval doubles while nothing happens.
_MIN_POLL_SECONDS = 0.1
_MAX_POLL_SECONDS = 1.0


class Watcher:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._has_subscribers = False
        self._rewatch = engine.shared.rewatch
        self._stopping = threading.Event()
        self._lookups = BackgroundTasks[Path](catch_up=lambda _: self._rewatch.set())
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def set_has_subscribers(self, has_subscribers: bool) -> None:
        """While anyone is subscribed to events, polling stays at its shortest interval."""
        had_subscribers, self._has_subscribers = self._has_subscribers, has_subscribers
        if has_subscribers and not had_subscribers:
            self._rewatch.set()

    def stop(self) -> None:
        self._stopping.set()
        self._rewatch.set()
        self._thread.join(2)

    def _run(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            self._rewatch.clear()
            began = time.monotonic()
            try:
                self._sweep()  # It finds out which projects hang, and those are not watched.
                wanted = self._wanted()
                with closing(Watches(self._locate(wanted))) as watches:
                    self._follow(watches, wanted)
            except CannotWatchError as error:
                self._engine.shared.health.report(Concern.WATCHER_FAILING, f"files cannot be watched: {error}")
                pause = _RETRY_SECONDS
            except Exception as error:  # noqa: BLE001 - whatever it was, sweeping goes on and watching is tried again.
                self._engine.record_fault("watching", error)
                pause = SWEEP_SECONDS
            else:
                # Each new project restarts the watches, so a burst of new projects is batched.
                pause = _back_off(pause) if time.monotonic() - began < 2 * _MIN_POLL_SECONDS else 0

    def _follow(self, watches: Watches, wanted: set[Path]) -> None:
        """Run until different watches are needed. A first sweep finds the changes made before these were set."""
        next_sweep, interval, revision = 0.0, 0.0, self._engine.shared.revisions.latest
        while not self._stopping.is_set():
            if changed := watches.take():
                self._engine.refresh(changed)
            if watches.are_outdated or ((changed or self._rewatch.is_set()) and self._wanted() != wanted):
                return
            latest = self._engine.shared.revisions.latest
            if self._rewatch.is_set() or latest is not revision or time.monotonic() >= next_sweep:
                self._rewatch.clear()
                next_sweep, revision = time.monotonic() + SWEEP_SECONDS, latest
                self._engine.shared.health.report(Concern.WATCHER_FAILING, None)
                self._sweep()
                if self._wanted() != wanted or self._locate(wanted) != watches.targets:
                    return
            interval = _MIN_POLL_SECONDS if changed or self._has_subscribers else _back_off(interval)
            self._rewatch.wait(interval)

    def _sweep(self) -> None:
        self._engine.refresh(None)
        self._engine.sweep_deletions()
        self._engine.shared.health.check()
        release_freed_memory()

    def _wanted(self) -> set[Path]:
        wanted = (directory for disk in self._engine.watched() for directory in _worth_watching(disk))
        return set(islice(dict.fromkeys(wanted), MAX_WATCHES))

    def _locate(self, wanted: set[Path]) -> dict[Path, WatchTarget]:
        """The watch target of each directory. One on a mount that hangs is left out, and does not block the others."""
        found: dict[Path, WatchTarget] = {}
        self._lookups.run(wanted, lambda directory: found.update({directory: nearest_watchable(directory)}))
        return found.copy()


def _back_off(interval: float) -> float:
    return min(max(2 * interval, _MIN_POLL_SECONDS), _MAX_POLL_SECONDS)


def _worth_watching(disk: Disk) -> list[Path]:
    """In a huge tree, directories holding a file that was read come first. The sweep covers the rest."""
    holders = (directory for directory, holds_file in disk.directories.items() if holds_file)
    return list(islice(dict.fromkeys([*holders, *islice(disk.directories, MAX_WATCHES_EACH)]), MAX_WATCHES_EACH))
