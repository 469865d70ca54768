"""The one answer to "has anything that this result depended on changed?".

A file is taken to be unchanged while its device, inode, size, mtime and ctime are. No program can set a ctime, so an
edit that restores the mtime is seen. Two writes within one tick of the file system's clock share a ctime, so a file
that young proves nothing and counts as changed. This misses writes through a memory map that are not yet flushed, and
changes that a network file system has not yet told this machine about.
"""

import os
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple, TypeVar

_Subject = TypeVar("_Subject", bound=Hashable)
_Result = TypeVar("_Result")

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 40
_COARSE_TICK = 2 * _SECOND  # FAT; HFS+ and ext3 have one second.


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
    """Of the file that `path` leads to, or the number of the error that asking gave."""
    try:
        status = os.stat(path)  # noqa: PTH116 - this runs for every dependency of every request.
    except OSError as error:
        return error.errno
    return Stamp(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Dependencies:
    """Every question that one computation asked of the world, with the answer that it got."""

    def __init__(self) -> None:
        self._checks: dict[tuple[object, Hashable], tuple[Callable[[], object], object]] = {}
        self._provable = True
        self.paths: set[Path] = set()
        """The files and directories whose content mattered, present or not."""

    def __len__(self) -> int:
        return len(self._checks)

    def observe(self, probe: Callable[[_Subject], _Result], subject: _Subject) -> _Result:
        result = probe(subject)
        _, first = self._checks.setdefault((probe, subject), (lambda: probe(subject), result))
        self._provable &= first == result
        return result

    def observe_content(self, path: Path) -> None:
        """Call it before reading, so that a write during the read shows as a change."""
        self.paths.add(path)
        found = self.observe(stamp, path)
        self._provable &= not (isinstance(found, Stamp) and found.is_too_young())

    def distrust(self) -> None:
        """For a failure that may pass without any stamp changing."""
        self._provable = False

    def have_changed(self) -> bool:
        """Certainly."""
        return any(check() != result for check, result in self._checks.values())

    def are_unchanged(self) -> bool:
        """Certainly. When a file was too young to tell, this and `have_changed` are both false."""
        return self._provable and not self.have_changed()
