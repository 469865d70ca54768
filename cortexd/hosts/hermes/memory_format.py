"""Hermes's memory files: undated entries, joined by a line that holds only `§`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from cortexd.errors import BadInputError
from cortexd.hosts.formats import Room

DELIMITER = "\n§\n"
_PADDED_DELIMITER = re.compile(r"\n(?!§\n)[ \t]*§[ \t]*\n")


class MemoryFile(StrEnum):
    MEMORY = "MEMORY.md"
    USER = "USER.md"


DEFAULT_LIMITS = {MemoryFile.MEMORY: 2_200, MemoryFile.USER: 1_375}
"""Characters, delimiters included. Hermes refuses an entry that would take a file past its limit."""
LOADED_FILES = tuple(DEFAULT_LIMITS)


def parse(text: str) -> list[str]:
    """The entries as Hermes loads them: trimmed, and each once. `text` has `\\n` line ends."""
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(DELIMITER)))))


def _delimiter_notice(text: str) -> str | None:
    if _PADDED_DELIMITER.search(text):
        return "a § line has spaces around it, so Hermes reads its neighbours as one entry; remove them"
    return None


def render(entries: Iterable[str]) -> str:
    return DELIMITER.join(entries)


@dataclass(frozen=True, slots=True)
class HermesFormat:
    """Implements `MemoryFormat`."""

    def entries(self, file: str, text: str) -> list[str]:
        return parse(text)

    def edited(self, file: str, text: str, changes: Sequence[tuple[str | None, str | None]]) -> str:
        entries = parse(text)
        for old, new in changes:
            at = entries.index(old) if old and old in entries else len(entries)
            entries[at : at + 1] = [] if new is None or new in entries[:at] else [new]
        entries = list(dict.fromkeys(entries))
        if parse(render(entries)) != entries:
            raise BadInputError(f"a line that is only § would make two entries of one in {file}; remove that line")
        return render(entries)

    def room(self, file: str, text: str, limit: int) -> Room:
        size = len(render(parse(text)))
        return Room(size, limit, size / limit, _delimiter_notice(text))

    def pointers(self, entry: str) -> None:
        return None
