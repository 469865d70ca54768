"""One folder's search index, in its own SQLite file.

It is separate from the store so that a long indexing blocks no routing decision, so that one folder's words do not
affect another's ranking, and so that the file can be deleted at any time.
"""

import os
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from msgspec import json, structs

from cortexd import __version__
from cortexd.search.passages import Passage
from cortexd.search.terms import Lexicon, Term
from cortexd.search.tokens import inner_words, phrase, searchable, spoken_words
from cortexd.text.digest import digest

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_INDEXES = 16
MAX_BYTES = 512 * 2**20
"""Both for each folder of indexes. The least recently used make way."""
FILE_BITS = 16
"""A passage's rowid is its file's id, followed by this many bits for its place in the file."""

_FORMAT = 2
_BUSY_SECONDS = 30
_HEADING_WEIGHT = 1.4
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, content TEXT NOT NULL,
    weight REAL NOT NULL, passages INTEGER NOT NULL
);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5 (
    title, headings, body, inner_words, passage UNINDEXED,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
-- Each file's words without stemming, since a stem has no vector.
CREATE VIRTUAL TABLE IF NOT EXISTS spellings USING fts5 (words, detail = none, columnsize = 0, tokenize = ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (spellings, row);
"""

_decode = json.Decoder(Passage).decode


def index_file(folder: Path, root: Path) -> Path:
    """Each cortexd version has its own file, since versions may parse files differently."""
    return folder / f"{digest(f'{__version__} {_FORMAT} {root}')[:16]}.db"


def delete_index(file: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)


@dataclass(frozen=True, slots=True)
class IndexedFile:
    path: str
    weight: float = 0
    """Multiplies the score of its passages."""
    passages: Sequence[Passage] = ()
    """Masked, or a secret could be guessed by searching for longer and longer prefixes."""


class IndexHit(NamedTuple):
    path: str
    weight: float
    passage: Passage


class Shortlist(NamedTuple):
    hits: list[IndexHit]
    terms: list[Term]
    """Widened and counted in this index."""
    total: int
    """The number of its passages."""


class _Overview(NamedTuple):
    """What every search needs of the whole index. The arrays go by file id."""

    lexicon: Lexicon
    paths: dict[int, str]
    weights: "NDArray[np.float64]"
    starts: "NDArray[np.int64]"
    """Where a file's passages start, if all are counted in order of path. That order decides ties."""
    total: int


class IndexTables:
    """Not thread-safe. Other processes may use the same file."""

    MORE_SCHEMA: ClassVar = ""

    def __init__(self, file: Path | None) -> None:
        """With no file, the index is kept in memory."""
        if file:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(mode=0o600)
            _remove_least_used(file)
        self._db = sqlite3.connect(file or ":memory:", _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._db.close)  # A connection is in a cycle, and would wait for the collector.
        self._overview: tuple[int, _Overview] | None = None
        try:
            self._db.executescript(f"""
                PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                PRAGMA cache_size = -256;
                PRAGMA journal_size_limit = {2**22}; BEGIN IMMEDIATE; {_SCHEMA} {self.MORE_SCHEMA} COMMIT;
            """)
        except sqlite3.Error:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def outside_writes(self) -> int:
        """A number that changes whenever another process has written."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def stamps(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT path, stamp FROM files"))

    def content(self, path: str) -> str | None:
        row = self._db.execute("SELECT content FROM files WHERE path = ?", (path,)).fetchone()
        return str(row[0]) if row else None

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def set_stamp(self, path: str, stamp: str) -> None:
        self._db.execute("UPDATE files SET stamp = ? WHERE path = ?", (stamp, path))

    def put(self, found: IndexedFile, stamp: str, content: str) -> int:
        """`content` is a digest, to tell an edit from a touch. Returns the file's id."""
        self.remove(found.path)
        passages = found.passages[: 2**FILE_BITS]
        values = (found.path, stamp, content, found.weight, len(passages))
        file = self._db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid or 0
        self._db.executemany(
            "INSERT INTO passages (rowid, title, headings, body, inner_words, passage) VALUES (?, ?, ?, ?, ?, ?)",
            ((file << FILE_BITS | place, *_columns(passage)) for place, passage in enumerate(passages)),
        )
        spellings = set(spoken_words(" ".join(passage.text for passage in passages)))
        self._db.execute("INSERT INTO spellings (rowid, words) VALUES (?, ?)", (file, " ".join(spellings)))
        return file

    def remove(self, path: str) -> int | None:
        """Returns the id that the file had."""
        self._overview = None
        for (file,) in self._db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchall():
            self._db.execute("DELETE FROM files WHERE id = ?", (file,))
            self._db.execute("DELETE FROM spellings WHERE rowid = ?", (file,))
            rows = (file << FILE_BITS, (file + 1) << FILE_BITS)
            self._db.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", rows)
            return int(file)
        return None

    def shortlist(self, terms: Sequence[Term], limit: int) -> Shortlist:
        """The passages that have most of the question. Only lists of rowids are read, so a large index stays quick."""
        import numpy as np

        with self._db:
            self._db.execute("BEGIN")  # Another process may be writing.
            overview = self._current_overview()
            scores, rowids, counted = np.zeros(overview.total), np.zeros(overview.total, np.int64), []

            def places(expression: str) -> "NDArray[np.int64]":
                query = "SELECT group_concat(rowid) FROM passages WHERE passages MATCH ?"
                rows = np.fromstring(self._db.execute(query, (expression,)).fetchone()[0] or "", np.int64, sep=",")
                found: NDArray[np.int64] = overview.starts[rows >> FILE_BITS] + rows % 2**FILE_BITS
                rowids[found] = rows
                return found

            for term in map(overview.lexicon.widened, terms):
                worths = np.zeros(overview.total)
                for word, worth in sorted(term.spellings.items(), key=lambda pair: pair[1]):
                    worths[places(phrase(word))] = worth
                counted.append(replace(term, passages=float(worths.sum())))
                any_spelling = " OR ".join(map(phrase, term.spellings))
                worths[places(f"{{title headings}}: ({any_spelling})")] *= _HEADING_WEIGHT
                scores += worths * counted[-1].weight(overview.total)
            scores *= overview.weights[rowids >> FILE_BITS]
            matching = np.flatnonzero(scores)
            best = rowids[matching[np.argsort(-scores[matching], kind="stable")[:limit]]]
            return Shortlist([self._hit(int(rowid), overview) for rowid in best], counted, overview.total)

    def _hit(self, rowid: int, overview: _Overview) -> IndexHit:
        body, stored = self._db.execute("SELECT body, passage FROM passages WHERE rowid = ?", (rowid,)).fetchone()
        passage, file = _decode(stored), rowid >> FILE_BITS
        whole = structs.replace(passage, text=passage.text or body)
        return IndexHit(overview.paths[file], float(overview.weights[file]), whole)

    def _current_overview(self) -> _Overview:
        import numpy as np

        writes = self.outside_writes()
        if self._overview is None or self._overview[0] != writes:
            files = self._db.execute("SELECT id, path, weight, passages FROM files ORDER BY path").fetchall()
            size = max((file for file, *_ in files), default=0) + 1
            weights, starts, total = np.zeros(size), np.zeros(size, np.int64), 0
            for file, _, weight, passages in files:
                weights[file], starts[file], total = weight, total, total + passages
            lexicon = Lexicon(word for (word,) in self._db.execute("SELECT term FROM vocabulary"))
            paths = {file: path for file, path, *_ in files}
            self._overview = writes, _Overview(lexicon, paths, weights, starts, total)
        return self._overview[1]


def _columns(passage: Passage) -> tuple[str, str, str, str, bytes]:
    """The text is stored a second time only where the searchable form differs."""
    body, opening = searchable(passage.text), passage.text.partition("\n")[0]
    headings = " ".join([*passage.headings, opening if opening.startswith("#") else ""])
    stored = structs.replace(passage, text="") if body == passage.text else passage
    return searchable(passage.title), searchable(headings), body, inner_words(passage.text), json.encode(stored)


def _remove_least_used(in_use: Path) -> None:
    with suppress(FileNotFoundError):  # Another process is doing the same.
        room = MAX_BYTES
        for place, file in enumerate(sorted(in_use.parent.glob("*.db"), key=os.path.getmtime, reverse=True)):
            room -= file.stat().st_size
            if file != in_use and (place >= MAX_INDEXES or room < 0):
                delete_index(file)
