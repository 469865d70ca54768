"""Finding a project's root and listing folders. No file is opened, and an incomplete listing is marked as such."""

import os
from collections import deque
from itertools import islice
from pathlib import Path

from msgspec import Struct

from cortexd.errors import UnreadableError
from cortexd.text.paths import DEPENDENCY_FOLDERS, path_text
from cortexd.text.wording import first_few

MAX_NAMES = 20_000
_MAX_SHOWN = 30
_MAX_PREVIEWS = 6
_GENERATED = DEPENDENCY_FOLDERS | {"vendor", "target", "dist", "build"}


def is_home_or_above(folder: Path) -> bool:
    """Such a folder is never a project, though a gateway often runs in one."""
    return Path(os.path.realpath(Path.home())).is_relative_to(os.path.realpath(folder))


def repository_top(path: Path) -> Path | None:
    """The nearest folder with a `.git`, from `path` upwards."""
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def project_root(folder: Path) -> Path:
    """The top of the repository around `folder`, or else `folder`. A repository of dotfiles does not count."""
    top = repository_top(folder)
    return top if top and not is_home_or_above(top) else folder


class FileTree(Struct, frozen=True):
    """Paths are relative, and those of folders end in a slash."""

    paths: list[str]
    """In breadth-first order."""
    unfinished: list[str]
    """The folders that were not listed completely."""


def tree(root: Path) -> FileTree:
    """List a tree, without entering hidden, dependency or build folders, or links to folders."""
    paths, unfinished, waiting = list[str](), list[str](), deque([""])
    # A folder may use half of the remaining limit, so that one full of data does not crowd out the rest.
    while waiting and (room := (MAX_NAMES - len(paths)) // 2):
        folder = waiting.popleft()
        try:
            names = names_in(root / folder, room)
        except UnreadableError:
            unfinished.append(folder or "./")
            continue
        if len(names) == room:
            unfinished.append(folder or "./")
        paths += [folder + name for name in names]
        waiting += [folder + name for name in names if is_own_folder(name)]
    return FileTree(paths, [*unfinished, *waiting])


def layout(folder: Path) -> str:
    """A summary of the top level: source folders, each with a few names if there are few folders, and then the rest."""
    names = [name for name in names_in(folder) if name != ".git/"]
    folders = [*filter(is_own_folder, names)]
    rest = sorted((name for name in names if not is_own_folder(name)), key=_is_own, reverse=True)
    if len(folders) > _MAX_PREVIEWS:
        lines = [first_few(folders, _MAX_SHOWN)]
    else:
        lines = [f"{name} ({_preview(folder / name)})" for name in folders]
    return path_text("\n".join([*lines, first_few(rest, _MAX_SHOWN // 2)]))


def names_in(folder: Path, most: int = MAX_NAMES) -> list[str]:
    """The sorted names in a folder. A subfolder's name ends in a slash."""
    try:
        with os.scandir(folder) as entries:
            return sorted(map(_name, islice(entries, most)))
    except OSError as error:
        raise UnreadableError(f"it cannot be listed ({error.strerror})") from error


def _name(entry: os.DirEntry[str]) -> str:
    return f"{entry.name}/" if entry.is_dir(follow_symlinks=False) else entry.name


def _preview(folder: Path) -> str:
    try:
        names = names_in(folder)
    except UnreadableError as reason:
        return str(reason)
    return first_few([name for name in names if _is_own(name)] or names, 3) or "empty"


def is_own_folder(name: str) -> bool:
    """Whether a name from `names_in` is a folder that is neither hidden nor generated."""
    return name.endswith("/") and _is_own(name)


def _is_own(name: str) -> bool:
    """GitHub looks for SECURITY.md and CONTRIBUTING.md in `.github`."""
    return name == ".github/" or not (name.startswith(".") or name.removesuffix("/") in _GENERATED)
