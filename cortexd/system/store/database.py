"""Opening the store, bringing it to the current format, and transactions.

Format N is the scripts in `schema/N`, applied to format N - 1. A released folder never changes.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cortexd.errors import UnavailableError

FORMAT_VERSION = 1
FILE_NAME = "cortexd.db"

_SCHEMA = Path(__file__).with_name("schema")
_BUSY_SECONDS = 5
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class StoreError(UnavailableError):
    """The store cannot be read or written just now."""


class Store:
    """A file that cannot be used never stops the daemon: state is then kept in memory, and `report` is told why.

    `report` also hears of each failed transaction, and gets None when one works again.
    """

    def __init__(self, directory: Path, report: Callable[[str | None], None] = lambda _: None) -> None:
        self.path = directory / FILE_NAME
        self._report = report
        self._lock = threading.RLock()
        self._failing = False
        self.trouble: str | None = None
        """What went wrong when it was opened."""
        self.is_durable = True
        try:
            self._connection = self._open_or_set_aside()
        except (OSError, sqlite3.Error, StoreError) as error:
            self.trouble = f"{self.path} cannot be used ({error}), so nothing is remembered past a restart"
            self.is_durable = False
            self._connection = _connect(":memory:")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._connection
            except sqlite3.DatabaseError as error:
                raise self._failure(error) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Every thread waits for it, so do no slow work inside."""
        with self.reading() as connection:
            if connection.in_transaction:
                yield connection
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
            if self._failing:
                self._failing = False
                self._report(None)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _failure(self, error: sqlite3.DatabaseError) -> StoreError:
        failure = StoreError(f"{self.path} cannot be used: {error}")
        if not self._failing:
            self._failing = True
            self._report(str(failure))
        return failure

    def _open_or_set_aside(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            return _connect_to_file(self.path)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                raise
        aside = self.path.with_name(f"{FILE_NAME}.damaged-{time.time_ns()}")
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{self.path}{suffix}")).exists():
                part.rename(f"{aside}{suffix}")
        self.trouble = f"{self.path} was damaged, so it was moved to {aside.name} and a new one was started"
        return _connect_to_file(self.path)


def _connect_to_file(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(mode=0o600)
    return _connect(path)


def _connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        if _format_of(connection) > FORMAT_VERSION:
            raise StoreError("a newer cortexd wrote it")
        _use_write_ahead_log(connection)
        if _format_of(connection) < FORMAT_VERSION:
            _migrate(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """A commit then survives the process being killed, without waiting for the disk."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # SQLite's own waiting does not cover two processes that make this switch at once.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.execute("PRAGMA synchronous = NORMAL")


def _migrate(connection: sqlite3.Connection) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for version in range(_format_of(connection) + 1, FORMAT_VERSION + 1):
            for script in sorted((_SCHEMA / str(version)).glob("*.sql")):
                for statement in _statements(script.read_text(encoding="utf-8")):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {version}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first, and so give up the lock that keeps two processes from both migrating."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def _format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
