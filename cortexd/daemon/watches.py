"""A set of directory watches, over `watchfiles`.

They cover single directories, never trees, and a file's directory rather than the file, since editors save by rename.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

import watchfiles

from cortexd.core.freshness import Stamp, stamp
from cortexd.hosts.hermes.home import HISTORY_NAME

_QUIET_MS = 25  # Long enough for an editor to finish a save.
_LONGEST_BATCH_MS = 400
# Hermes writes these constantly, and the sweep covers them.
_IGNORED_FILES = tuple(f"/{HISTORY_NAME}{suffix}" for suffix in ("", "-wal", "-shm"))
_BAD_NAME_ERROR = "Unable to decode path"  # watchfiles stops when a file whose name is not UTF-8 changes.


class CannotWatchError(Exception):
    """Watches cannot be set, as when the system's limit is reached. An immediate retry would not help."""


class WatchTarget(NamedTuple):
    path: Path
    inode: int | None
    """A watch follows its inode, and reports nothing when a parent folder is moved or replaced."""


class Watches:
    """One set of watches. `targets` maps each wanted directory to where it is watched. The first `take` starts them."""

    def __init__(self, targets: dict[Path, WatchTarget]) -> None:
        self.targets = targets
        self.are_outdated = False
        """True once they may miss changes. watchfiles cannot add a directory to a running watch."""
        self._watched = {target.path for target in targets.values()}
        missing = targets.keys() - self._watched
        self._awaited = {up for directory in missing for up in (directory, *directory.parents)} - self._watched
        self._batches = watchfiles.watch(
            *self._watched,
            watch_filter=None,
            recursive=False,
            debounce=_LONGEST_BATCH_MS,
            step=_QUIET_MS,
            rust_timeout=1,  # Otherwise watchfiles would wake at every step. It collects changes meanwhile.
            yield_on_timeout=True,
            ignore_permission_denied=False,  # True would hide every failure, running out of watches included.
        )

    def take(self) -> set[Path]:
        """What has changed since the last call. It waits only for a burst of changes to end."""
        try:
            batch = next(self._batches)
        except (OSError, RuntimeError) as error:
            # A directory vanished while its watch was being set, or a name was not UTF-8. New watches fix both.
            if not (isinstance(error, FileNotFoundError) or _BAD_NAME_ERROR in str(error)):
                raise CannotWatchError(_cause(error)) from error
            self.are_outdated = True
            return set()
        changed = {Path(path) for _, path in batch if not path.endswith(_IGNORED_FILES)}
        # A directory that was deleted and made again has the same name, perhaps the same inode, and no watch.
        deleted = {Path(path) for change, path in batch if change is watchfiles.Change.deleted}
        self.are_outdated |= bool(deleted & self._watched or changed & self._awaited)
        return changed

    def close(self) -> None:
        self._batches.close()


def nearest_watchable(directory: Path) -> WatchTarget:
    """The directory, or its nearest parent that exists and whose name watchfiles accepts (valid UTF-8)."""
    path = directory
    while not (str(path).isprintable() and os.access(f"{path}/", os.R_OK)) and path.name:
        path = path.parent
    found = stamp(path)
    return WatchTarget(path, found.inode if isinstance(found, Stamp) else None)


def _cause(error: Exception) -> str:
    """The error without the directory that watchfiles names, which differs each time."""
    return re.split(r" about \[| \(Error ", str(error))[0]
