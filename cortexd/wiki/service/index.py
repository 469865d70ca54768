"""Keeping a wiki's index up to date with its files.

`query` guarantees freshness. `apply_changes` is for the watcher, and touches only the paths that it is given.
"""

import math
import posixpath
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from cortexd.core.files import read_text
from cortexd.core.freshness import Disk
from cortexd.errors import UnreadableError
from cortexd.search.passages import Passage, split
from cortexd.search.service import UNPROVEN, FileIndex, Update
from cortexd.search.store import Shortlist, index_file
from cortexd.search.terms import Term
from cortexd.text.front_matter import split_front_matter
from cortexd.text.secrets import mask
from cortexd.wiki.layout import FileKind, is_log, kind_of
from cortexd.wiki.page import Page, parse_page, unread_page
from cortexd.wiki.service.listing import is_wanted, list_tree, stamp_of
from cortexd.wiki.store import SEARCH_WEIGHTS, WikiTables

FOLDERS_PER_SWEEP = 100

_Answer = TypeVar("_Answer")


class WikiIndex(FileIndex[WikiTables]):
    """`announce` is called with the files that changed, however that was found, except on the first indexing.

    `rewatch` is called when the set of folders changes.
    """

    def __init__(
        self, root: Path, state: Path, announce: Callable[[list[str]], None], rewatch: Callable[[], None]
    ) -> None:
        """`root` is a real path."""
        super().__init__(index_file(state / "wiki", root), WikiTables)
        self.root = root
        self.folders: dict[str, str] = {}
        """Each folder's stamp. The dict is replaced and never mutated, so any thread may read it."""
        self.watched = Disk()
        """The same folders, the outermost first, for the watcher."""
        self._announce, self._rewatch = announce, rewatch
        self._full_sweeps_due = 0
        self._unswept: list[str] = []

    def query(self, question: Callable[[WikiTables], _Answer]) -> _Answer:
        """The answer reflects every write that finished before the call."""

        def fresh_answer(tables: WikiTables) -> _Answer:
            self._revalidate(tables)
            return question(tables)

        return self._using_tables(fresh_answer)

    def shortlist(self, terms: Sequence[Term], limit: int, deadline: float) -> tuple[Shortlist, int]:
        """Also the number of files that there was no time to index."""

        def fresh_shortlist(tables: WikiTables) -> tuple[Shortlist, int]:
            waiting = self._revalidate(tables, deadline)
            return tables.shortlist(terms, limit), waiting

        return self._using_tables(fresh_shortlist, deadline)

    def refresh(self) -> None:
        self.query(lambda _: None)

    def pages(self) -> list[Page]:
        """Every file, in order of path."""
        return self.query(WikiTables.pages)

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

    def _revalidate(self, tables: WikiTables, deadline: float = math.inf) -> int:
        listing = list_tree(self.root)
        update = self._update(tables, listing.files, self._stamps.keys() - listing.files.keys(), deadline)
        if not update.waiting:
            self._set_folders(listing.folders)
        return update.waiting

    def _apply_changes(self, tables: WikiTables, paths: list[str]) -> None:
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

    def _update(
        self, tables: WikiTables, found: dict[str, str], gone: Collection[str], deadline: float = math.inf
    ) -> Update:
        update = super()._update(tables, found, gone, deadline)
        if update.changed and self.folders:
            self._announce(sorted(update.changed))
        return update

    def _read(self, path: str) -> tuple[str | None, str | None]:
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

    def _put(
        self, tables: WikiTables, path: str, text: str | None, reason: str | None, stamp: str, content: str
    ) -> None:
        page = unread_page(path, reason) if text is None else parse_page(path, text)
        passages = _passages(page, mask(text)) if text is not None and page.kind in SEARCH_WEIGHTS else []
        tables.put_page(page, passages, stamp, content)


def _passages(page: Page, text: str) -> list[Passage]:
    """A page with no body is still found by its names."""
    title = mask(" ".join((*sorted(page.names), page.title, *page.tags)))
    return split(text, title, start=len(text) - len(split_front_matter(text)[1])) or [Passage("", title=title)]
