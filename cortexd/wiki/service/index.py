"""Keeping a wiki's search index up to date with its files.

`query` guarantees freshness: it checks every file's stamp, since a write in place changes nothing else, and reads those
that differ. `apply_changes` is for the watcher, and touches only the paths that it is given. Nothing about one file is
stored with another, so both read only what changed.
"""

import posixpath
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError

from cortexd.core.files import read_text
from cortexd.core.freshness import Disk
from cortexd.errors import UnavailableError, UnreadableError
from cortexd.text.digest import digest
from cortexd.text.front_matter import split_front_matter
from cortexd.text.secrets import mask
from cortexd.wiki.layout import FileKind, is_log, kind_of
from cortexd.wiki.page import Page, parse_page, unread_page
from cortexd.wiki.search import searchable
from cortexd.wiki.service.listing import UNPROVEN, is_wanted, list_tree, stamp_of
from cortexd.wiki.store import SEARCH_WEIGHTS, IndexTables, PageRow, delete_index, index_file

FOLDERS_PER_SWEEP = 100
_FILES_PER_TRANSACTION = 200
_CHARS_PER_TRANSACTION = 4_000_000

_Answer = TypeVar("_Answer")


class WikiIndex:
    """`announce` is called with the files that changed, however that was found, except on the first indexing.

    `rewatch` is called when the set of folders changes.
    """

    def __init__(
        self, root: Path, state: Path, announce: Callable[[list[str]], None], rewatch: Callable[[], None]
    ) -> None:
        """`root` is a real path."""
        self.root = root
        self.folders: dict[str, str] = {}
        """Each folder's stamp. The dict is replaced and never mutated, so any thread may read it."""
        self.watched = Disk()
        """The same folders, the outermost first, for the watcher."""
        self._file, self._announce, self._rewatch = index_file(state, root), announce, rewatch
        self._lock = threading.Lock()
        self._tables: IndexTables | None = None
        self._stamps: dict[str, str] = {}
        self._outside_writes: int | None = None
        self._full_sweeps_due = 0
        self._unswept: list[str] = []

    def query(self, question: Callable[[IndexTables], _Answer]) -> _Answer:
        """The answer reflects every write that finished before the call."""

        def fresh_answer(tables: IndexTables) -> _Answer:
            listing = list_tree(self.root)
            self._update(tables, listing.files, self._stamps.keys() - listing.files.keys())
            self._set_folders(listing.folders)
            return question(tables)

        return self._using_tables(fresh_answer)

    def refresh(self) -> None:
        self.query(lambda _: None)

    def pages(self) -> list[Page]:
        """Every file, in order of path."""
        return self.query(IndexTables.pages)

    def apply_changes(self, changed: Iterable[Path]) -> None:
        inside = (path.relative_to(self.root) for path in changed if self.root in path.parents)
        if paths := [path for path in inside if all(map(is_wanted, path.parts))]:
            self._using_tables(lambda tables: self._apply_changes(tables, [path.as_posix() for path in paths]))

    def sweep(self) -> None:
        """Check a few folders in turn, for lost events. It misses a write in place, which the next `query` finds."""
        is_full, self._full_sweeps_due = self._full_sweeps_due > 0, max(self._full_sweeps_due - 1, 0)
        folders = self.folders
        waiting = self._unswept or list(folders)
        due, self._unswept = waiting[:FOLDERS_PER_SWEEP], waiting[FOLDERS_PER_SWEEP:]
        if is_full or any(stamp_of(self.root, folder) != folders.get(folder) for folder in due):
            self.refresh()

    def _apply_changes(self, tables: IndexTables, paths: list[str]) -> None:
        folders = dict(self.folders)
        for path in paths:
            parent = posixpath.dirname(path)
            if parent not in folders:
                continue  # A link has replaced it, or it is new and has its own event.
            listing = list_tree(self.root, path)
            self._update(tables, listing.files, set(tables.paths_at(path)) - listing.files.keys())
            if path in folders:
                folders = {name: stamp for name, stamp in folders.items() if not f"{name}/".startswith(f"{path}/")}
            # A save by rename changes the parent's stamp, which would make the next sweep look at every file.
            folders |= listing.folders | {parent: stamp_of(self.root, parent) or UNPROVEN}
        self._set_folders(folders)

    def _set_folders(self, folders: dict[str, str]) -> None:
        previous, self.folders = self.folders, folders
        if previous.keys() != folders.keys():
            watched = Disk()
            watched.directories = {self.root / folder: True for folder in sorted(folders, key=len)}
            self.watched = watched
            # Events are lost while new watches are set, so the sweeps before and after check every file.
            self._full_sweeps_due = 2
            self._rewatch()

    def _update(self, tables: IndexTables, found: dict[str, str], gone: Collection[str]) -> None:
        stamps = self._stamps
        waiting = [path for path, stamp in found.items() if stamp == UNPROVEN or stamps.get(path) != stamp]
        changed = list(gone)
        if gone:
            with tables.writing():
                for path in gone:
                    tables.remove(path)
                    stamps.pop(path, None)
        while waiting:
            changed += self._read_some(tables, waiting, found)
        if changed and self.folders:
            self._announce(sorted(changed))

    def _read_some(self, tables: IndexTables, waiting: list[str], found: dict[str, str]) -> list[str]:
        """Files are read inside the transaction, so that two processes cannot overwrite newer text with older."""
        changed, room = [], _CHARS_PER_TRANSACTION
        with tables.writing():
            for _ in range(_FILES_PER_TRANSACTION):
                if not waiting or room < 0:
                    break
                path = waiting.pop()
                text, reason = self._read(path)
                # A read can fail temporarily, which the stamp would not show.
                stamp = self._stamps[path] = UNPROVEN if reason else found[path]
                content = digest(f"{text is None} {reason} {text}")
                room -= len(text or "")
                if tables.content(path) == content:
                    tables.set_stamp(path, stamp)
                else:
                    tables.put(_row(path, text, reason, stamp, content))
                    changed.append(path)
        return changed

    def _read(self, path: str) -> tuple[str | None, str | None]:
        """The text, or the reason why it could not be read. Both are None for a file that is never read."""
        file = self.root / path
        with suppress(OSError):
            if file.is_symlink():
                return None, "it is a symbolic link, which is not followed"
            if file.is_dir():
                return None, "it is a folder that cannot be read"
        if kind_of(path) is FileKind.ATTACHMENT or is_log(path):
            return None, None
        try:
            return read_text(file).text, None
        except UnreadableError as error:
            return None, str(error)

    def _using_tables(self, work: Callable[[IndexTables], _Answer]) -> _Answer:
        """An index file that fails is deleted and rebuilt. If that fails too, the index is kept in memory."""
        with self._lock:
            for file in (self._file, self._file, None):
                try:
                    return work(self._opened(file))
                except (sqlite3.Error, OSError, DecodeError) as error:
                    failure = error
                    self._discard()
                except BaseException:
                    self._outside_writes = None  # The transaction was undone, so the stamps are ahead of the tables.
                    raise
        raise UnavailableError(f"the wiki's index cannot be built ({failure}); it needs SQLite with FTS5")

    def _opened(self, file: Path | None) -> IndexTables:
        self._tables = self._tables or IndexTables(file)
        if (writes := self._tables.outside_writes()) != self._outside_writes:
            self._stamps, self._outside_writes = self._tables.stamps(), writes
        return self._tables

    def _discard(self) -> None:
        if self._tables:
            self._tables.close()
        self._tables = self._outside_writes = None
        with suppress(OSError):
            delete_index(self._file)


def _row(path: str, text: str | None, reason: str | None, stamp: str, content: str) -> PageRow:
    if text is None:
        return PageRow(unread_page(path, reason), stamp, content, None)
    page = parse_page(path, text)
    if page.kind not in SEARCH_WEIGHTS:
        return PageRow(page, stamp, content, None)
    # Unmasked, a secret could be guessed by searching for longer and longer prefixes.
    parts = (" ".join((*sorted(page.names), page.title)), " ".join(page.tags), split_front_matter(text)[1])
    names, tags, body = (searchable(mask(part)) for part in parts)
    return PageRow(page, stamp, content, (names, tags, body))
