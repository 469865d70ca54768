"""Hermes's memory files: undated entries, joined by a line that holds only `§`."""

import re
from collections.abc import Iterable
from enum import StrEnum

DELIMITER = "\n§\n"
_PADDED_DELIMITER = re.compile(r"\n(?!§\n)[ \t]*§[ \t]*\n")


class MemoryFile(StrEnum):
    MEMORY = "MEMORY.md"
    USER = "USER.md"
    ARCHIVE = "archive.md"
    """cortexd's own, which Hermes does not load."""


DEFAULT_LIMITS = {MemoryFile.MEMORY: 2_200, MemoryFile.USER: 1_375}
"""Characters, delimiters included. Hermes refuses an entry that would take a file past its limit."""
LOADED_FILES = tuple(DEFAULT_LIMITS)


def parse(text: str) -> list[str]:
    """The entries as Hermes loads them: trimmed, and each once. `text` has `\\n` line ends."""
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(DELIMITER)))))


def delimiter_notice(text: str) -> str | None:
    if _PADDED_DELIMITER.search(text):
        return "a § line has spaces around it, so Hermes reads its neighbours as one entry; remove them"
    return None


def render(entries: Iterable[str]) -> str:
    return DELIMITER.join(entries)
