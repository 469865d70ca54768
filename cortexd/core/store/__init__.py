"""cortexd's own state in one SQLite file: transactions, and a fallback for when the file cannot be used.

While the file fails, or another process holds its write lock, an in-memory copy is used instead, so that no request
waits, sessions keep their hints and trusted files stay trusted. When the file is writable again, the copy's changes are
applied to it. A lock counts as a failure only after `_BUSY_SECONDS`. A corrupt file is moved aside, and a new one
starts with the rows that could still be read.
"""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from cortexd.core.files import folder_lock
from cortexd.core.store.changes import apply_changes, track_changes
from cortexd.core.store.connection import (
    begin_writing,
    connect,
    copy_in_memory,
    format_of,
    is_corruption,
    rewrite,
    salvage,
)
from cortexd.errors import UnavailableError

FILE_NAME = "cortexd.db"
CHECK_SECONDS = 2

_SUFFIXES = ("-shm", "-wal", "")
_BUSY_SECONDS = 5
_BRIEF_SECONDS = 0.05  # Longer than an ordinary transaction, for which a copy is not worth making.
_RETRY_SECONDS = 0.02
_EXIT_SECONDS = 0.5
_LOCKED = "database is locked"
_MIN_FREE_BYTES = 4 * 2**20  # With less, the next write would fail again.

_Record = TypeVar("_Record")
_Report = Callable[[str | None], None]


class StoreError(UnavailableError):
    """This transaction failed. The next one will use the copy in memory."""


def decoded(record: bytes, kind: type[_Record]) -> _Record | None:
    """Decode a stored record. SQLite cannot detect a corrupt value, so one counts as absent until it is saved again."""
    try:
        return msgspec.json.decode(record, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, TypeError):
        return None


def keep_newest(db: sqlite3.Connection, table: str, rows: int) -> None:
    """Delete all but the newest rows, where `number` may have gaps. `table` must never be user input."""
    newest_to_drop = f"SELECT number FROM {table} ORDER BY number DESC LIMIT 1 OFFSET ?"
    db.execute(f"DELETE FROM {table} WHERE number <= ({newest_to_drop})", (rows,))


@dataclass(slots=True)
class _LockedFile:
    connection: sqlite3.Connection
    since: float
    copied_version: int
    """SQLite's `data_version`, which changes when another connection commits."""


class Store:
    """`failing` is called with the reason when the file fails, and with None when it recovers.

    `replaced` is called when a corrupt file has been moved aside.
    """

    def __init__(self, directory: Path, failing: _Report = lambda _: None, replaced: _Report = lambda _: None) -> None:
        self.path = directory / FILE_NAME
        self._failing, self._replaced = failing, replaced
        self._lock = threading.RLock()
        self._is_closed = False
        self._inodes: dict[str, int | None] = {}
        """The inode of each of the store's files when it was opened, by suffix."""
        self.failure: str | None = None
        """Why the file cannot be used, or None."""
        self._locked: _LockedFile | None = None
        self._next_check = time.monotonic() + CHECK_SECONDS
        try:
            self._connection = self._open(_BUSY_SECONDS)
        except (OSError, sqlite3.Error) as error:
            self._connection = connect(None)
            self._fall_back_to_memory(error)

    @property
    def is_durable(self) -> bool:
        """Whether the file is in use, and not the copy."""
        return self.failure is None and self._locked is None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._is_closed:
                raise StoreError(f"{self.path} is closed")
            if self._connection.in_transaction:  # The outer transaction handles any failure.
                yield self._connection
                return
            self.check()
            try:
                yield self._connection
            except sqlite3.DatabaseError as error:
                if self.is_durable:
                    self._fall_back_to_memory(error)
                raise StoreError(self._cause(error)) from error

    @contextmanager
    def writing(self, *, must_last: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. Every thread waits for it, so do no slow work inside.

        `must_last` is for a change that the user asked for: it waits for a lock, and fails rather than stay in memory.
        """
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            with self.reading() as connection:
                if must_last and (self.failure or (self._locked and connection.in_transaction)):
                    raise StoreError(f"nothing was saved, because {self.failure or self._cause(_LOCKED)}")
                if connection.in_transaction:
                    yield connection
                    return
                if self._begin(must_last=must_last):
                    with self._connection as begun:
                        yield begun
                    return
            if time.monotonic() > deadline:
                raise StoreError(f"nothing was saved, because {self._cause(_LOCKED)}")
            time.sleep(_RETRY_SECONDS)

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the store's files, or raise `StoreError`. Call it outside a transaction."""
        failure = f"deleted text may remain in {self.path}"
        if not self._flush_to_file():
            raise StoreError(f"{failure}, because {self.failure or self._cause(_LOCKED)}")
        try:
            with closing(connect(self.path, _BUSY_SECONDS)) as own:  # Other threads go on meanwhile.
                rewrite(own, _BUSY_SECONDS)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"{failure}: {error}; try again") from error

    def check(self) -> None:
        """Return to a file that works again. Periodically, also detect one that was deleted, replaced or upgraded."""
        if not (self._locked or time.monotonic() >= self._next_check) or not self._lock.acquire(blocking=False):
            return
        try:
            if self._locked:
                self._try_locked_file(self._locked)
            if time.monotonic() >= self._next_check and not self._is_closed:
                self._next_check = time.monotonic() + CHECK_SECONDS
                if self.is_durable:
                    self._check_file()
                if self.failure:
                    self._return_to_file()
        finally:
            self._lock.release()

    def close(self) -> None:
        self._flush_to_file()
        with self._lock:
            self._is_closed = True
            self._connection.close()

    def _flush_to_file(self) -> bool:
        """Whether the file has every change. Waits for a lock until that counts as a failure."""
        while True:
            with self._lock:
                self._next_check = 0
                self.check()
                if not self._locked:
                    return self.is_durable
            time.sleep(_RETRY_SECONDS)

    def _begin(self, *, must_last: bool) -> bool:
        """False if a write with `must_last` has to wait."""
        if must_last:
            return self.is_durable and begin_writing(self._connection, 0)
        began = time.monotonic()
        if not begin_writing(self._connection, _BRIEF_SECONDS):
            locked = _LockedFile(self._connection, began, _data_version(self._connection))
            self._connection, self._locked = _tracked_copy(locked.connection), locked
            threading.Thread(target=self._wait_for_unlock, args=(locked,), name="store", daemon=False).start()
            self._connection.execute("BEGIN")
        return True

    def _wait_for_unlock(self, locked: _LockedFile) -> None:
        """Write the changes to the file even if no request follows. An exiting process waits only briefly."""
        while self._locked is locked and (
            threading.main_thread().is_alive() or time.monotonic() < locked.since + _EXIT_SECONDS
        ):
            time.sleep(_RETRY_SECONDS)
            self.check()

    def _try_locked_file(self, locked: _LockedFile) -> None:
        file = locked.connection
        try:
            version = _data_version(file)
            is_outdated = version != locked.copied_version
            if begin_writing(file, _BRIEF_SECONDS if is_outdated else 0):
                with file:
                    format_of(file)
                    apply_changes(self._connection, file)
                self._use(file)
            elif time.monotonic() > locked.since + _BUSY_SECONDS:
                raise sqlite3.OperationalError(_LOCKED)
            elif is_outdated:  # Other processes' commits must apply at once: one may have revoked trust.
                fresh = _tracked_copy(file)
                with fresh:
                    fresh.execute("BEGIN")
                    apply_changes(self._connection, fresh)
                self._connection.close()
                self._connection, locked.copied_version = fresh, version
        except sqlite3.Error as error:
            file.close()
            self._fail(error)

    def _check_file(self) -> None:
        try:
            format_of(self._connection)
            if self._inodes != self._inodes_now():
                self._empty_own_log()
                raise OSError("it was deleted or replaced")
        except (OSError, sqlite3.Error) as error:
            self._fall_back_to_memory(error)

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

    def _fall_back_to_memory(self, error: Exception) -> None:
        failed, self._connection = self._connection, connect(None)
        with closing(failed):
            salvage(failed, self._connection)
        track_changes(self._connection)
        self._fail(error)

    def _fail(self, error: Exception) -> None:
        self.failure, self._locked = self._cause(error), None
        self._next_check = time.monotonic() + CHECK_SECONDS
        if not (is_corruption(error) and self._replace_file()):
            self._failing(self.failure)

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
        if is_replaced := self.is_durable:
            self._failing(None)
        if os.path.lexists(aside):
            self._replaced(f"{self.path} was damaged, so it was moved to {aside.name}")
        return is_replaced

    def _return_to_file(self) -> None:
        """Requests are waiting, so this does not wait for another process's lock."""
        try:
            with closing(self._open(0)) as trial:
                if shutil.disk_usage(self.path.parent).free < _MIN_FREE_BYTES:
                    return
                with ExitStack() as unless_saved:
                    file = unless_saved.enter_context(closing(self._open(_BUSY_SECONDS)))
                    with trial:
                        trial.execute("BEGIN IMMEDIATE")
                        trial.execute(f"PRAGMA user_version = {format_of(trial)}")  # A write, even with no changes.
                        apply_changes(self._connection, trial)
                    unless_saved.pop_all()
                self._use(file)
        except (OSError, sqlite3.Error) as error:
            if is_corruption(error):
                self._replace_file()
        else:
            self._failing(None)

    def _use(self, connection: sqlite3.Connection) -> None:
        self._connection.close()
        self._connection, self.failure, self._locked = connection, None, None

    def _cause(self, error: object) -> str:
        return f"{self.path} cannot be used: {error}"


def _tracked_copy(file: sqlite3.Connection) -> sqlite3.Connection:
    copy = copy_in_memory(file)
    track_changes(copy)
    return copy


def _data_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA data_version").fetchone()[0])


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
