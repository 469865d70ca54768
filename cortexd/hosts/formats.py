"""What the pure rules know of an agent: how it loads its instructions, and how its memory is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

ARCHIVE = "archive.md"
"""cortexd's own file in a memory folder, which no agent loads."""


@dataclass(frozen=True, slots=True)
class Loading:
    """The instruction files that an agent reads by itself."""

    title: str
    own: tuple[Path, ...]
    """The user's, for every project."""
    names: tuple[str, ...]
    """In each folder down to the working directory."""
    other_names: tuple[str, ...] = ()
    """These load if no folder has one of `names`."""
    one_for_each_folder: bool = False
    above_the_project: bool = False
    own_rules: Path | None = None
    """The user's folder of rules. If it is set, each folder's `.claude/rules` loads too."""
    import_depth: int = 0
    excluded: tuple[str, ...] = ()
    """Globs."""
    max_bytes: int | None = None
    """Of the project's files together."""
    loads_subfolders: bool = True
    """A subfolder's files load when a tool goes there."""


class Room(NamedTuple):
    chars: int
    limit: int
    share: float
    """Of whichever limit is nearest."""
    notice: str | None = None


class MemoryFormat(Protocol):
    """Texts have `\\n` line ends."""

    def entries(self, file: str, text: str) -> list[str]:
        """In order, without repeats."""

    def edited(self, file: str, text: str, changes: Sequence[tuple[str | None, str | None]]) -> str | None:
        """The new text, or None to delete the file. A change is `(old, new)`; with a None it adds or removes."""

    def room(self, file: str, text: str, limit: int) -> Room: ...

    def pointers(self, entry: str) -> list[str] | None:
        """The files that an entry of the first file leads the agent to. None if this memory has no index."""
