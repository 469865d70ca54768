"""The indexes of a project's docs and of a home's skills.

Memory, checkpoints and history are in no index, so that erasing one of them leaves no copy.
"""

import os
import re
import threading
import time
from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from cachetools import TTLCache

from cortexd.core.dispatch import Shared
from cortexd.core.files import read_text
from cortexd.core.folders import MAX_NAMES, is_own_folder, names_in
from cortexd.core.freshness import Disk
from cortexd.errors import CortexdError, MissingError, UnreadableError
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.hosts.hermes.skills import may_read, search_for_skills, skill_roots
from cortexd.search.passages import split
from cortexd.search.service import UNPROVEN, FileIndex, stamp_text
from cortexd.search.store import IndexedFile, IndexTables, Shortlist, index_file
from cortexd.search.terms import Term
from cortexd.text.manifests import MANIFEST_FILES
from cortexd.text.paths import VENDORED_FOLDERS, may_hold_credentials, path_text
from cortexd.text.secrets import mask
from cortexd.text.wording import first_few

MAX_FILE_BYTES = 2**20
MAX_FOLDERS = 10_000
MAX_FILES = 20_000
MAX_TEXT_BYTES = 48 * 2**20
"""The last three are for each index. What is nearest the root is kept."""

_MAX_OPEN = 4
_IDLE_SECONDS = 1_800
_SLICE_SECONDS = 0.5
_IS_DOC = re.compile(
    r"(?i:\.(?:md|mdx|mdc|markdown|rst|adoc)$|^\.(?:cursor|windsurf)rules$|^(?:readme|licen[cs]e)(?:\.txt|\.org)?$)"
    r"|^(?:LICENSE-\w+|COPYING|CONTRIBUTING|INSTALL|AUTHORS|CODEOWNERS)(?:\.txt)?$"
)
_AGENT_FOLDERS = frozenset({".claude/", ".cursor/", ".agents/", ".codex/"})
_MEMORY_NAMES = frozenset({"MEMORY.md", "USER.md", "SESSION_RECOVERY.md", "archive.md", "chains.md", "checkpoints/"})
_FRONT_PAGES = frozenset({"readme", "agents", "claude", "contributing", "hermes", ".hermes"})
_SIDE_FILES = re.compile(
    r"(?:^|[/_-])(?:change(?:logs?|s|sets?)|history|news|blog|release[-_]notes|archived?)\b"
    r"|(?:^|/)(?:versioned_docs|fixtures|testdata|__snapshots__)/",
    re.IGNORECASE,
)
_FRONT_PAGE_WEIGHT, _SIDE_WEIGHT, _PER_LEVEL = 1.2, 0.65, 0.9


@dataclass
class _DocsListing:
    files: dict[str, str] = field(default_factory=dict)
    """By path, each file's stamp."""
    folders: list[Path] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)


class DocsIndex(FileIndex[IndexTables]):
    def __init__(self, root: Path, state: Path, rewatch: threading.Event) -> None:
        super().__init__(index_file(state / "docs", Path(type(self).__name__, *root.parts[1:])), IndexTables)
        self.root, self._rewatch = root, rewatch
        self.watched = Disk()
        self.waiting = 0
        """The number of files that are still to be indexed."""
        self._unreadable: dict[str, str] = {}

    def shortlist(self, terms: Sequence[Term], limit: int, deadline: float) -> tuple[Shortlist, list[str]]:
        """Also what the index leaves out."""

        def fresh_shortlist(tables: IndexTables) -> tuple[Shortlist, list[str]]:
            omissions = self._revalidate(tables, deadline)
            return tables.shortlist(terms, limit), omissions

        found = self._using_tables(fresh_shortlist, deadline)
        if self.waiting:
            self._rewatch.set()  # The watcher goes on with it.
        return found

    def refresh(self) -> None:
        """In slices, so that a question can be answered in between."""
        waiting = MAX_FILES + 1
        while True:
            self._using_tables(lambda tables: self._revalidate(tables, time.monotonic() + _SLICE_SECONDS))
            if not 0 < self.waiting < waiting:
                return
            waiting = self.waiting
            time.sleep(0.01)  # Or this thread would take the lock again at once.

    def is_touched_by(self, changed: set[Path]) -> bool:
        folders = self.watched.directories
        return any(
            path in folders or (path.parent in folders and (_is_wanted(path.name) or os.path.isdir(path)))  # noqa: PTH112
            for path in changed
        )

    @abstractmethod
    def _paths(self, listing: _DocsListing) -> Iterator[str]:
        """Its files, from the root or absolute. Their folders and any omission are added to `listing`."""

    @abstractmethod
    def _weight(self, path: str) -> float: ...

    @abstractmethod
    def _title(self, path: str) -> str: ...

    def _revalidate(self, tables: IndexTables, deadline: float) -> list[str]:
        listing, room, prefix = _DocsListing(), MAX_TEXT_BYTES, f"{self.root}/"
        for path in self._paths(listing):
            try:
                status = os.stat(path if path[0] == "/" else prefix + path)  # noqa: PTH116 - for each file, each time.
            except OSError:
                continue
            room -= status.st_size if status.st_size <= MAX_FILE_BYTES else 0
            if room < 0 or len(listing.files) == MAX_FILES:
                listing.omissions.append(f"the index is full, and stops before {path}")
                break
            listing.files[path] = stamp_text(status)
        self._unreadable = {}
        gone = self._stamps.keys() - listing.files.keys()
        self.waiting = self._update(tables, listing.files, gone, deadline).waiting
        if listing.folders != list(self.watched.directories):
            self.watched = Disk()
            self.watched.directories = dict.fromkeys(listing.folders, True)
            self._rewatch.set()
        unread = (f"{path} was not read ({reason})" for path, reason in sorted(self._unreadable.items()))
        return [*incompleteness(self.waiting), *listing.omissions, *unread]

    def _read(self, path: str) -> tuple[str | None, str | None]:
        try:
            return read_text(self.root / path, MAX_FILE_BYTES).text, None
        except UnreadableError as error:
            if not isinstance(error, MissingError):
                self._unreadable[path] = str(error)
            return None, str(error)

    def _put(
        self, tables: IndexTables, path: str, text: str | None, _reason: str | None, stamp: str, content: str
    ) -> None:
        tables.put(
            IndexedFile(path, self._weight(path), split(mask(text or ""), mask(self._title(path)))), stamp, content
        )


class ProjectIndex(DocsIndex):
    """No link is followed, and neither another repository nor Hermes's memory is entered."""

    def __init__(self, root: Path, state: Path, rewatch: threading.Event) -> None:
        super().__init__(root, state, rewatch)
        self._folders: dict[str, _Folder] = {}

    def _paths(self, listing: _DocsListing) -> Iterator[str]:
        known, self._folders = self._folders, {}
        is_inside_memory = any(map(_is_memory, self.root.parents))
        waiting, unfinished = deque([] if is_inside_memory else [""]), []
        while waiting and len(self._folders) < MAX_FOLDERS:
            name = waiting.popleft()
            try:
                stamp = stamp_text(os.lstat(f"{self.root}/{name}"))
                folder = known.get(name)
                if folder is None or stamp == UNPROVEN or folder.stamp != stamp:
                    folder = self._listed(name, stamp)
            except (OSError, UnreadableError):
                unfinished.append(name or "./")
                continue
            self._folders[name] = folder
            waiting += folder.folders
            if folder.is_cut:
                unfinished.append(name or "./")
            if folder.files or not name:
                listing.folders.append(folder.path)
                yield from folder.files
        if unfinished or waiting:
            listing.omissions.append(f"not every name was read in {path_text(first_few([*unfinished, *waiting], 3))}")

    def _listed(self, name: str, stamp: str) -> "_Folder":
        path = self.root / name
        names = names_in(path, MAX_NAMES)
        if (name and not {".git", ".git/"}.isdisjoint(names)) or _is_memory(path):
            return _Folder(path, stamp, [], [], is_cut=False)
        own = [one for one in names if path_text(one) == one]  # A name that is not UTF-8 could not be stored.
        folders = [
            one for one in own if one in _AGENT_FOLDERS or (is_own_folder(one) and one[:-1] not in VENDORED_FOLDERS)
        ]
        files = [one for one in own if _is_wanted(one) and not may_hold_credentials(path / one)]
        # The tasks of the root's manifests are searched as fields.
        files = [
            one
            for one in files
            if not (path / one).is_symlink() and (name or not one.lower().endswith(("makefile", "justfile")))
        ]
        return _Folder(
            path, stamp, [name + one for one in folders], [name + one for one in files], len(names) == MAX_NAMES
        )

    def _weight(self, path: str) -> float:
        name, depth = PurePosixPath(path), path.count("/")
        is_front_page = not depth and name.stem.lower() in _FRONT_PAGES
        is_aside = _SIDE_FILES.search(path) or (depth and name.name in MANIFEST_FILES)
        return (_FRONT_PAGE_WEIGHT if is_front_page else _SIDE_WEIGHT if is_aside else 1) * _PER_LEVEL**depth

    def _title(self, path: str) -> str:
        return " ".join(PurePosixPath(path).with_suffix("").parts[-2:])


class SkillsIndex(DocsIndex):
    """Each SKILL.md and its references, by absolute path. The root is the Hermes home."""

    _found: tuple[Disk, list[str], list[str]] | None = None

    def _paths(self, listing: _DocsListing) -> Iterator[str]:
        if not (self._found and self._found[0].dependencies.are_unchanged()):
            disk, paths = Disk(), list[str]()
            folders, stop = search_for_skills(disk.dependencies.observe(skill_roots, self.root), disk)
            for folder in folders:
                names = [SKILL_FILE]
                with suppress(UnreadableError):
                    names += sorted(f"references/{name}" for name, _ in disk.entries(folder / "references"))
                paths += [str(folder / name) for name in names if name.endswith(".md") and may_read(folder, name)]
            self._found = disk, [path for path in paths if path_text(path) == path], [stop.reason] if stop else []
        disk, paths, omissions = self._found
        listing.folders, listing.omissions = list(disk.directories) if paths else [], list(omissions)
        return iter(paths)

    def _weight(self, path: str) -> float:
        return 1 if path.endswith(SKILL_FILE) else _PER_LEVEL**2

    def _title(self, path: str) -> str:
        return " ".join(PurePosixPath(path.replace("/references/", "/")).with_suffix("").parts[-2:])


class OpenIndexes:
    """Those in use, which are watched. One that is not asked for in half an hour is closed."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._lock = threading.Lock()
        self._open: TTLCache[tuple[type, Path], DocsIndex] = TTLCache(_MAX_OPEN, _IDLE_SECONDS)

    def get(self, kind: type[DocsIndex], root: Path) -> DocsIndex:
        with self._lock:
            index = self._open.get((kind, root)) or kind(root, self._shared.store.path.parent, self._shared.rewatch)
            self._open[kind, root] = index
            return index

    def refresh(self, changed: set[Path] | None) -> None:
        for index in self._all():
            if index.waiting or (changed and index.is_touched_by(changed)):
                with suppress(CortexdError):  # The next question reports it to someone who can act on it.
                    index.refresh()

    def disks(self) -> list[Disk]:
        return [index.watched for index in self._all()]

    def _all(self) -> list[DocsIndex]:
        with self._lock:
            self._open.expire()
            return list(self._open.values())


def incompleteness(waiting: int) -> list[str]:
    return [f"the index is not complete, with {waiting:,} files to go; ask again shortly"] if waiting else []


@dataclass(frozen=True, slots=True)
class _Folder:
    """What matters of a folder's names, which stay the same while its stamp does."""

    path: Path
    stamp: str
    folders: list[str]
    files: list[str]
    is_cut: bool


def _is_wanted(name: str) -> bool:
    return name in MANIFEST_FILES or _IS_DOC.search(name) is not None


def _is_memory(folder: Path) -> bool:
    return folder.name == "memories" and any(os.path.lexists(folder / name) for name in _MEMORY_NAMES)
