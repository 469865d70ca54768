"""The operating system's watches on one set of directories.

They follow single directories, never trees, and a file's directory and not the file, since editors save by rename.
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
# Hermes writes these all day, and the sweep covers them.
_RESTLESS = tuple(f"/{HISTORY_NAME}{suffix}" for suffix in ("", "-wal", "-shm"))
_ODD_NAME = "Unable to decode path"  # The library gives up when a file whose name is not UTF-8 changes.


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
