"""A project's files, from git or else a bounded walk, and what it has lately deleted or moved. No link is followed."""

import os
import re
import stat
import threading
from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.core.folders import is_home_or_above
from cortexd.core.git import git
from cortexd.drift.tree import Hunk, Removal, Tree
from cortexd.errors import UnavailableError, UnreadableError
from cortexd.text.paths import DEPENDENCY_FOLDERS

MAX_COMMITS = 2_000
MAX_GIT_QUERIES = 300
"""About single commits. Past this, a removal is still known, but not its details."""

_MAX_MOVES_FOLLOWED = 5
_EACH_COMMIT = ("--stdin", "--no-walk=unsorted", "--first-parent", "-m", "--format=/%H")
_COMMIT_LINE = re.compile(r"^/(\w+)$", re.MULTILINE)
_EMPTY_TREES = {
    40: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    64: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


MAX_WALKED_ENTRIES = 50_000
_MAX_READ_BYTES = 2**20
_OTHER_PROJECTS = frozenset({".git", "pyvenv.cfg", "conda-meta"})


class Removals:
    """The files that git's history has deleted or moved. `missing` are in the index but not on disk."""

    def __init__(self, root: Path, tree: Tree, missing: list[str]) -> None:
        self._root, self._tree, self._missing = root, tree, missing
        self._queries, self.is_unreadable = 0, False
        self._moves, self._text = cache(self._query_moves), cache(self._query_text)
        self._files_of = cache(self._find_files)

    @cached_property
    def removed(self) -> Tree:
        return Tree(self._deletions)

    @property
    def is_past_limit(self) -> bool:
        return self._queries > MAX_GIT_QUERIES

    def removal(self, path: str) -> Removal:
        files = self._files_of(path)
        commit = self._deletions[files[0]]
        if files == [path]:
            moved_to = self._followed(path)
            return Removal(commit, moved_to, is_certain=bool(moved_to and _has_content(self._root / moved_to)))
        # A folder went where most of the files that left it last did.
        last = [file for file in files if self._deletions[file] == commit]
        moves = ((self._followed(file) or "", file.removeprefix(path)) for file in last)
        destinations = Counter(new.removesuffix(inner) for new, inner in moves if new.endswith(inner))
        moved_to = next((new for new, count in destinations.items() if count * 2 > len(last)), None)
        return Removal(commit, moved_to, is_certain=destinations[moved_to or ""] == len(last))

    def text_before_removal(self, file: str, path: str) -> str:
        return self.text_before(self._deletions[self._files_of(path)[0]], file)

    def text_before(self, commit: str | None, file: str) -> str:
        return self._text(f"{commit}^" if commit else "HEAD", file)

    def changes(self, path: str) -> list[tuple[str | None, list[Hunk]]]:
        if not self._head:
            return []
        options = ("--no-color", "--no-renames", "--unified=0", "--inter-hunk-context=0")
        only = ("--", f":(literal){path}")
        changes: list[tuple[str | None, list[Hunk]]] = [(None, _hunks(self._diff("diff", *options, "HEAD", *only)))]
        if not self.is_past_limit:
            log = git(self._root, "log", *_EACH_COMMIT, "--patch", *options, *only, stdin=self._commits) or ""
            parts = _COMMIT_LINE.split(log)
            changes += zip(parts[1::2], map(_hunks, parts[2::2]), strict=True)
        return changes

    @cached_property
    def _head(self) -> str:
        return self._commits.partition("\n")[0]

    @cached_property
    def _commits(self) -> str:
        """One on each line, the latest first."""
        return git(self._root, "rev-list", "--first-parent", f"--max-count={MAX_COMMITS}", "HEAD", "--") or ""

    @cached_property
    def _deletions(self) -> dict[str, str | None]:
        """Each removed file with the commit that removed it, the latest first."""
        if not self._head:
            return {}
        staged = git(self._root, "diff", "--cached", "--no-renames", "--diff-filter=D", "--name-only", "-z") or ""
        deletions: dict[str, str | None] = dict.fromkeys(filter(None, [*self._missing, *staged.split("\0")]))
        try:
            for path, commit in _deleted_by(self._root, self._commits).items():
                deletions.setdefault(path, commit)
        except UnavailableError:
            self.is_unreadable = True
        return {path: commit for path, commit in deletions.items() if path not in self._tree}

    def _find_files(self, path: str) -> list[str]:
        return [path] if path in self._deletions else [one for one in self._deletions if one.startswith(f"{path}/")]

    def _followed(self, path: str) -> str | None:
        for _ in range(_MAX_MOVES_FOLLOWED):
            if path not in self._deletions:
                break
            path = self._moves(self._deletions[path]).get(path, "")
        return path if path in self._tree.files else None

    def _query_moves(self, commit: str | None) -> dict[str, str]:
        command = ("diff-tree", "-r", f"{commit}^", commit) if commit else ("diff", "--cached")
        fields = self._diff(*command, "-M", "-l1000", "--diff-filter=R", "--name-status", "-z", "--").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    def _query_text(self, revision: str, file: str) -> str:
        """Compared with the empty tree, a file is one hunk of added lines."""
        sides = (_EMPTY_TREES[len(self._head)], revision)
        patch = self._diff("diff-tree", "--patch", "--text", "--no-color", *sides, "--", f":(literal){file}")
        return "\n".join(line[1:] for line in patch.partition("\n@@")[2].split("\n") if line.startswith("+"))

    def _diff(self, subcommand: str, *arguments: str) -> str:
        self._queries += 1
        return "" if self.is_past_limit else git(self._root, subcommand, *arguments) or ""


@lru_cache(maxsize=4)
def _deleted_by(root: Path, commits: str) -> Mapping[str, str]:
    """Commits never change, so the answer is kept. A failure is raised, so that it is not."""
    options = ("--no-renames", "--diff-filter=D", "--name-only", "-z")
    log = git(root, "log", *_EACH_COMMIT, *options, stdin=commits, timeout=10)
    if log is None:
        raise UnavailableError("git did not give the history in time")
    deletions: dict[str, str] = {}
    commit = ""
    for item in log.split("\0"):
        if (item := item.lstrip("\n")).startswith("/"):
            commit = item[1:]
        elif item:
            deletions.setdefault(item, commit)
    return deletions


def _hunks(patch: str) -> list[Hunk]:
    def marked(hunk: str, mark: str) -> list[str]:
        return [line[1:].rstrip("\r") for line in hunk.split("\n")[1:] if line.startswith(mark)]

    return [Hunk(marked(hunk, "-"), marked(hunk, "+")) for hunk in patch.split("\n@@")[1:]]


def _has_content(path: Path) -> bool:
    try:
        return path.lstat().st_size > 1
    except OSError:
        return False


@dataclass(slots=True)
class _Listing:
    files: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    is_complete: bool = True
    repositories: list[str] = field(default_factory=list)


class DiskCheckout:
    """A snapshot of the project in `root`, which has no link in its own path."""

    def __init__(self, root: Path) -> None:
        self._root = root
        # What lies below a home is other projects and other programs' data, and macOS asks before some is read.
        is_home = self._is_home = is_home_or_above(root)
        self._has_repository = os.path.lexists(root / ".git")
        listing = _from_git(root, with_untracked=not is_home) if self._has_repository else None
        self._uses_git = listing is not None
        listing = listing or _walk(root, descend=not is_home)
        self.tree, self.is_complete = Tree(listing.files), listing.is_complete
        self._removals = Removals(root, self.tree, listing.missing)
        self._mode = cache(self._lstat_mode)

    @contextmanager
    def reading_history(self) -> Iterator[None]:
        """Git reads the history, which nearly every search needs, while the caller does other work."""
        reader = threading.Thread(target=lambda: self.removed, daemon=True)
        reader.start()
        yield
        reader.join()

    def notices(self) -> Iterator[str]:
        """The limits that affected the results so far."""
        if (self._has_repository and not self._uses_git) or self._removals.is_unreadable:
            yield "git could not read this repository in time, or at all, so its history was not used"
        if self._removals.is_past_limit:
            yield "too many of the paths named were once in this repository, so the history of some was not read"
        if not self.is_complete:
            why = "a home folder is not searched" if self._is_home else "this folder is too large to search"
            yield f"{why}, so only links, imports and full paths were checked, in the context files near its top"

    @property
    def removed(self) -> Tree:
        return self._removals.removed if self._uses_git else Tree(())

    def removal(self, path: str) -> Removal:
        return self._removals.removal(path)

    def text_before_removal(self, file: str, path: str) -> str:
        return self._removals.text_before_removal(file, path)

    def text_before(self, commit: str | None, file: str) -> str:
        return self._removals.text_before(commit, file)

    def changes(self, path: str) -> list[tuple[str | None, list[Hunk]]]:
        return self._removals.changes(path) if self._uses_git else []

    def may_exist(self, path: str) -> bool:
        if path in self.tree:
            return True
        above = ""
        for part in path.split("/"):
            above = f"{above}/{part}" if above else part
            mode = self._mode(above)
            if mode is None:
                return False
            is_submodule = stat.S_ISDIR(mode) and above in self.tree.files
            if stat.S_ISLNK(mode) or is_submodule:
                return True
        return True

    def read(self, path: str) -> str | None:
        target = Path(os.path.realpath(self._root / path))
        try:
            return read_text(target, _MAX_READ_BYTES).text if target.is_relative_to(self._root) else None
        except UnreadableError:
            return None

    def ignored_or_present(self, paths: Collection[str]) -> set[str]:
        """A rule for folders matches an absent path only through something in it."""
        present = set(filter(self.may_exist, paths))
        asked = {f"./{path}{inside}": path for path in set(paths) - present for inside in ("", "/_")}
        answer = None
        if asked and self._uses_git:
            answer = git(self._root, "check-ignore", "--no-index", "-z", "--stdin", stdin="\0".join(asked))
        if answer is None:
            return present | self._ignored_roughly(set(asked.values()))
        return present | {asked[path] for path in answer.split("\0") if path in asked}

    def _ignored_roughly(self, paths: set[str]) -> set[str]:
        """Without git: by the last part of each rule in the top `.gitignore`, which errs towards ignoring."""
        lines = (self.read(".gitignore") or "").split("\n") if paths else []
        rules = [line.strip().rstrip("/*").rpartition("/")[2] for line in lines[:500] if line[:1] not in "#!"]
        return {path for path in paths if any(fnmatchcase(part, rule) for part in path.split("/") for rule in rules)}

    def _lstat_mode(self, path: str) -> int | None:
        try:
            return (self._root / path).lstat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError):
            return stat.S_IFLNK  # Treated like a link: anything may exist below it.


def repositories_in(folder: Path) -> list[Path]:
    """The repositories below a folder that is not itself in one."""
    walked = _walk(folder, descend=not is_home_or_above(folder))
    return sorted(folder / path for path in walked.repositories)


def _from_git(root: Path, with_untracked: bool) -> _Listing | None:
    untracked = ("--others", "--exclude-standard") if with_untracked else ()
    output = git(root, "ls-files", "-z", "-t", "--cached", "--deleted", *untracked, timeout=10)
    if output is None:
        return None
    entries = output.split("\0")[:-1]
    missing = [entry[2:] for entry in entries if entry[0] == "R"]
    files = {entry[2:].rstrip("/") for entry in entries}.difference(missing)
    return _Listing(list(files), missing, is_complete=with_untracked)


def _walk(root: Path, descend: bool) -> _Listing:
    """Breadth first. A folder that is not entered is listed as a file, as git lists a submodule."""
    listing, waiting, remaining = _Listing(is_complete=descend), deque([""]), MAX_WALKED_ENTRIES
    while waiting:
        folder = waiting.popleft()
        entries = _entries(root / folder, remaining)
        remaining -= len(entries) + 1
        if remaining < 0:
            listing.is_complete = False
            break
        if folder and (not entries or not _OTHER_PROJECTS.isdisjoint(entries)):
            listing.files.append(folder.rstrip("/"))
            if ".git" in entries:
                listing.repositories.append(folder)
            continue
        for name, is_folder in sorted(entries.items()):
            if is_folder and descend and name not in DEPENDENCY_FOLDERS and name != ".git":
                waiting.append(f"{folder}{name}/")
            elif descend or not is_folder:
                listing.files.append(folder + name)
    return listing


def _entries(folder: Path, most: int) -> dict[str, bool]:
    try:
        with os.scandir(folder) as found:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in islice(found, most)}
    except OSError:
        return {}
