"""A project as a source of answers: its files and its packages. `FileAccess` decides which of them may be read."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.core.folders import FileTree, is_home_or_above, names_in, project_root, tree
from cortexd.errors import UnreadableError
from cortexd.hosts.file_access import FileAccess, refuse_credentials
from cortexd.resolve.service.omissions import Omissions
from cortexd.text.manifests import LOCK_FILES, MANIFEST_FILES, NODE_LOCK_FILES, Field, FieldKind, manifest_fields
from cortexd.text.paths import path_text

_MAX_BYTES = 2**20
_PACKAGE_VERSION = re.compile(r'"version"\s*:\s*"([\w.+-]{1,40})"')
_PACKAGE_NAME = re.compile(r"(?:@[\w-]+/)?\w[\w.-]{0,80}")

_parsed = lru_cache(maxsize=16)(manifest_fields)


@dataclass(frozen=True)
class ProjectFolder:
    """A folder to read from. No credentials file is read, and no link is followed out of it."""

    root: Path
    forbidden: tuple[Path, ...] = ()
    is_named: bool = False
    """The question names it, and it is not the one in hand."""

    @classmethod
    def around(cls, cwd: Path, forbidden: tuple[Path, ...]) -> "ProjectFolder | None":
        """The repository around `cwd`, or else `cwd`. A home or the root is nobody's project."""
        root = project_root(Path(os.path.realpath(cwd)))
        return None if is_home_or_above(root) else cls(root, forbidden)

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

    def manifest_fields(self, cwd: Path | None, omissions: Omissions) -> list[tuple[str, Field]]:
        """Each with its file. In a monorepo, what the folders around `cwd` define takes the place of the root's."""
        real = Path(os.path.realpath(cwd or self.root))
        folders = [folder for folder in (real, *real.parents) if folder.is_relative_to(self.root)] or [self.root]
        locks = [folder / name for folder in folders for name in LOCK_FILES if os.path.lexists(folder / name)]
        package_manager = next((NODE_LOCK_FILES[one.name] for one in locks if one.name in NODE_LOCK_FILES), "npm")
        found: list[tuple[str, Field]] = []
        for folder in folders:
            defined = {(field.kind, field.name) for _, field in found}
            # Listed, since a file system that ignores case would find `Makefile` and `makefile` both.
            for name in sorted({*MANIFEST_FILES} & {*names_in(folder)}):
                text = omissions.read(folder / name, where := self.label(folder / name), self.read)
                try:
                    fields = _parsed(name, text, package_manager) if text else ()
                except ValueError as error:
                    omissions.add(f"{where} was not read ({error})")
                    continue
                found += [(where, field) for field in fields if (field.kind, field.name) not in defined]
        stated = {(field.kind, field.name) for _, field in found}
        for lock in locks:
            if (FieldKind.PACKAGE_MANAGER, program := LOCK_FILES[lock.name]) not in stated:
                said = f"this is the lock file of {program}"
                found.append((self.label(lock), Field(FieldKind.PACKAGE_MANAGER, program, said, 1)))
        return [
            one
            for one in found
            if one[1].kind is not FieldKind.CONVENTION or (FieldKind.TASK, one[1].name) not in stated
        ]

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
