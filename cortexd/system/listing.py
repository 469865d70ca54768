"""What a folder holds, within bounds on how many names and how deep. Nothing here opens a file."""

import os
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from cortexd.text.folders import DEPENDENCY_FOLDERS
from cortexd.text.paths import path_text

_MAX_ENTRIES = 5_000
_MAX_IN_A_SUBFOLDER = 500
_MAX_SORTED = 50_000
_DEEPEST = 4
_MAX_LISTED = 30
_MAX_LISTED_BELOW = 6
_NOT_THE_PROJECTS_OWN = DEPENDENCY_FOLDERS | {"vendor", "target", "dist", "build"}


def files_below(folder: Path) -> Iterator[Path]:
    """Nearest first. Hidden folders, dependencies and links to folders are not entered."""
    waiting, seen = deque([(folder, 0)]), 0
    while waiting and seen < _MAX_ENTRIES:
        directory, depth = waiting.popleft()
        for name, is_folder in entries_of(directory)[: _MAX_IN_A_SUBFOLDER if depth else _MAX_ENTRIES]:
            seen += 1
            if not is_folder:
                yield directory / name
            elif depth < _DEEPEST and _is_own(name):
                waiting.append((directory / name, depth + 1))


def listing(folder: Path) -> str:
    """The folders, each with its first few entries, and then the files."""
    entries = [(name, is_folder) for name, is_folder in entries_of(folder) if not is_folder or _is_own(name)]
    folders = [name for name, is_folder in entries if is_folder]
    files = sorted((name for name, is_folder in entries if not is_folder), key=lambda name: name.startswith("."))
    lines = [_shortened(files, _MAX_LISTED // 2)]
    if len(folders) > _MAX_LISTED_BELOW:
        lines.insert(0, _shortened([f"{name}/" for name in folders], _MAX_LISTED))
    else:
        for name in reversed(folders):
            below = [
                f"{entry}/" if is_folder else entry for entry, is_folder in entries_of(folder / name) if _is_own(entry)
            ]
            lines.insert(0, f"{name}/ ({_shortened(below, 3) or 'empty'})")
    return path_text("\n".join(lines))


def entries_of(folder: Path) -> list[tuple[str, bool]]:
    """Each name, and whether it is a folder. One that cannot be read is empty."""
    try:
        with os.scandir(folder) as found:
            return sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in islice(found, _MAX_SORTED))
    except OSError:
        return []


def _shortened(names: list[str], most: int) -> str:
    return ", ".join([*names[:most], *(["…"] if names[most:] else [])])


def _is_own(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_THE_PROJECTS_OWN
