"""Watching directories, and nudging the engine when files change.

They follow single directories, never trees, and a file's directory and not the file, since editors save by rename.

The watcher proves nothing: events come late or never, so every request checks for itself. It only gets the work done
and announced before anyone asks. A sweep of everything makes up for the events that were lost.
"""

import os
import re
import threading
import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import watchfiles

from cortexd.core.background_tasks import BackgroundTasks
from cortexd.core.freshness import Disk, Stamp, stamp
from cortexd.core.health import Concern
from cortexd.daemon.heap import release_freed_memory
from cortexd.engine import Engine
from cortexd.hosts.hermes.home import HISTORY_NAME

_QUIET_MS = 25  # Long enough for an editor to finish a save.
_LONGEST_BATCH_MS = 400
# Hermes writes these all day, and the sweep covers them.
_RESTLESS = tuple(f"/{HISTORY_NAME}{suffix}" for suffix in ("", "-wal", "-shm"))
_ODD_NAME = "Unable to decode path"  # The library gives up when a file whose name is not UTF-8 changes.


MAX_WATCHES = 2_048
MAX_WATCHES_EACH = 256
SWEEP_SECONDS = 60
_RETRY_SECONDS = 5
# Waking is most of what an idle daemon costs, so the rest between two looks doubles while nothing happens.
_SHORTEST_REST = 0.1
_LONGEST_REST = 1.0


class CannotWatchError(Exception):
    """No watches are left, say. Trying again at once would not help."""


class WatchTarget(NamedTuple):
    path: Path
    inode: int | None
    """A watch stays with its directory, and says nothing, when a folder above that is moved or replaced."""


class Watches:
    """`places` maps each wanted directory to where it can be watched. The first `take` sets the watches."""

    def __init__(self, places: dict[Path, WatchTarget]) -> None:
        self.places = places
        self.are_outdated = False
        """They no longer show every change, and the library cannot add a directory to a running watch."""
        self._watched = {place.path for place in places.values()}
        missing = places.keys() - self._watched
        self._awaited = {up for directory in missing for up in (directory, *directory.parents)} - self._watched
        self._batches = watchfiles.watch(
            *self._watched,
            watch_filter=None,
            recursive=False,
            debounce=_LONGEST_BATCH_MS,
            step=_QUIET_MS,
            rust_timeout=1,  # Left to wait, the library would wake at every step. It collects changes meanwhile.
            yield_on_timeout=True,
            ignore_permission_denied=False,  # True would hide every failure, running out of watches included.
        )

    def take(self) -> set[Path]:
        """What has changed since the last call. It waits only for a burst of changes to end."""
        try:
            batch = next(self._batches)
        except (OSError, RuntimeError) as error:
            # A directory went while its watch was being set, or a name was odd: new watches will do.
            if not (isinstance(error, FileNotFoundError) or _ODD_NAME in str(error)):
                raise CannotWatchError(_cause(error)) from error
            self.are_outdated = True
            return set()
        changed = {Path(path) for _, path in batch if not path.endswith(_RESTLESS)}
        # A directory that was deleted and made again has the same name, perhaps the same inode, and no watch.
        deleted = {Path(path) for change, path in batch if change is watchfiles.Change.deleted}
        self.are_outdated |= bool(deleted & self._watched or changed & self._awaited)
        return changed

    def close(self) -> None:
        self._batches.close()


def nearest_watchable(directory: Path) -> WatchTarget:
    """Where the creation of a missing directory will show. The library takes only names that are valid UTF-8."""
    path = directory
    while not (str(path).isprintable() and os.access(f"{path}/", os.R_OK)) and path.name:
        path = path.parent
    found = stamp(path)
    return WatchTarget(path, found.inode if isinstance(found, Stamp) else None)


def _cause(error: Exception) -> str:
    """Without the library's note of which directory came first, which differs each time."""
    return re.split(r" about \[| \(Error ", str(error))[0]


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
