"""Keeping a wiki's index true to its files. Hidden names are passed over, and no link is followed.

There are two ways in. `ask` proves freshness: it looks at the mark of every file, since a write in place changes
nothing else, and reads those that differ. `take_in` is the watcher's, and touches only the paths that it is given.
Nothing about one file is stored with another, so either reads no more than what changed.
"""

import os
import posixpath
import sqlite3
import stat
import threading
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError

from cortexd.core.files import read_text
from cortexd.core.freshness import Disk, Stamp
from cortexd.errors import BadInputError, UnavailableError, UnreadableError
from cortexd.text.digest import digest
from cortexd.text.front_matter import split_front_matter
from cortexd.text.secrets import mask
from cortexd.wiki.layout import FileKind, is_log, kind_of
from cortexd.wiki.page import Page, parse_page, unread_page
from cortexd.wiki.search import searchable
from cortexd.wiki.store import SEARCH_WEIGHTS, PageRow, Tables, delete_index, index_file

MAX_FILES = 100_000
UNPROVEN = ""
"""The mark of a file that has to be read again, whatever its next mark is."""

_SETTLED_NS = 3_000_000_000


_Answer = TypeVar("_Answer")

_FILES_PER_TRANSACTION = 200
_CHARS_PER_TRANSACTION = 4_000_000
FOLDERS_PER_SWEEP = 100


@dataclass(slots=True)
class WikiListing:
    files: dict[str, str] = field(default_factory=dict)
    """Each with its mark, which changes whenever the file does. A folder that cannot be read is listed as a file."""
    folders: dict[str, str] = field(default_factory=dict)


def list_tree(root: Path, start: str = "") -> WikiListing:
    """Everything at or below `start`."""
    listing, waiting = WikiListing(), [start]
    while waiting:
        path = waiting.pop()
        if (status := _status(root, path)) is None:
            continue
        if not stat.S_ISDIR(status.st_mode):
            listing.files[path] = _mark(status)
            continue
        try:
            waiting += _list_folder(root, path, listing)
            listing.folders[path] = _mark(status)
        except OSError as error:
            if not path:
                raise BadInputError(f"the wiki at {root} cannot be read: {error.strerror}") from error
            listing.files[path] = UNPROVEN
    return listing


def mark_of(root: Path, path: str) -> str | None:
    status = _status(root, path)
    return status and _mark(status)


def is_wanted(name: str) -> bool:
    """A name that is not valid UTF-8 could be neither stored nor linked to."""
    is_valid = name.isascii() or name.encode(errors="replace").decode() == name
    return is_valid and not name.startswith(".") and name != "node_modules"


def _list_folder(root: Path, path: str, listing: WikiListing) -> list[str]:
    """Adds its files, and returns its folders. Every request runs this loop for every file."""
    prefix, folders = f"{path}/" if path else "", []
    descriptor = os.open(root / path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with os.scandir(descriptor) as entries:
            for entry in entries:
                if not is_wanted(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(prefix + entry.name)
                    continue
                try:
                    listing.files[prefix + entry.name] = _mark(entry.stat(follow_symlinks=False))
                except FileNotFoundError:
                    continue
                if len(listing.files) + len(listing.folders) > MAX_FILES:
                    raise BadInputError(f"{root} holds over {MAX_FILES:,} files; is it the wiki's own folder?")
    finally:
        os.close(descriptor)
    return folders


def _status(root: Path, path: str) -> os.stat_result | None:
    try:
        return os.lstat(f"{root}/{path}")
    except OSError:
        return None


def _mark(status: os.stat_result) -> str:
    """It holds what a `Stamp` does but the device, whose number may change between boots."""
    if time.time_ns() - status.st_ctime_ns < _SETTLED_NS:
        stamp = Stamp(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if stamp.is_too_young():
            return UNPROVEN
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


class WikiIndex:
    """`announce` is called with the files that changed, however that was noticed, except on the first look.

    `rewatch` is called when the folders are no longer the same ones.
    """

    def __init__(
        self, root: Path, state: Path, announce: Callable[[list[str]], None], rewatch: Callable[[], None]
    ) -> None:
        """`root` is a real path."""
        self.root = root
        self.folders: dict[str, str] = {}
        """With their marks. It is replaced and never changed, so any thread may read it."""
        self.watched = Disk()
        """The same folders, the outermost first, for the watcher."""
        self._file, self._announce, self._rewatch = index_file(state, root), announce, rewatch
        self._lock = threading.Lock()
        self._tables: Tables | None = None
        self._marks: dict[str, str] = {}
        self._outside_writes: int | None = None
        self._owed_looks = 0
        self._unswept: list[str] = []

    def ask(self, question: Callable[[Tables], _Answer]) -> _Answer:
        """The answer reflects every write that finished before the call."""

        def fresh_answer(tables: Tables) -> _Answer:
            listing = list_tree(self.root)
            self._update(tables, listing.files, self._marks.keys() - listing.files.keys())
            self._set_folders(listing.folders)
            return question(tables)

        return self._using_tables(fresh_answer)

    def refresh(self) -> None:
        self.ask(lambda _: None)

    def pages(self) -> list[Page]:
        """Every file, in order of path."""
        return self.ask(Tables.pages)

    def take_in(self, changed: Iterable[Path]) -> None:
        inside = (path.relative_to(self.root) for path in changed if self.root in path.parents)
        if paths := [path for path in inside if all(map(is_wanted, path.parts))]:
            self._using_tables(lambda tables: self._take_in(tables, [path.as_posix() for path in paths]))

    def sweep(self) -> None:
        """For lost events: a few folders, in turn. It misses a write in place, which the next `ask` finds."""
        is_owed, self._owed_looks = self._owed_looks > 0, max(self._owed_looks - 1, 0)
        folders = self.folders
        waiting = self._unswept or list(folders)
        due, self._unswept = waiting[:FOLDERS_PER_SWEEP], waiting[FOLDERS_PER_SWEEP:]
        if is_owed or any(mark_of(self.root, folder) != folders.get(folder) for folder in due):
            self.refresh()

    def _take_in(self, tables: Tables, paths: list[str]) -> None:
        folders = dict(self.folders)
        for path in paths:
            parent = posixpath.dirname(path)
            if parent not in folders:
                continue  # A link has taken its place, or it is new and has an event of its own.
            listing = list_tree(self.root, path)
            self._update(tables, listing.files, set(tables.paths_at(path)) - listing.files.keys())
            if path in folders:
                folders = {name: mark for name, mark in folders.items() if not f"{name}/".startswith(f"{path}/")}
            # A save by rename changes the parent's mark, which would make the next sweep look at every file.
            folders |= listing.folders | {parent: mark_of(self.root, parent) or UNPROVEN}
        self._set_folders(folders)

    def _set_folders(self, folders: dict[str, str]) -> None:
        previous, self.folders = self.folders, folders
        if previous.keys() != folders.keys():
            watched = Disk()
            watched.directories = {self.root / folder: True for folder in sorted(folders, key=len)}
            self.watched = watched
            # Events are lost while new watches are set, so the sweeps before and after look at every file.
            self._owed_looks = 2
            self._rewatch()

    def _update(self, tables: Tables, found: dict[str, str], gone: Collection[str]) -> None:
        marks = self._marks
        waiting = [path for path, mark in found.items() if mark == UNPROVEN or marks.get(path) != mark]
        changed = list(gone)
        if gone:
            with tables.writing():
                for path in gone:
                    tables.remove(path)
                    marks.pop(path, None)
        while waiting:
            changed += self._read_some(tables, waiting, found)
        if changed and self.folders:
            self._announce(sorted(changed))

    def _read_some(self, tables: Tables, waiting: list[str], found: dict[str, str]) -> list[str]:
        """Files are read inside the transaction, so that two processes cannot put an old text over a newer one."""
        changed, room = [], _CHARS_PER_TRANSACTION
        with tables.writing():
            for _ in range(_FILES_PER_TRANSACTION):
                if not waiting or room < 0:
                    break
                path = waiting.pop()
                text, reason = self._read(path)
                # Reading may fail for a passing cause, which no mark would show.
                mark = self._marks[path] = UNPROVEN if reason else found[path]
                content = digest(f"{text is None} {reason} {text}")
                room -= len(text or "")
                if tables.content(path) == content:
                    tables.set_mark(path, mark)
                else:
                    tables.put(_row(path, text, reason, mark, content))
                    changed.append(path)
        return changed

    def _read(self, path: str) -> tuple[str | None, str | None]:
        """The text, or else the reason when there should have been one."""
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

    def _using_tables(self, work: Callable[[Tables], _Answer]) -> _Answer:
        """A file that fails is deleted and built again. If that fails too, the index is kept in memory."""
        with self._lock:
            for file in (self._file, self._file, None):
                try:
                    return work(self._opened(file))
                except (sqlite3.Error, OSError, DecodeError) as error:
                    failure = error
                    self._discard()
                except BaseException:
                    self._outside_writes = None  # The transaction was undone, so the marks are ahead of the tables.
                    raise
        raise UnavailableError(f"the wiki's index cannot be built ({failure}); it needs SQLite with FTS5")

    def _opened(self, file: Path | None) -> Tables:
        self._tables = self._tables or Tables(file)
        if (writes := self._tables.outside_writes()) != self._outside_writes:
            self._marks, self._outside_writes = self._tables.marks(), writes
        return self._tables

    def _discard(self) -> None:
        if self._tables:
            self._tables.close()
        self._tables = self._outside_writes = None
        with suppress(OSError):
            delete_index(self._file)


def _row(path: str, text: str | None, reason: str | None, mark: str, content: str) -> PageRow:
    if text is None:
        return PageRow(unread_page(path, reason), mark, content, None)
    page = parse_page(path, text)
    if page.kind not in SEARCH_WEIGHTS:
        return PageRow(page, mark, content, None)
    # Unmasked, a secret could be guessed by searching for longer and longer prefixes.
    parts = (" ".join((*sorted(page.names), page.title)), " ".join(page.tags), split_front_matter(text)[1])
    names, tags, body = (searchable(mask(part)) for part in parts)
    return PageRow(page, mark, content, (names, tags, body))
