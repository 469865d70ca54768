"""What several pages share: annotations, places and pagination."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from cortexd.text.front_matter import first_line_of, split_front_matter
from cortexd.text.markup import Markup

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


def number_in(query: Mapping[str, str], name: str) -> int:
    """0 if it is missing, or is no number."""
    text = query.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def line_in(text: str, query: Mapping[str, str]) -> int:
    """The line that a link from `link_to_place` names, or 0."""
    if not (heading := query.get("heading", "")):
        return number_in(query, "line")
    body = split_front_matter(text)[1]
    return Markup(body, first_line_of(body, text)).line_of(heading)


def page_links(start: int, has_more: bool) -> dict[str, int]:
    """The offsets of the previous and next pages, by link text."""
    return ({"Previous": max(start - PAGE_SIZE, 0)} if start else {}) | (
        {"Next": start + PAGE_SIZE} if has_more else {}
    )
