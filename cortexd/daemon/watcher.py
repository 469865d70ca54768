"""Nudging the engine when files change.

The watcher proves nothing: events come late or never, so every request checks for itself. It only gets the work done
and announced before anyone asks. A sweep of everything makes up for the events that were lost.
"""

import threading
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

from cortexd.core.background_tasks import BackgroundTasks
from cortexd.core.disk import Disk
from cortexd.core.health import Concern
from cortexd.daemon.heap import release_freed_memory
from cortexd.daemon.watches import CannotWatchError, Watches, WatchTarget, nearest_watchable
from cortexd.engine import Engine

MAX_WATCHES = 2_048
MAX_WATCHES_EACH = 256
SWEEP_SECONDS = 60
_RETRY_SECONDS = 5
# Waking is most of what an idle daemon costs, so the rest between two looks doubles while nothing happens.
_SHORTEST_REST = 0.1
_LONGEST_REST = 1.0


class Watcher:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._is_awaited = False
        self._rewatch = engine.shared.rewatch
        self._stopping = threading.Event()
        self._looks = BackgroundTasks[Path](catch_up=lambda _: self._rewatch.set())
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def hurry(self, is_awaited: bool) -> None:
        """While someone waits for events, the rests stay short."""
        was_awaited, self._is_awaited = self._is_awaited, is_awaited
        if is_awaited and not was_awaited:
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
                # Each new project means starting again, so a stream of them is taken in batches.
                pause = _longer(pause) if time.monotonic() - began < 2 * _SHORTEST_REST else 0

    def _follow(self, watches: Watches, wanted: set[Path]) -> None:
        """Until other watches are needed. It starts with a sweep, for what changed before they were in place."""
        next_sweep, rest, revision = 0.0, 0.0, self._engine.shared.revisions.latest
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
                if self._wanted() != wanted or self._locate(wanted) != watches.places:
                    return
            rest = _SHORTEST_REST if changed or self._is_awaited else _longer(rest)
            self._rewatch.wait(rest)

    def _sweep(self) -> None:
        self._engine.refresh(None)
        self._engine.sweep_deletions()
        self._engine.shared.health.check()
        release_freed_memory()

    def _wanted(self) -> set[Path]:
        wanted = (directory for disk in self._engine.watched() for directory in _worth_watching(disk))
        return set(islice(dict.fromkeys(wanted), MAX_WATCHES))

    def _locate(self, wanted: set[Path]) -> dict[Path, WatchTarget]:
        """Where to watch for each. One whose mount does not answer is left out, and holds up no other."""
        found: dict[Path, WatchTarget] = {}
        self._looks.run(wanted, lambda directory: found.update({directory: nearest_watchable(directory)}))
        return found.copy()


def _longer(rest: float) -> float:
    return min(max(2 * rest, _SHORTEST_REST), _LONGEST_REST)


def _worth_watching(disk: Disk) -> list[Path]:
    """In a huge tree, first the directories that hold a file that was read. The sweep covers the rest."""
    holders = (directory for directory, holds_file in disk.directories.items() if holds_file)
    return list(islice(dict.fromkeys([*holders, *islice(disk.directories, MAX_WATCHES_EACH)]), MAX_WATCHES_EACH))
