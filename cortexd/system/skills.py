"""Finding skills where Hermes finds them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from cortexd.errors import UnreadableError
from cortexd.system.disk import Disk

SKILL_FILE = "SKILL.md"
ARCHIVE = ".archive"
MAX_FOLDERS = 20_000

_SUPPORT_FOLDERS = frozenset({"references", "templates", "scripts", "assets"})
_NEVER_SEARCHED = frozenset(
    (
        *(ARCHIVE, ".hub", ".git", ".github", ".venv", "venv", "node_modules", "site-packages", "__pycache__"),
        *(".tox", ".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache"),
    )
)


def skill_folders(roots: Iterable[Path], disk: Disk | None = None) -> list[Path]:
    """The folders that hold a SKILL.md, root by root and in order of name. Links are followed, each target once."""
    seen: set[Path] = set()
    return [folder for root in roots for folder in _search(root, disk or Disk(), seen)]


def _search(root: Path, disk: Disk, seen: set[Path]) -> Iterator[Path]:
    waiting = [root]
    while waiting and len(seen) < MAX_FOLDERS:
        folder = waiting.pop()
        if (real := disk.resolve(folder)) in seen:
            continue
        seen.add(real)
        try:
            entries = dict(disk.entries(folder))
        except UnreadableError:
            continue
        if SKILL_FILE in entries:
            yield folder
        names = entries.keys() - _NEVER_SEARCHED - (_SUPPORT_FOLDERS if SKILL_FILE in entries else set())
        waiting += [
            folder / name for name in sorted(names, reverse=True) if entries[name] or disk.is_directory(folder / name)
        ]
