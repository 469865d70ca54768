"""One wiki's index: the passages of every search index, and each page's names and links."""

from collections.abc import Collection, Sequence
from typing import ClassVar

from msgspec import json

from cortexd.search.passages import Passage
from cortexd.search.store import FILE_BITS, IndexedFile, IndexTables
from cortexd.wiki.layout import FileKind
from cortexd.wiki.page import Page, link_key

SEARCH_WEIGHTS = {FileKind.PAGE: 1.0, FileKind.SOURCE: 0.5}
"""Only these kinds are searched. A page summarises its sources, so it ranks above them."""

_PAGES = "SELECT page FROM pages JOIN files USING (id)"
_FILES_MATCHING = f"SELECT rowid >> {FILE_BITS} FROM passages WHERE passages MATCH ?"

_decode = json.Decoder(Page).decode


class WikiTables(IndexTables):
    MORE_SCHEMA: ClassVar = """
        CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, page BLOB NOT NULL);
        CREATE TABLE IF NOT EXISTS names (key TEXT, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS links (key TEXT, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;
        CREATE INDEX IF NOT EXISTS names_by_file ON names (file);
        CREATE INDEX IF NOT EXISTS links_by_file ON links (file);
    """

    def paths_at(self, path: str) -> list[str]:
        """That file, or those in that folder. `0` is the character after `/`."""
        query = "SELECT path FROM files WHERE path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0')"
        return [found for (found,) in self._db.execute(query, (path,))]

    def put_page(self, page: Page, passages: Sequence[Passage], stamp: str, content: str) -> None:
        file = self.put(IndexedFile(page.path, SEARCH_WEIGHTS.get(page.kind, 0), passages), stamp, content)
        keys = {link_key(link.target) for link in page.links} if page.kind is FileKind.PAGE else ()
        self._db.execute("INSERT INTO pages VALUES (?, ?)", (file, json.encode(page)))
        self._db.executemany("INSERT INTO names VALUES (?, ?)", ((name, file) for name in page.names))
        self._db.executemany("INSERT INTO links VALUES (?, ?)", ((key, file) for key in keys))

    def remove(self, path: str) -> int | None:
        if (file := super().remove(path)) is not None:
            for table, column in (("pages", "id"), ("names", "file"), ("links", "file")):
                self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", (file,))
        return file

    def pages(self) -> list[Page]:
        return self._pages(f"{_PAGES} ORDER BY path")

    def at(self, paths: Sequence[str]) -> list[Page]:
        """In the order given."""
        return [page for path in paths for page in self._pages(f"{_PAGES} WHERE path = ?", path)]

    def named(self, keys: Collection[str]) -> list[Page]:
        return self._by_key("names", keys)

    def linking_to(self, keys: Collection[str]) -> list[Page]:
        return self._by_key("links", keys)

    def matching(self, expressions: Sequence[str], limit: int) -> list[Page]:
        """The pages that match every expression, in any of their passages. The one with the best passage is first."""
        query = f"""
            WITH scores AS (
                SELECT rowid >> {FILE_BITS} AS id, bm25(passages, 8.0, 2.0, 1.0) AS score FROM passages
                WHERE passages MATCH ? AND id IN ({" INTERSECT ".join([_FILES_MATCHING] * len(expressions))})
                LIMIT -1  -- Or SQLite merges the two queries, and bm25 cannot be used in an aggregate.
            )
            SELECT path FROM scores JOIN files USING (id) GROUP BY id ORDER BY min(score) * weight, path LIMIT ?
        """
        return self.at([path for (path,) in self._db.execute(query, (" OR ".join(expressions), *expressions, limit))])

    def _by_key(self, table: str, keys: Collection[str]) -> list[Page]:
        files = f"SELECT file FROM {table} WHERE key IN (SELECT value FROM json_each(?))"
        return self._pages(f"{_PAGES} WHERE id IN ({files}) ORDER BY path", json.encode(list(keys)).decode())

    def _pages(self, query: str, *values: object) -> list[Page]:
        return [_decode(page) for (page,) in self._db.execute(query, values)]
