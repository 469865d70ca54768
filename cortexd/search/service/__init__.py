"""Keeping an index up to date with its files.

Every search checks every file's stamp, since a write in place changes nothing else, and reads those that differ.
Nothing about one file is stored with another, so only what changed is read.
"""

import math
import os
import sqlite3
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from msgspec import DecodeError

from cortexd.core.freshness import Stamp
from cortexd.errors import UnavailableError
from cortexd.search.store import IndexTables, delete_index
from cortexd.text.digest import digest

UNPROVEN = ""
"""The stamp of a file that must be read again, whatever its next stamp is."""

_RECENT_NS = 3_000_000_000
_GRACE_SECONDS = 1
_FILES_PER_TRANSACTION = 200
_CHARS_PER_TRANSACTION = 4_000_000

_Answer = TypeVar("_Answer")
_Tables = TypeVar("_Tables", bound=IndexTables)


class Update(NamedTuple):
    changed: list[str]
    waiting: int
    """The number of files for which there was no time."""


def stamp_text(status: os.stat_result) -> str:
    """The fields of a `Stamp`, as text and without the device, whose number may change between boots."""
    if time.time_ns() - status.st_ctime_ns < _RECENT_NS:
        stamp = Stamp(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if stamp.is_too_young():
            return UNPROVEN
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


class FileIndex(ABC, Generic[_Tables]):
    """A subclass lists its files, and calls `_update` inside `_using_tables`."""

    def __init__(self, file: Path, open_tables: Callable[[Path | None], _Tables]) -> None:
        self._file, self._open_tables = file, open_tables
        self._lock = threading.Lock()
        self._tables: _Tables | None = None
        self._stamps: dict[str, str] = {}
        self._outside_writes: int | None = None

    @abstractmethod
    def _read(self, path: str) -> tuple[str | None, str | None]:
        """The text, or the reason why it could not be read. Both are None for a file that is never read."""

    @abstractmethod
    def _put(self, tables: _Tables, path: str, text: str | None, reason: str | None, stamp: str, content: str) -> None:
        """Store what `_read` gave."""

    def _update(
        self, tables: _Tables, found: dict[str, str], gone: Collection[str], deadline: float = math.inf
    ) -> Update:
        """Read the files whose stamps differ, in the order of `found`, until the monotonic clock passes `deadline`."""
        stamps = self._stamps
        waiting = [path for path, stamp in reversed(found.items()) if stamp == UNPROVEN or stamps.get(path) != stamp]
        changed = list(gone)
        if gone:
            with tables.writing():
                for path in gone:
                    tables.remove(path)
                    stamps.pop(path, None)
        while waiting:
            changed += self._read_some(tables, waiting, found, deadline)
            if time.monotonic() > deadline:
                break
        return Update(changed, len(waiting))

    def _read_some(self, tables: _Tables, waiting: list[str], found: dict[str, str], deadline: float) -> list[str]:
        """Files are read inside the transaction, so that two processes cannot overwrite newer text with older."""
        changed, room = [], _CHARS_PER_TRANSACTION
        with tables.writing():
            for _ in range(_FILES_PER_TRANSACTION):
                path = waiting.pop()
                text, reason = self._read(path)
                # A read can fail temporarily, which the stamp would not show.
                stamp = self._stamps[path] = UNPROVEN if reason else found[path]
                content = digest(f"{text is None} {reason} {text}")
                room -= len(text or "")
                if tables.content(path) == content:
                    tables.set_stamp(path, stamp)
                else:
                    self._put(tables, path, text, reason, stamp, content)
                    changed.append(path)
                if not waiting or room < 0 or time.monotonic() > deadline:
                    break
        return changed

    def _using_tables(self, work: Callable[[_Tables], _Answer], deadline: float = math.inf) -> _Answer:
        """An index file that fails is deleted and rebuilt. If that fails too, the index is kept in memory."""
        if not self._lock.acquire(
            timeout=min(max(deadline - time.monotonic(), 0) + _GRACE_SECONDS, threading.TIMEOUT_MAX)
        ):
            raise UnavailableError("its index is not complete; ask again shortly")
        try:
            for file in (self._file, self._file, None):
                try:
                    return work(self._opened(file))
                except (sqlite3.Error, OSError, DecodeError) as error:
                    failure = error
                    self._discard()
                except BaseException:
                    self._outside_writes = None  # The transaction was undone, so the stamps are ahead of the tables.
                    raise
        finally:
            self._lock.release()
        raise UnavailableError(f"the search index cannot be built ({failure}); it needs SQLite with FTS5")

    def _opened(self, file: Path | None) -> _Tables:
        self._tables = self._tables or self._open_tables(file)
        if (writes := self._tables.outside_writes()) != self._outside_writes:
            self._stamps, self._outside_writes = self._tables.stamps(), writes
        return self._tables

    def _discard(self) -> None:
        if self._tables:
            self._tables.close()
        self._tables = self._outside_writes = None
        with suppress(OSError):
            delete_index(self._file)
