"""A working directory and the project around it: the boundary that no import or link may cross."""

import os
from dataclasses import dataclass
from pathlib import Path

from cortexd.context.document import Cause, Document, Files, ScanText, Skipped
from cortexd.context.settings import ContextSettings
from cortexd.errors import MissingError, UnreadableError
from cortexd.scan import Verdict
from cortexd.text.credentials import may_hold_credentials
from cortexd.text.folders import DEPENDENCY_FOLDERS
from cortexd.text.printable import printable

_CONTEXT_SUFFIXES = (".md", ".mdc", ".cursorrules", ".cursor")


@dataclass(frozen=True, slots=True)
class Listing:
    names: tuple[str, ...] = ()
    """Only those that could be context files, so a huge directory costs little."""
    subdirectories: tuple[str, ...] = ()
    is_virtualenv: bool = False


class Project:
    """One look at a project. A file that cannot load is noted in `skipped`, never raised."""

    def __init__(
        self, cwd: Path, files: Files, scan_text: ScanText, settings: ContextSettings, user_home: Path
    ) -> None:
        self.files, self.settings, self.user_home = files, settings, user_home
        self.cwd = files.resolve(cwd)
        self.root = next((up for up in (self.cwd, *self.cwd.parents) if files.exists(up / ".git")), self.cwd)
        self._scan_text = scan_text
        self._listings: dict[Path, Listing] = {}
        self._skipped: dict[Path, Skipped] = {}

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(self._skipped.values())

    def skip(self, path: Path, cause: Cause, reason: str) -> None:
        self._skipped.setdefault(path, Skipped(path, cause, reason))

    def unskip(self, path: Path) -> None:
        self._skipped.pop(path, None)

    def down_to(self, directory: Path) -> list[Path]:
        """The directories from the root to `directory`; none if it is outside the project."""
        return [up for up in (*reversed(directory.parents), directory) if up.is_relative_to(self.root)]

    def expand(self, written: str, base: Path) -> Path:
        return self.user_home / written[2:] if written == "~" or written.startswith("~/") else base / written

    def listing(self, directory: Path) -> Listing:
        if directory not in self._listings:
            self._listings[directory] = self._list(directory)
        return self._listings[directory]

    def holds_dependencies(self, directory: Path) -> bool:
        return directory.name in DEPENDENCY_FOLDERS or self.listing(directory).is_virtualenv

    def spellings(self, directory: Path, name: str) -> list[Path]:
        """The files called `name` in any case, the exact spelling first."""
        found = [entry for entry in self.listing(directory).names if entry.lower() == name.lower()]
        return [directory / entry for entry in sorted(found, key=lambda entry: entry != name)]

    def contains(self, path: Path) -> bool:
        return path.is_relative_to(self.root) or self._allowed_folder(path) is not None

    def load(self, path: Path, imported_by: Path | None = None, origin: Path | None = None) -> Document | None:
        """`origin` is the context file at the top of a chain of imports."""
        try:
            self._check_boundary(path, origin or imported_by or path)
            source = self.files.read(path)
        except UnreadableError as error:
            self.skip(path, Cause.MISSING if isinstance(error, MissingError) else Cause.REFUSED, str(error))
            return None
        document = Document(path, self._label(path), source, self._scan_text(source.text), imported_by)
        if not document.body:
            self.skip(path, Cause.EMPTY, "it is empty")
            return None
        return document

    def _list(self, directory: Path) -> Listing:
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
            self.skip(directory, Cause.OUT_OF_BOUNDS, str(error))
        return Listing(tuple(sorted(names)), tuple(sorted(subdirectories)), is_virtualenv)

    def _boundary(self, path: Path) -> Path:
        """A home is not a project. What is below it gets its own repository, or else its own folder."""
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
            raise UnreadableError("it leads outside the project; to load it, add its folder to context.allowed_folders")
        if may_hold_credentials(Path(path.name), target, within=base):
            raise UnreadableError("it may hold credentials, so it is never loaded")

    def _label(self, path: Path) -> str:
        """A folder's name reaches the prompt too, and a stranger may have chosen it."""
        label = printable(os.path.relpath(path, self.cwd) if path.is_relative_to(self.root) else path)
        return label if self._scan_text(label).verdict is Verdict.CLEAN else "(name withheld)"
