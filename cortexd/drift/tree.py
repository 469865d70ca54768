"""The project as drift sees it. Paths are relative to its root and written with `/`; the root itself is ""."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol


class Tree:
    """Files and the folders that hold them, found by how their paths end."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = frozenset(files)
        folders = {""}
        for path in self.files:
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        self.folders = frozenset(folders)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def named(self, name: str) -> list[str]:
        return sorted(self._by_name.get(name, ()))

    def ending_with(self, tail: str) -> list[str]:
        namesakes = self._by_name.get(posixpath.basename(tail), ())
        return sorted(path for path in namesakes if path == tail or path.endswith(f"/{tail}"))

    def modules_ending_with(self, tail: str) -> list[str]:
        """The files that `tail` names once their extensions are dropped: `lib/db` is `src/lib/db.ts`."""
        folder, stem = posixpath.split(tail)
        return [path for name in self._by_stem.get(stem, ()) for path in self.ending_with(posixpath.join(folder, name))]

    @cached_property
    def extensions(self) -> frozenset[str]:
        return frozenset(map(extension, self._by_name))

    @cached_property
    def _by_name(self) -> Mapping[str, list[str]]:
        paths = defaultdict(list)
        for path in (*self.files, *self.folders):
            paths[path.rpartition("/")[2]].append(path)
        return paths

    @cached_property
    def _by_stem(self) -> Mapping[str, list[str]]:
        names = defaultdict(list)
        for name in self._by_name:
            if stem := name.rpartition(".")[0]:
                names[stem].append(name)
        return names


@dataclass(frozen=True, slots=True)
class Loss:
    """What git knows of a file or folder that is gone."""

    commit: str | None
    """None while the change is not committed."""
    moved_to: str | None


class Checkout(Protocol):
    """The disk and git, as far as drift sees them. Nothing here looks outside the project."""

    @property
    def tree(self) -> Tree:
        """What is there and not ignored."""

    @property
    def is_whole(self) -> bool:
        """False when the project was too large to list, so that a name absent from `tree` may yet exist."""

    @property
    def lost(self) -> Tree:
        """The files that recent history has deleted or moved."""

    def may_exist(self, path: str) -> bool:
        """True too behind a link, in a submodule and in a folder that cannot be read."""

    def excused(self, paths: Collection[str]) -> set[str]:
        """Those that git ignores, and those that may exist."""

    def read(self, path: str) -> str | None: ...
    def loss(self, path: str) -> Loss: ...

    def text_before_loss(self, file: str, path: str) -> str:
        """`file` as it was committed while the lost `path` still existed."""


def join(folder: str, written: str) -> str | None:
    """None when the path leaves the project."""
    path = posixpath.normpath(posixpath.join(folder, written))
    return None if path.partition("/")[0] in ("..", "") else "" if path == "." else path


def upwards(folder: str) -> list[str]:
    """`folder` and each one above it, ending with the root."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


def extension(path: str) -> str:
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem else ""
