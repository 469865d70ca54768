"""The files that an answer may be drawn from, with bounds on how many, how large and how far away."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from cortexd.errors import UnreadableError
from cortexd.system.commands import is_inside
from cortexd.system.files import read_text
from cortexd.system.reach import Reach
from cortexd.text.secrets import is_credentials_file

MAX_BYTES = 512 * 1024
_MOST_ENTRIES = 5_000
_MOST_IN_A_FOLDER = 500
_DEEPEST = 4
_MOST_LISTED = 30
_MOST_LISTED_BELOW = 6
_NOT_THE_PROJECTS_OWN = frozenset({"node_modules", "__pycache__", "venv", "vendor", "target", "dist", "build"})
_PACKAGE_VERSION = re.compile(r'"version"\s*:\s*"([\w.+-]{1,40})"')
_PACKAGE_NAME = re.compile(r"(?:@[\w-]+/)?\w[\w.-]{0,80}")


def files_below(folder: Path) -> Iterator[Path]:
    """Nearest first. Hidden folders, dependencies and links to folders are not entered."""
    waiting, seen = deque([(folder, 0)]), 0
    while waiting and seen < _MOST_ENTRIES:
        directory, depth = waiting.popleft()
        for name, is_folder in _entries(directory):
            seen += 1
            if not is_folder:
                yield directory / name
            elif depth < _DEEPEST and _is_own(name):
                waiting.append((directory / name, depth + 1))


@dataclass(frozen=True)
class Library:
    """A folder to read from. No credentials file is read, and no link is followed out of it."""

    root: Path
    forbidden: tuple[Path, ...] = ()

    @classmethod
    def of_project(cls, cwd: Path, forbidden: tuple[Path, ...]) -> "Library | None":
        """The repository around `cwd`, or else `cwd`. A home or the root is nobody's project."""
        real = Path(os.path.realpath(cwd))
        top = next((folder for folder in (real, *real.parents) if os.path.lexists(folder / ".git")), real)
        return next((cls(root, forbidden) for root in (top, real) if is_inside(root, root)), None)

    @cached_property
    def files(self) -> list[Path]:
        return list(files_below(self.root))

    def admit(self, path: Path) -> Path:
        return Reach(self.root, self.forbidden).admit(path)

    def holds(self, path: Path) -> bool:
        with suppress(UnreadableError):
            return bool(self.admit(path))
        return False

    def read(self, path: Path) -> str:
        return read_unless_secret(self.admit(path))

    def label(self, path: Path) -> str:
        label = path.relative_to(self.root) if path.is_relative_to(self.root) and path != self.root else path
        return os.fsencode(label).decode(errors="replace")

    def package_version(self, name: str) -> str | None:
        """Of a Node or Python package in the project's own environment. Nothing is imported or run."""
        if not _PACKAGE_NAME.fullmatch(name):
            return None
        with suppress(UnreadableError):
            if version := _PACKAGE_VERSION.search(
                self.read(self.root / "node_modules" / name.lower() / "package.json")
            ):
                return version[1]
        installed = re.compile(rf"{re.sub(r'[-_.]+', '[-_.]', name)}-(\d[\w.+]*)\.dist-info", re.IGNORECASE)
        for environment in (".venv", "venv"):
            for packages in filter(self.holds, self.root.glob(f"{environment}/lib/*/site-packages")):
                if found := next(
                    filter(None, (installed.fullmatch(entry) for entry, _ in _entries(packages, 5_000))), None
                ):
                    return found[1]
        return None


def read_unless_secret(path: Path) -> str:
    refuse_secret(path)
    return read_text(path, MAX_BYTES).text


def refuse_secret(path: Path) -> None:
    """A repository's own config often holds a token, and a process's environment nearly always does."""
    for spelling in (path, Path(os.path.realpath(path))):
        if is_credentials_file(spelling) or ".git" in spelling.parts or spelling.is_relative_to("/proc"):
            raise UnreadableError("it may hold credentials, so it is never read")


def listing(folder: Path) -> str:
    """The folders, each with its first few entries, and then the files."""
    entries = [(name, is_folder) for name, is_folder in _entries(folder) if not is_folder or _is_own(name)]
    folders = [name for name, is_folder in entries if is_folder]
    files = sorted((name for name, is_folder in entries if not is_folder), key=lambda name: name.startswith("."))
    lines = [_shortened(files, _MOST_LISTED // 2)]
    if len(folders) > _MOST_LISTED_BELOW:
        lines.insert(0, _shortened([f"{name}/" for name in folders], _MOST_LISTED))
    else:
        for name in reversed(folders):
            below = [
                f"{entry}/" if is_folder else entry for entry, is_folder in _entries(folder / name) if _is_own(entry)
            ]
            lines.insert(0, f"{name}/ ({_shortened(below, 3) or 'empty'})")
    return os.fsencode("\n".join(lines)).decode(errors="replace")


def _shortened(names: list[str], most: int) -> str:
    return ", ".join([*names[:most], *(["…"] if names[most:] else [])])


def _is_own(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_THE_PROJECTS_OWN


def _entries(folder: Path, most: int = _MOST_IN_A_FOLDER) -> list[tuple[str, bool]]:
    try:
        with os.scandir(folder) as found:
            return sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in islice(found, most))
    except OSError:
        return []
