"""Opening the store's file, migrating it to the current format, and copying or rebuilding it.

Format N is every package's `schema/N.sql`, applied to format N - 1. A released script never changes.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

FORMAT_VERSION = 2

_PACKAGES = Path(__file__).parents[2]


def connect(path: Path | None, busy_seconds: float = 0) -> sqlite3.Connection:
    """With no `path`, an empty store in memory."""
    if path and not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    connection = sqlite3.connect(path or ":memory:", busy_seconds, isolation_level=None, check_same_thread=False)
    try:
        format_of(connection)  # A newer store is refused before anything is written to it.
        _use_write_ahead_log(connection, busy_seconds)
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA temp_store = MEMORY")  # Or VACUUM would copy the rows to a temporary file.
        if format_of(connection) < FORMAT_VERSION:  # This read also creates the log's files.
            _migrate(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def format_of(connection: sqlite3.Connection) -> int:
    version = int(connection.execute("PRAGMA user_version").fetchone()[0])
    if version > FORMAT_VERSION:
        raise sqlite3.NotSupportedError("a newer cortexd wrote it; upgrade this one")
    return version


def is_corruption(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def tables(connection: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    return [name for (name,) in connection.execute(query)]


def begin_writing(connection: sqlite3.Connection, seconds: float) -> bool:
    """False if another connection is still writing after `seconds`. The timeout for reads is unchanged."""
    [(usual,)] = connection.execute("PRAGMA busy_timeout")
    connection.execute(f"PRAGMA busy_timeout = {round(seconds * 1_000)}")
    try:
        connection.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
    finally:
        connection.execute(f"PRAGMA busy_timeout = {usual}")
    return connection.in_transaction


def copy_in_memory(source: sqlite3.Connection) -> sqlite3.Connection:
    """Copy page by page, which is quick and needs no write lock."""
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    source.backup(copy)
    copy.execute("PRAGMA temp_store = MEMORY")
    return copy


def salvage(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    """Copy each table's rows, as far as they can be read."""
    with target:
        target.execute("BEGIN IMMEDIATE")
        for table in tables(target):
            with suppress(sqlite3.Error):
                rows = source.execute(f'SELECT * FROM "{table}"')
                places = ", ".join("?" * len(rows.description))
                target.executemany(f'INSERT OR IGNORE INTO "{table}" VALUES ({places})', rows)


def rewrite(connection: sqlite3.Connection, busy_seconds: float) -> None:
    """Rebuild the file from its rows, and empty the write-ahead log, which holds earlier versions of its pages."""
    connection.execute("VACUUM")
    deadline = time.monotonic() + busy_seconds
    connection.execute("PRAGMA busy_timeout = 10")  # While a checkpoint waits for a reader, nobody can write.
    while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        if time.monotonic() > deadline:
            raise sqlite3.OperationalError("another program is using it")
        time.sleep(0.05)


def _use_write_ahead_log(connection: sqlite3.Connection, busy_seconds: float) -> None:
    """A commit then survives the process being killed, without waiting for the disk."""
    deadline = time.monotonic() + busy_seconds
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
        for version in range(format_of(connection) + 1, FORMAT_VERSION + 1):
            for script in sorted(_PACKAGES.glob(f"*/schema/{version}.sql")):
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
