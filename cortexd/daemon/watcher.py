"""Nudging the engine when files change.

The watcher proves nothing: events come late or never, so every request checks for itself. It only gets the work done
and announced before anyone asks. It follows single directories, never trees, and a file's directory and not the file,
since editors save by rename.
"""

import os
import re
import threading
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import watchfiles

from cortexd.engine import Engine
from cortexd.engine.errands import Errands
from cortexd.engine.health import Concern
from cortexd.system.disk import Disk
from cortexd.system.heap import release_freed_memory

MAX_WATCHES = 2_048
MAX_WATCHES_EACH = 256
SWEEP_SECONDS = 30
_RETRY_SECONDS = 5
_QUIET_MS = 90  # The library wakes this often, which is most of what an idle daemon costs.
_PAUSE_SECONDS = 0.04
_LONGEST_BATCH_MS = 400
_TICK_MS = 200
_MAX_PAUSES = 25
_ODD_NAME = "Unable to decode path"  # The library gives up when a file whose name is not UTF-8 changes.


class Watcher:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rewatch = engine.shared.rewatch
        self._stopping = threading.Event()
        self._looks = Errands[Path](catch_up=lambda _: self._rewatch.set())
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._rewatch.set()
        self._thread.join(2)

    def _run(self) -> None:
        cut_short = 0
        while not self._stopping.is_set():
            self._rewatch.clear()
            began = time.monotonic()
            try:
                self._sweep()
                self._follow(self._wanted())
            except FileNotFoundError:
                pass  # A directory went while its watch was being set.
            except Exception as error:  # noqa: BLE001 - whatever it was, sweeping goes on and watching is tried again.
                if _ODD_NAME not in (cause := _cause(error)):
                    self._engine.shared.health.report(Concern.WATCHER_FAILING, f"files cannot be watched: {cause}")
                    self._stopping.wait(_RETRY_SECONDS)
            # Each new project means starting again with a sweep, so a stream of them is taken in batches.
            cut_short = min(cut_short + 1, _MAX_PAUSES) if time.monotonic() - began < _TICK_MS / 1_000 else 0
            self._stopping.wait(cut_short * _PAUSE_SECONDS)

    def _follow(self, wanted: set[Path]) -> None:
        """Until another set of directories is needed, since the library cannot add one to a running watch."""
        nearest = self._locate(wanted)
        watched = set(nearest.values())
        awaited = {up for directory in wanted - watched for up in (directory, *directory.parents)} - watched
        next_sweep = 0.0  # The first pass looks at everything, for what changed before the watches were in place.
        revision = self._engine.shared.revisions.latest
        for batch in _batches(watched, self._rewatch):
            changed = {Path(path) for _, path in batch}
            latest = self._engine.call().revision if changed else self._engine.shared.revisions.latest
            is_sweep = time.monotonic() >= next_sweep or latest is not revision
            if is_sweep:
                self._engine.shared.health.report(Concern.WATCHER_FAILING, None)
                next_sweep, revision = time.monotonic() + SWEEP_SECONDS, latest
                self._sweep()
            elif changed:
                self._engine.refresh(changed)
            else:
                continue
            # A directory that was deleted and made again has the same name, perhaps the same inode, and no watch.
            replaced = any(change is watchfiles.Change.deleted and Path(path) in watched for change, path in batch)
            if self._stopping.is_set() or replaced or changed & awaited or self._wanted() != wanted:
                return
            if is_sweep and self._locate(wanted) != nearest:
                return

    def _locate(self, wanted: set[Path]) -> dict[Path, Path]:
        """Where to watch for each. One whose mount does not answer is left out, and holds up no other."""
        found: dict[Path, Path] = {}
        self._looks.run(wanted, lambda directory: found.update({directory: _nearest_watchable(directory)}))
        return found.copy()

    def _sweep(self) -> None:
        self._engine.refresh(None)
        self._engine.shared.health.check()
        release_freed_memory()

    def _wanted(self) -> set[Path]:
        wanted = (directory for disk in self._engine.watched() for directory in _worth_watching(disk))
        return set(islice(dict.fromkeys(wanted), MAX_WATCHES))


def _batches(directories: set[Path], stop: threading.Event) -> Iterator[set[tuple[watchfiles.Change, str]]]:
    return watchfiles.watch(
        *directories,
        watch_filter=None,
        recursive=False,
        debounce=_LONGEST_BATCH_MS,
        step=_QUIET_MS,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=False,  # True would hide every failure, running out of watches included.
    )


def _worth_watching(disk: Disk) -> list[Path]:
    """In a huge tree, first the directories that hold a file that was read. The sweep covers the rest."""
    holders = (directory for directory, holds_file in disk.directories.items() if holds_file)
    return list(islice(dict.fromkeys([*holders, *islice(disk.directories, MAX_WATCHES_EACH)]), MAX_WATCHES_EACH))


def _nearest_watchable(directory: Path) -> Path:
    """Where the creation of a missing directory will show. The library takes only names that are valid UTF-8."""
    return next(up for up in (directory, *directory.parents) if str(up).isprintable() and os.access(f"{up}/", os.R_OK))


def _cause(error: Exception) -> str:
    """Without the library's note of which directory came first, which differs each time."""
    return re.split(r" about \[| \(Error ", str(error))[0]
