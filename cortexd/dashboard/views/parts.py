"""What several pages share: remarks for the person, and long lists a page at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

PAGE_SIZE = 100


class Tone(StrEnum):
    """Loudest first. Each is a class in the style sheet."""

    BAD = "bad"
    WARN = "warn"
    PLAIN = "plain"


@dataclass(frozen=True, slots=True)
class Remark:
    tone: Tone
    text: str
    line: int = 1


def offset(query: Mapping[str, str]) -> int:
    text = query.get("from", "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def neighbours(start: int, has_more: bool) -> dict[str, int]:
    """Where the pages before and after this one start, by the words on their links."""
    return ({"Previous": max(start - PAGE_SIZE, 0)} if start else {}) | (
        {"Next": start + PAGE_SIZE} if has_more else {}
    )
