"""Tracks the files that a cached result depends on, and tells whether any has changed.

A file is taken to be unchanged while its device, inode, size, mtime and ctime are. No program can set a ctime, so an
edit that restores the mtime is seen. Two writes within one tick of the file system's clock share a ctime, so a file
that young proves nothing and counts as changed. This misses writes through a memory map that are not yet flushed, and
changes that a network file system has not yet told this machine about.
"""

import errno
import os
import time
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from stat import S_ISLNK
from typing import Any, NamedTuple, TypeVar

from cortexd.core.files import read_text, unreadable
from cortexd.errors import UnreadableError
from cortexd.text.decoding import Decoded

_Subject = TypeVar("_Subject", bound=Hashable)
_Result = TypeVar("_Result")

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 40
_COARSE_TICK = 2 * _SECOND  # FAT; HFS+ and ext3 have one second.
_TRANSIENT_ERRORS = frozenset({errno.EIO, errno.EAGAIN, errno.ESTALE})


class Stamp(NamedTuple):
    device: int
    inode: int
    size: int
    mtime_ns: int
    ctime_ns: int

    def age(self) -> float:
        return (time.time_ns() - self.ctime_ns) / _SECOND

    def is_too_young(self) -> bool:
        return abs(time.time_ns() - self.ctime_ns) < (_FINE_TICK if self.ctime_ns % _SECOND else _COARSE_TICK)


def stamp(path: Path) -> Stamp | int | None:
    """The stamp of the file that `path` leads to, or the errno if `stat` fails."""
    try:
        status = os.stat(path)  # noqa: PTH116 - this runs for every dependency of every request.
    except OSError as error:
        return error.errno
    return Stamp(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _real_path(path: Path) -> str:
    try:
        if _has_no_links(written := str(path)):
            return written
        return os.path.realpath(path)
    except (OSError, RecursionError):  # A link vanished while it was followed, or the chain is absurdly long.
        return str(path)


def _has_no_links(path: str) -> bool:
    """Whether it is certainly a real path already. Most are, and this takes a third of the time that resolving does."""
    if not path.startswith("/") or path.startswith("//") or "/.." in path:
        return False
    while path:
        try:
            if S_ISLNK(os.lstat(path).st_mode):
                return False
        except OSError:
            return False
        path = path.rpartition("/")[0]
    return True


class Dependencies:
    """The checks that a cached result depends on, each with the value that it returned."""

    def __init__(self) -> None:
        self._checks: dict[tuple[Callable[[Any], object], Hashable], object] = {}
        self._provable = True
        self.paths: set[Path] = set()
        """The files and directories whose content mattered, present or not."""

    def __len__(self) -> int:
        return len(self._checks)

    def observe(self, probe: Callable[[_Subject], _Result], subject: _Subject) -> _Result:
        result = probe(subject)
        self._provable &= self._checks.setdefault((probe, subject), result) == result
        return result

    def observe_content(self, path: Path) -> None:
        """Call it before reading, so that a write during the read shows as a change."""
        self.paths.add(path)
        found = self.observe(stamp, path)
        self._provable &= not (isinstance(found, Stamp) and found.is_too_young())

    def distrust(self) -> None:
        """Prevents reuse of the result, after a failure that may clear without any stamp changing."""
        self._provable = False

    def have_changed(self) -> bool:
        """True only if a change is certain."""
        return any(probe(subject) != result for (probe, subject), result in self._checks.items())

    def are_unchanged(self) -> bool:
        """True only if that is certain. For a file too young to tell, this and `have_changed` are both false."""
        return self._provable and not self.have_changed()


class Disk:
    """File access that records each lookup as a dependency."""

    def __init__(self) -> None:
        self.dependencies = Dependencies()
        self.directories: dict[Path, bool] = {}
        """The directories to watch, in order of first use, and whether a file was read in each."""

    def entries(self, directory: Path) -> Iterator[tuple[str, bool]]:
        """Each name, and whether it is a directory and not a link to one."""
        self.dependencies.observe_content(directory)
        self.directories.setdefault(directory, False)
        try:
            with os.scandir(directory) as found:
                for entry in found:
                    yield entry.name, entry.is_dir(follow_symlinks=False)
        except OSError as error:
            self._note_failure(error)
            raise unreadable(error, directory) from error

    def depend_on(self, path: Path) -> None:
        """Records a file that the caller is about to read itself."""
        self.dependencies.observe_content(path)
        target = Path(_real_path(path))
        self.dependencies.paths.add(target)
        self.directories |= {path.parent: True, target.parent: True}

    def read(self, path: Path) -> Decoded:
        self.depend_on(path)
        try:
            return read_text(path)
        except UnreadableError as error:
            self._note_failure(error.__cause__)
            raise

    def resolve(self, path: Path) -> Path:
        return Path(self.dependencies.observe(_real_path, path))

    def exists(self, path: Path) -> bool:
        return self.dependencies.observe(os.path.lexists, path)

    def is_directory(self, path: Path) -> bool:
        return self.dependencies.observe(os.path.isdir, path)

    def _note_failure(self, error: BaseException | None) -> None:
        if isinstance(error, OSError) and error.errno in _TRANSIENT_ERRORS:
            self.dependencies.distrust()
