"""A project as a source of answers: its files and its packages. `FileAccess` decides which of them may be read."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.core.folders import FileTree, is_home_or_above, names_in, repository_top, tree
from cortexd.errors import UnreadableError
from cortexd.hosts.file_access import FileAccess, refuse_credentials
from cortexd.text.paths import path_text

_MAX_BYTES = 512 * 1024
_PACKAGE_VERSION = re.compile(r'"version"\s*:\s*"([\w.+-]{1,40})"')
_PACKAGE_NAME = re.compile(r"(?:@[\w-]+/)?\w[\w.-]{0,80}")


@dataclass(frozen=True)
class ProjectFolder:
    """A folder to read from. No credentials file is read, and no link is followed out of it."""

    root: Path
    forbidden: tuple[Path, ...] = ()

    @classmethod
    def around(cls, cwd: Path, forbidden: tuple[Path, ...]) -> "ProjectFolder | None":
        """The repository around `cwd`, or else `cwd`. A home or the root is nobody's project."""
        real = Path(os.path.realpath(cwd))
        top = repository_top(real) or real
        return next((cls(root, forbidden) for root in (top, real) if not is_home_or_above(root)), None)

    @cached_property
    def tree(self) -> FileTree:
        return tree(self.root)

    def admit(self, path: Path) -> Path:
        return FileAccess(self.root, self.forbidden).admit(path)

    def holds(self, path: Path) -> bool:
        with suppress(UnreadableError):
            return bool(self.admit(path))
        return False

    def read(self, path: Path) -> str:
        return read_text(self.admit(path), _MAX_BYTES).text

    def label(self, path: Path) -> str:
        label = path.relative_to(self.root) if path.is_relative_to(self.root) and path != self.root else path
        return path_text(label)

    def package_version(self, name: str) -> str | None:
        """Of a Node or Python package in the project's own environment. Nothing is imported or run."""
        if not _PACKAGE_NAME.fullmatch(name):
            return None
        with suppress(UnreadableError):
            manifest = self.read(self.root / "node_modules" / name.lower() / "package.json")
            if version := _PACKAGE_VERSION.search(manifest):
                return version[1]
        installed = re.compile(rf"{re.sub(r'[-_.]+', '[-_.]', name)}-(\d[\w.+]*)\.dist-info/?", re.IGNORECASE)
        for environment in (".venv", "venv"):
            for packages in filter(self.holds, self.root.glob(f"{environment}/lib/*/site-packages")):
                for entry in names_in(packages):
                    if found := installed.fullmatch(entry):
                        return found[1]
        return None


def read_unless_secret(path: Path) -> str:
    refuse_credentials(path)
    return read_text(path, _MAX_BYTES).text
