"""A working directory and the project around it: the boundary that no import or link may cross."""

import copy
import os
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from cortexd.context.files import ContextFile, Files, Repositories, ScanText, SkipCause, Skipped
from cortexd.context.rule_scope import RuleFormat, RuleScope, front_matter_of, scope_of
from cortexd.context.settings import ContextSettings
from cortexd.errors import MissingError, TooLargeError, UnreadableError
from cortexd.scan.budget import measured
from cortexd.scan.verdict import Verdict
from cortexd.text.decoding import Decoded, NotTextError
from cortexd.text.paths import DEPENDENCY_FOLDERS, may_hold_credentials
from cortexd.text.wording import printable

# The budget counts characters and work, not time, so that the same files always give the same answer.
MAX_CHARS_READ = 16_000_000
MAX_CHARS_SCANNED = 600_000
MAX_WORK = 1_500_000
"""For reading, scanning and following imports, in the scanner's units of about a microsecond."""
MAX_GLOB_WORK = 500_000
"""For rules' front matter and globs. It is apart, so that those cannot keep other files from loading."""
UNSCANNED = "not scanned, so it may hold planted text"
USED_UP = "the files before it are all that one request reads"

_READ_UNITS, _LOAD_UNITS, _GUESS_UNITS, _UNITS_PER_LINE = 200, 400, 20_000, 5
_FETCHED_FOLDERS = DEPENDENCY_FOLDERS | {".build", "_deps", ".terraform", ".tox", ".nox", "Carthage", "dist-packages"}
_CONTEXT_SUFFIXES = (".md", ".mdc", ".md.txt", "agents.txt", ".cursorrules", ".cursor", ".claude")
_SHARED_NAMES = ("agents.md", "claude.md", ".cursorrules")
OUTSIDE = "it leads outside the project; to load it, add its folder to context.allowed_folders"


@dataclass(frozen=True, slots=True)
class FolderListing:
    names: tuple[str, ...] = ()
    """Only names that could be context files, so that a huge directory costs little."""
    subdirectories: tuple[str, ...] = ()
    is_virtualenv: bool = False


@dataclass(slots=True)
class _Budget:
    to_read: int
    to_scan: int
    work: float
    glob_work: int


class Project:
    """One request's view of a project. A file that cannot load is recorded in `skipped`, and never raises.

    The work has a budget, so that padded files cannot make a session fall back to unscanned text. `is_audit` lifts it.
    """

    def __init__(
        self,
        cwd: Path,
        files: Files,
        repositories: Repositories,
        scan_text: ScanText,
        settings: ContextSettings,
        user_home: Path,
        *,
        is_audit: bool = False,
    ) -> None:
        self.files, self.settings, self.user_home = files, settings, files.resolve(user_home)
        self.cwd = files.resolve(cwd)
        self.root = next((up for up in (self.cwd, *self.cwd.parents) if files.exists(up / ".git")), self.cwd)
        self.repositories, self.scan_text = repositories, scan_text
        self._is_other_project = False
        self._limit = sys.maxsize // 8 if is_audit else settings.root_max_chars
        self._budget = self._full_budget()
        self._listings: dict[Path, FolderListing] = {}
        self._sources: dict[Path, Decoded] = {}
        self._scopes: dict[Path, RuleScope | None] = {}
        self._skipped: dict[Path, Skipped] = {}

    def other_project(self, root: Path) -> "Project":
        """Another project in the same request, sharing this one's budget and skipped files."""
        other = copy.copy(self)
        other.cwd = other.root = root
        other._is_other_project = True
        return other

    def with_new_budget(self) -> "Project":
        """The same project, with a new budget and nothing skipped."""
        other = copy.copy(self)
        other._budget, other._sources, other._scopes, other._skipped = self._full_budget(), {}, {}, {}
        return other

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(self._skipped.values())

    def skip(self, path: Path, cause: SkipCause, reason: str, listed: str | None = None) -> None:
        self._skipped.setdefault(path, Skipped(path, cause, reason, listed))

    def why_skipped(self, path: Path) -> Skipped:
        return self._skipped[path]

    def leave_out(self, path: Path, reason: str) -> None:
        """Give the model only the path of a file that is past the budget."""
        if path not in self._skipped or self._skipped[path].cause is not SkipCause.REFUSED:
            self._skipped[path] = Skipped(path, SkipCause.NO_ROOM, reason, UNSCANNED)

    def afford(self, units: int) -> bool:
        """Spend from `MAX_WORK`, if any is left."""
        self._budget.work -= units
        return self._budget.work > 0

    def afford_globs(self, units: int) -> bool:
        """Spend from `MAX_GLOB_WORK`, if enough is left. A refusal costs nothing, so cheaper rules still match."""
        is_affordable = units <= self._budget.glob_work
        self._budget.glob_work -= units if is_affordable else 0
        return is_affordable

    def list_if_safe(self, path: Path, what: str) -> None:
        """Give the model the path of a skipped file, unless the scan flags that file."""
        skip = self._skipped.pop(path)
        if not (document := self.load(path)):
            return
        if document.is_safe_to_open:
            self._skipped[path] = replace(skip, listed=what)
        else:
            self.skip(path, SkipCause.REFUSED, "it looks like prompt injection, so the agent is not sent to it")

    def unskip(self, path: Path) -> None:
        self._skipped.pop(path, None)

    def down_to(self, directory: Path) -> list[Path]:
        """The directories from the root to `directory`; none if it is outside the project."""
        return [up for up in (*reversed(directory.parents), directory) if up.is_relative_to(self.root)]

    def expand(self, written: str, base: Path) -> Path:
        return self.user_home / written[2:] if written == "~" or written.startswith("~/") else base / written

    def listing(self, directory: Path) -> FolderListing:
        if directory not in self._listings:
            self._listings[directory] = self._list(directory)
        return self._listings[directory]

    def holds_dependencies(self, directory: Path) -> bool:
        return directory.name in _FETCHED_FOLDERS or self.listing(directory).is_virtualenv

    def repository_around(self, folder: Path) -> Path | None:
        """The nearest git root above `folder`. A home folder does not count, since it often ignores everything."""
        root = next((up for up in folder.parents if self.files.exists(up / ".git")), None)
        return None if root is None or self.user_home.is_relative_to(root) else root

    def ignored(self, folders: Iterable[Path], within: Path) -> set[Path]:
        """The folders that the repository around them ignores, unless it ignores `within`, which holds them, too."""
        by_root, found = defaultdict(list), set()
        for folder in folders:
            if root := self.repository_around(folder):
                by_root[root].append(folder)
        for root, group in by_root.items():
            ignored = self.repositories.ignored(root, [*group, within] if root in within.parents else group)
            found |= set() if within in ignored else ignored
        return found

    def has_settings_folder(self, directory: Path, name: str) -> bool:
        """The `.claude` in the user's home belongs to Claude Code, not to a project."""
        return name in self.listing(directory).names and directory / name != self.user_home / ".claude"

    def spellings(self, directory: Path, name: str) -> list[Path]:
        """The files called `name` in any case, the exact spelling first."""
        found = [entry for entry in self.listing(directory).names if entry.lower() == name.lower()]
        return [directory / entry for entry in sorted(found, key=lambda entry: entry != name)]

    def contains(self, path: Path) -> bool:
        return path.is_relative_to(self.root) or self._allowed_folder(path) is not None

    def read(self, path: Path, origin: Path | None = None) -> Decoded | None:
        """Read a file without scanning it. `origin` is the context file at the top of a chain of imports."""
        try:
            self._check_boundary(path, origin or path)
            if path not in self._sources and self._has_budget(path, self._budget.to_read):
                self._budget.work -= _READ_UNITS
                source = self._sources[path] = self.files.read(path)
                self._budget.to_read -= len(source.text)
                self._budget.work -= 0 if source.is_utf8 else _GUESS_UNITS
        except UnreadableError as error:
            self._charge_refusal(error)
            cause = SkipCause.MISSING if isinstance(error, MissingError) else SkipCause.REFUSED
            self.skip(path, cause, str(error), None if origin else self._listing_for(path, error))
            return None
        return self._sources.get(path)

    def scope(self, path: Path, rules: RuleFormat) -> RuleScope | None:
        """When the rule at `path` applies. None if it cannot be read."""
        if path not in self._scopes:
            self._scopes[path] = None
            if not (source := self.read(path)):
                return None
            if self.afford_globs(len(front_matter_of(source.text) or "")):
                self._scopes[path] = scope_of(source.text, rules)
            else:
                self.leave_out(path, USED_UP)
        return self._scopes[path]

    def load(self, path: Path, imported_by: Path | None = None, origin: Path | None = None) -> ContextFile | None:
        source = self.read(path, origin or imported_by)
        if source is None or not self._has_budget(path, self._budget.to_scan):
            return None
        with measured() as scans:
            label, tool_path = self._label(path), self.tool_path(path)
            document = ContextFile.scanned(path, label, source, self.scan_text, self._limit, imported_by, tool_path)
        self._budget.work -= _LOAD_UNITS + scans.units + _UNITS_PER_LINE * document.excerpt.text.count("\n")
        self._budget.to_scan -= len(document.excerpt.text)
        if not document.body:
            self.skip(path, SkipCause.EMPTY, "it is empty")
            return None
        return document

    def load_anywhere(self, path: Path, imported_by: Path | None) -> ContextFile | None:
        """For a file that an agent loads by itself, wherever it leads. Nothing of it may be served."""
        real = self.files.resolve(path)
        if may_hold_credentials(Path(path.name), real, within=real.parent.parent):
            self.skip(path, SkipCause.REFUSED, "it may hold credentials. cortexd does not read it, but the agent may")
            return None
        document = self.load(real, imported_by, origin=real)
        if skip := self._skipped.pop(real, None):
            self._skipped[path] = replace(skip, path=path, listed=None)
        return document and replace(document, path=path, label=self._label(path))

    def tool_path(self, path: Path) -> str | None:
        """The path for the model's tools, or None if the scan flags it. A stranger may have chosen a folder's name."""
        return self._if_clean(str(path))

    def _full_budget(self) -> _Budget:
        """A limit above the default raises the budget with it, so that files of that size still load."""
        read, scanned = max(MAX_CHARS_READ, self._limit * 4), max(MAX_CHARS_SCANNED, self._limit * 3)
        return _Budget(read, scanned, max(MAX_WORK, self._limit * 3), max(MAX_GLOB_WORK, self._limit))

    def _has_budget(self, path: Path, chars_left: int) -> bool:
        has_budget = chars_left > 0 and self._budget.work > 0
        if not has_budget:
            self.leave_out(path, USED_UP)
        return has_budget

    def _charge_refusal(self, error: UnreadableError) -> None:
        """Finding that a file is binary takes a guess at its encoding."""
        self._budget.work -= _GUESS_UNITS if isinstance(error.__cause__, NotTextError) else _READ_UNITS

    def _listing_for(self, path: Path, error: UnreadableError) -> str | None:
        """How to list an unreadable file that Hermes alone would load. Other links could point to private files."""
        if isinstance(error, TooLargeError):
            return f"too large; {UNSCANNED}"
        is_shared = str(error) == OUTSIDE and self.files.resolve(path).name.lower() in _SHARED_NAMES
        return f"a link to instructions outside the project; {UNSCANNED}" if is_shared else None

    def _list(self, directory: Path) -> FolderListing:
        names, subdirectories, is_virtualenv = [], [], False
        try:
            for name, is_directory in self.files.entries(directory):
                if name.lower().endswith(_CONTEXT_SUFFIXES):
                    names.append(name)
                if is_directory:
                    subdirectories.append(name)
                is_virtualenv |= name in ("pyvenv.cfg", "conda-meta")
        except MissingError:
            pass
        except UnreadableError as error:
            self.skip(directory, SkipCause.OUT_OF_BOUNDS, str(error))
        return FolderListing(tuple(sorted(names)), tuple(sorted(subdirectories)), is_virtualenv)

    def _boundary(self, path: Path) -> Path:
        """The root, unless that is a home folder. Below a home, it is the file's repository or else its own folder."""
        if not self.user_home.is_relative_to(self.root) or path.parent == self.root:
            return self.root
        folders = self.down_to(path.parent)[1:]
        return next((folder for folder in reversed(folders) if self.files.exists(folder / ".git")), path.parent)

    def _allowed_folder(self, path: Path) -> Path | None:
        allowed = (self.files.resolve(self.expand(folder, self.root)) for folder in self.settings.allowed_folders)
        return next(filter(path.is_relative_to, allowed), None)

    def _check_boundary(self, path: Path, origin: Path) -> None:
        target = self.files.resolve(path)
        if target == origin:
            return
        boundary = self._boundary(origin)
        base = boundary if target.is_relative_to(boundary) else self._allowed_folder(target)
        if base is None:
            raise UnreadableError(OUTSIDE)
        if may_hold_credentials(Path(path.name), target, within=base):
            raise UnreadableError("it may hold credentials, so it is never loaded")

    def _label(self, path: Path) -> str:
        if not self._is_other_project and path.is_relative_to(self.root):
            label = os.path.relpath(path, self.cwd)
        elif self._is_other_project and path.is_relative_to(self.user_home):
            label = f"~/{path.relative_to(self.user_home)}"
        else:
            label = str(path)
        return self._if_clean(label) or "(name withheld)"

    def _if_clean(self, name: str) -> str | None:
        return printable(name) if self.scan_text(printable(name)).verdict is Verdict.CLEAN else None
