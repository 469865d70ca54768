"""What several pages share: annotations and pagination."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

PAGE_SIZE = 100


class Tone(StrEnum):
    """Most severe first. Each is a class in the style sheet."""

    BAD = "bad"
    WARN = "warn"
    PLAIN = "plain"


@dataclass(frozen=True, slots=True)
class Annotation:
    tone: Tone
    text: str
    line: int = 1


def offset(query: Mapping[str, str]) -> int:
    text = query.get("from", "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def page_links(start: int, has_more: bool) -> dict[str, int]:
    """The offsets of the previous and next pages, by link text."""
    return ({"Previous": max(start - PAGE_SIZE, 0)} if start else {}) | (
        {"Next": start + PAGE_SIZE} if has_more else {}
    )
