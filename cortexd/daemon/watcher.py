"""Nudging the engine when files change.

The watcher proves nothing: events come late or never, so every request checks for itself. It only gets the work done
and announced before anyone asks. It follows single directories, never trees, and a file's directory and not the file,
since editors save by rename.
"""

import os
import threading
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import watchfiles

from cortexd.engine import Engine
from cortexd.engine.health import Concern
from cortexd.system.disk import Disk

MAX_WATCHES = 2_048
MAX_WATCHES_EACH = 256
SWEEP_SECONDS = 30
_RETRY_SECONDS = 5
_QUIET_MS = 40
_LONGEST_BATCH_MS = 400
_TICK_MS = 200


class Watcher:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rewatch = engine.shared.rewatch
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._rewatch.set()
        self._thread.join(2)

    def _run(self) -> None:
        while not self._stopping:
            self._rewatch.clear()
            self._engine.refresh(None)
            try:
                self._follow(self._directories())
            except FileNotFoundError:
                self._rewatch.wait(_TICK_MS / 1_000)  # A directory went while its watch was being set.
            except (OSError, RuntimeError) as error:
                self._engine.shared.health.report(Concern.WATCHER_FAILING, f"files cannot be watched: {error}")
                self._rewatch.wait(_RETRY_SECONDS)

    def _follow(self, directories: set[Path]) -> None:
        """Until another set of directories is needed, since the library cannot add one to a running watch."""
        next_sweep = 0.0  # The first pass looks at everything, for what changed before the watches were in place.
        revision = self._engine.shared.revisions.latest
        for batch in _batches(directories, self._rewatch):
            changed = {Path(path) for _, path in batch}
            latest = self._engine.call().revision if changed else self._engine.shared.revisions.latest
            if time.monotonic() >= next_sweep or latest is not revision:
                self._engine.shared.health.report(Concern.WATCHER_FAILING, None)
                next_sweep, revision = time.monotonic() + SWEEP_SECONDS, latest
                self._engine.refresh(None)
            elif changed:
                self._engine.refresh(changed)
            else:
                continue
            # A directory that was deleted and made again has the same name, perhaps the same inode, and no watch.
            replaced = any(change is watchfiles.Change.deleted and Path(path) in directories for change, path in batch)
            if self._stopping or replaced or self._directories() != directories:
                return

    def _directories(self) -> set[Path]:
        wanted = (directory for disk in self._engine.watched() for directory in _worth_watching(disk))
        return {_nearest_existing(directory) for directory in islice(dict.fromkeys(wanted), MAX_WATCHES)}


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
        ignore_permission_denied=True,
    )


def _worth_watching(disk: Disk) -> list[Path]:
    """In a huge tree, first the directories that hold a file that was read. The sweep covers the rest."""
    holders = (directory for directory, holds_file in disk.directories.items() if holds_file)
    return list(islice(dict.fromkeys([*holders, *islice(disk.directories, MAX_WATCHES_EACH)]), MAX_WATCHES_EACH))


def _nearest_existing(directory: Path) -> Path:
    """Where the creation of a missing directory will show. The library takes only names that are valid UTF-8."""
    return next(up for up in (directory, *directory.parents) if str(up).isprintable() and os.path.isdir(up))  # noqa: PTH112
