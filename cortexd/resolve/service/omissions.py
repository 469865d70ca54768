"""What the searches of one request left out, so that the reply can say so."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from cortexd.core.listing import FileTree
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.reach import OutOfReachError
from cortexd.text.paths import path_text
from cortexd.text.wording import first_few

_Thing = TypeVar("_Thing")

_MAX_SAID = 4


class Omissions:
    def __init__(self) -> None:
        self._reasons: list[str] = []

    def add(self, reason: str) -> None:
        if reason not in self._reasons:
            self._reasons.append(reason)

    def first(self, most: int, things: Sequence[_Thing], called: str) -> Sequence[_Thing]:
        if len(things) > most:
            self.add(f"only {most:,} {called} were read")
        return things[:most]

    def head(self, most: int, text: str, where: str) -> str:
        return text[: len(self.first(most, text, f"characters of {where}"))]

    def read(self, path: Path, where: str, read: Callable[[Path], str]) -> str:
        """Empty when it cannot be read. A file that is not the caller's to read is not even named."""
        try:
            return read(path)
        except (OutOfReachError, MissingError):
            return ""
        except UnreadableError as reason:
            self.add(f"{where} was not read ({reason})")
            return ""

    def paths_in(self, tree: FileTree) -> list[str]:
        if tree.unfinished:
            self.add(f"not every name was read in {path_text(first_few(tree.unfinished, 3))}")
        return tree.paths

    @property
    def remark(self) -> str:
        said = first_few(self._reasons, _MAX_SAID, separator="; ")
        return said and f"The search was cut short: {said}."
