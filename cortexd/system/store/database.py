"""Transactions on the store, and carrying on when its file cannot be used.

A file that fails is left alone for a while, and a copy in memory stands in for it, so that sessions keep their hints
and the user's trust still holds. When the file works again it takes over, and what only the copy had is forgotten. A
damaged file is set aside, and a new one starts with the rows that could still be read.
"""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from cortexd.errors import UnavailableError
from cortexd.system.folder_lock import folder_lock
from cortexd.system.store.connecting import connect, format_of, is_damage, rewrite, salvage

FILE_NAME = "cortexd.db"
CHECK_SECONDS = 2

_SUFFIXES = ("-shm", "-wal", "")
_BUSY_SECONDS = 5
_ROOM_TO_RETURN = 4 * 2**20  # With less, the very next write would fail again.

_Record = TypeVar("_Record")
_Report = Callable[[str | None], None]


class StoreError(UnavailableError):
    """This transaction failed. The next one will use the copy in memory."""


def decoded(record: bytes, kind: type[_Record]) -> _Record | None:
    """SQLite cannot see damage inside a value. Such a record counts as absent, and the next save replaces it."""
    try:
        return msgspec.json.decode(record, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, TypeError):
        return None


class Store:
    """`failing` hears why the file is not in use, and None when it is again. `replaced` hears of a damaged one."""

    def __init__(self, directory: Path, failing: _Report = lambda _: None, replaced: _Report = lambda _: None) -> None:
        self.path = directory / FILE_NAME
        self._failing, self._replaced = failing, replaced
        self._lock = threading.RLock()
        self._is_closed = False
        self._inodes: dict[str, int | None] = {}
        """Of each of the store's files when it was opened, by suffix."""
        self.trouble: str | None = None
        """Why the copy in memory is in use."""
        self._next_check = time.monotonic() + CHECK_SECONDS
        try:
            self._connection = self._open(_BUSY_SECONDS)
        except (OSError, sqlite3.Error) as error:
            self._connection = connect(None)
            self._leave_file(error)

    @property
    def _is_durable(self) -> bool:
        return self.trouble is None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._is_closed:
                raise StoreError(f"{self.path} is closed")
            if self._connection.in_transaction:  # The outer one deals with any failure.
                yield self._connection
                return
            self.check()
            try:
                yield self._connection
            except sqlite3.DatabaseError as error:
                if self._is_durable:
                    self._leave_file(error)
                raise StoreError(f"{self.path} cannot be used: {error}") from error

    @contextmanager
    def writing(self, *, must_last: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. Every thread waits for it, so do no slow work inside.

        `must_last` is for what a person asked for, which is refused rather than kept in memory alone.
        """
        with self.reading() as connection:
            if must_last and self.trouble:
                raise StoreError(f"nothing was saved, because {self.trouble}")
            if connection.in_transaction:
                yield connection
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the store's files, or raise `StoreError`. Call it outside a transaction."""
        failure = f"deleted text may remain in {self.path}"
        with self.reading():
            if self.trouble:
                raise StoreError(f"{failure}, because {self.trouble}")
        try:
            with closing(connect(self.path, _BUSY_SECONDS)) as own:  # Other threads read on meanwhile.
                rewrite(own, _BUSY_SECONDS)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"{failure}: {error}; try again") from error

    def check(self) -> None:
        """Now and then, go back to a file that works again, or leave one that was deleted, replaced or upgraded."""
        if time.monotonic() < self._next_check or not self._lock.acquire(blocking=False):
            return
        try:
            self._next_check = time.monotonic() + CHECK_SECONDS
            if self._is_durable and not self._is_closed:
                self._check_file()
            if self.trouble and not self._is_closed:
                self._return_to_file()
        finally:
            self._lock.release()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._connection.close()

    def _check_file(self) -> None:
        try:
            format_of(self._connection)
            if self._inodes != self._inodes_now():
                self._empty_own_log()
                raise OSError("it was deleted or replaced")
        except (OSError, sqlite3.Error) as error:
            self._leave_file(error)

    def _empty_own_log(self) -> None:
        """SQLite would apply the write-ahead log that it finds to whatever file now has the store's name."""
        if self._inodes_now()["-wal"] in (self._inodes["-wal"], None):
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _inodes_now(self) -> dict[str, int | None]:
        return {suffix: _inode(Path(f"{self.path}{suffix}")) for suffix in _SUFFIXES}

    def _open(self, busy_seconds: float) -> sqlite3.Connection:
        self._inodes = self._inodes_now()
        connection = connect(self.path, busy_seconds)
        self._inodes = self._inodes_now()
        return connection

    def _leave_file(self, error: Exception) -> None:
        failed, self._connection = self._connection, connect(None)
        with closing(failed):
            salvage(failed, self._connection)
        self.trouble = f"{self.path} cannot be used: {error}"
        self._next_check = time.monotonic() + CHECK_SECONDS
        if not (is_damage(error) and self._replace_file()):
            self._failing(self.trouble)

    def _replace_file(self) -> bool:
        aside = self.path.with_name(f"{FILE_NAME}.damaged-{time.time_ns()}")
        with suppress(OSError, sqlite3.Error), folder_lock(self.path.parent):
            if self._inodes_now()[""] == self._inodes[""]:  # Another process may have met the same damage.
                for suffix in _SUFFIXES:
                    with suppress(FileNotFoundError):
                        Path(f"{self.path}{suffix}").rename(f"{aside}{suffix}")
            with closing(self._open(_BUSY_SECONDS)) as new:
                salvage(self._connection, new)
                self._use(self._open(_BUSY_SECONDS))
        if is_replaced := self._is_durable:
            self._failing(None)
        if os.path.lexists(aside):
            self._replaced(f"{self.path} was damaged, so it was moved to {aside.name}")
        return is_replaced

    def _return_to_file(self) -> None:
        """Requests are waiting, so this does not wait for another process's lock."""
        try:
            with closing(self._open(0)) as trial:
                if shutil.disk_usage(self.path.parent).free < _ROOM_TO_RETURN:
                    return
                trial.execute(f"PRAGMA user_version = {format_of(trial)}")  # The smallest write.
                self._use(self._open(_BUSY_SECONDS))
        except (OSError, sqlite3.Error) as error:
            if is_damage(error):
                self._replace_file()
        else:
            self._failing(None)

    def _use(self, connection: sqlite3.Connection) -> None:
        self._connection.close()
        self._connection, self.trouble = connection, None


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
