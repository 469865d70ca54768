"""What the searches for one request left out."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from cortexd.core.folders import FileTree
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.file_access import AccessDeniedError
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

    def extend(self, reasons: Iterable[str]) -> None:
        for reason in reasons:
            self.add(reason)

    def first(self, most: int, things: Sequence[_Thing], called: str) -> Sequence[_Thing]:
        if len(things) > most:
            self.add(f"only {most:,} {called} were read")
        return things[:most]

    def read(self, path: Path, where: str, read: Callable[[Path], str]) -> str:
        """Empty when it cannot be read. A file that is not the caller's to read is not even named."""
        try:
            return read(path)
        except (AccessDeniedError, MissingError):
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
