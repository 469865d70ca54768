"""Serving a long text a part at a time: `name#Heading` begins at that heading, and `name#L120` at that line."""

import re
from dataclasses import dataclass

from cortexd.errors import BadInputError
from cortexd.text.markup import Markup, anchor

_LINE = re.compile(r"L(\d{1,9})(?:C(\d{1,9}))?")


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    next: str | None
    """What to put after `#` for the rest."""


def part_of(text: str, place: str, limit: int | None) -> Part:
    start, end = _span(text, place)
    if limit is None or end - start <= limit:
        return Part(text[start:end], None)
    cut = text.rfind("\n", start + limit // 2, start + limit) + 1 or start + limit
    line, column = text.count("\n", 0, cut) + 1, cut - text.rfind("\n", 0, cut)
    return Part(text[start:cut], f"L{line}" if column == 1 else f"L{line}C{column}")


def _span(text: str, place: str) -> tuple[int, int]:
    if not place:
        return 0, len(text)
    if found := _LINE.fullmatch(place):
        return _offset(text, int(found[1])) + max(int(found[2] or 1) - 1, 0), len(text)
    headings = Markup(text).headings()
    first = next((heading for heading in headings if anchor(heading.title) == anchor(place)), None)
    if first is None:
        raise BadInputError(f'there is no heading "{place[:100]}"; leave out the part from "#" on')
    after = next((one for one in headings if one.line > first.line and one.level <= first.level), None)
    return _offset(text, first.line), _offset(text, after.line) if after else len(text)


def _offset(text: str, line: int) -> int:
    return sum(len(one) + 1 for one in text.split("\n")[: max(line - 1, 0)])
