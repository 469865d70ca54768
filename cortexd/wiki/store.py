"""One wiki's search index, in its own SQLite file.

It is separate from the store so that a long indexing blocks no routing decision, so that one wiki's words do not affect
another's ranking, and so that the file can be deleted at any time.
"""

import os
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import json

from cortexd import __version__
from cortexd.text.digest import digest
from cortexd.wiki.layout import FileKind
from cortexd.wiki.page import Page, link_key

MAX_INDEXES = 8

_BUSY_SECONDS = 30
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, mark TEXT NOT NULL, content TEXT NOT NULL,
    weight REAL NOT NULL, page BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS names (key TEXT, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS links (key TEXT, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS names_by_file ON names (file);
CREATE INDEX IF NOT EXISTS links_by_file ON links (file);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    names, tags, body, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
COMMIT;
"""
_SCORE = "bm25(words, 8.0, 3.0, 1.0) * weight"
SEARCH_WEIGHTS = {FileKind.PAGE: 1.0, FileKind.SOURCE: 0.5}
"""Only these kinds are searched. A page summarises its sources, so it ranks above them."""

_decode = json.Decoder(Page).decode


def index_file(state: Path, root: Path) -> Path:
    """Each cortexd version has its own file, since versions may parse pages differently."""
    return state / "wiki" / f"{digest(f'{__version__} {root}')[:16]}.db"


def delete_index(file: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)


@dataclass(frozen=True, slots=True)
class PageRow:
    page: Page
    stamp: str
    content: str
    """A digest, to tell an edit from a touch."""
    words: tuple[str, str, str] | None
    """Names, tags and body, as they are searched."""


class IndexTables:
    """Not thread-safe. Other processes may use the same file."""

    def __init__(self, file: Path | None) -> None:
        """With no file, the index is kept in memory."""
        if file:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(mode=0o600)
            _remove_least_used(file.parent)
        self._db = sqlite3.connect(file or ":memory:", _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            self._db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_SCHEMA}")
        except sqlite3.Error:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def outside_writes(self) -> int:
        """A number that changes whenever another process has written."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def stamps(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT path, mark FROM files"))

    def paths_at(self, path: str) -> list[str]:
        """That file, or those in that folder. `0` is the character after `/`."""
        query = "SELECT path FROM files WHERE path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0')"
        return [found for (found,) in self._db.execute(query, (path,))]

    def content(self, path: str) -> str | None:
        row = self._db.execute("SELECT content FROM files WHERE path = ?", (path,)).fetchone()
        return str(row[0]) if row else None

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def set_stamp(self, path: str, stamp: str) -> None:
        self._db.execute("UPDATE files SET mark = ? WHERE path = ?", (stamp, path))

    def put(self, row: PageRow) -> None:
        page = row.page
        self.remove(page.path)
        values = (page.path, row.stamp, row.content, SEARCH_WEIGHTS.get(page.kind, 0), json.encode(page))
        file = self._db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid
        keys = {link_key(link.target) for link in page.links} if page.kind is FileKind.PAGE else ()
        self._db.executemany("INSERT INTO names VALUES (?, ?)", ((name, file) for name in page.names))
        self._db.executemany("INSERT INTO links VALUES (?, ?)", ((key, file) for key in keys))
        if row.words:
            self._db.execute("INSERT INTO words (rowid, names, tags, body) VALUES (?, ?, ?, ?)", (file, *row.words))

    def remove(self, path: str) -> None:
        if file := self._db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone():
            for table, column in (("files", "id"), ("names", "file"), ("links", "file"), ("words", "rowid")):
                self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", file)

    def pages(self) -> list[Page]:
        return self._pages("SELECT page FROM files ORDER BY path")

    def named(self, keys: Collection[str]) -> list[Page]:
        return self._by_key("names", keys)

    def linking_to(self, keys: Collection[str]) -> list[Page]:
        return self._by_key("links", keys)

    def matching(self, expression: str, limit: int) -> list[Page]:
        """The best first."""
        best = f"SELECT id, path, {_SCORE} AS score FROM words JOIN files ON id = words.rowid WHERE words MATCH ?"
        ranked = f"SELECT page FROM ({best} ORDER BY score, path LIMIT ?) AS best JOIN files USING (id)"
        return self._pages(f"{ranked} ORDER BY score, best.path", expression, limit)

    def _by_key(self, table: str, keys: Collection[str]) -> list[Page]:
        files = f"SELECT file FROM {table} WHERE key IN (SELECT value FROM json_each(?))"
        return self._pages(
            f"SELECT page FROM files WHERE id IN ({files}) ORDER BY path", json.encode(list(keys)).decode()
        )

    def _pages(self, query: str, *values: object) -> list[Page]:
        return [_decode(page) for (page,) in self._db.execute(query, values)]


def _remove_least_used(folder: Path) -> None:
    with suppress(FileNotFoundError):  # Another process is doing the same.
        for file in sorted(folder.glob("*.db"), key=os.path.getmtime)[:-MAX_INDEXES]:
            delete_index(file)
