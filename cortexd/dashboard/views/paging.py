"""Long lists, a page at a time."""

from collections.abc import Mapping

PAGE_SIZE = 100


def offset(query: Mapping[str, str]) -> int:
    text = query.get("from", "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def neighbours(start: int, has_more: bool) -> dict[str, int]:
    """Where the pages before and after this one start, by the words on their links."""
    return ({"Previous": max(start - PAGE_SIZE, 0)} if start else {}) | (
        {"Next": start + PAGE_SIZE} if has_more else {}
    )
