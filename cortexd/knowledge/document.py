"""A source as text, whatever its format was: its title, and serving a long one a part at a time."""

import re
from dataclasses import dataclass
from enum import StrEnum

from cortexd.errors import BadInputError
from cortexd.text.front_matter import read_fields
from cortexd.text.markup import Markup, anchor, one_line
from cortexd.text.wording import shortened

_BACKTICKS = re.compile(r"`+")
_LONGEST_TITLE = 100
_LINE = re.compile(r"L(\d{1,9})(?:C(\d{1,9}))?")


class DocumentFormat(StrEnum):
    MARKDOWN = "markdown"
    TEXT = "text"
    CODE = "code"
    HTML = "html"
    EPUB = "epub"
    PDF = "pdf"
    SESSION = "session"


@dataclass(frozen=True, slots=True)
class Document:
    origin: str
    """A path, or `session:ID`."""
    form: DocumentFormat
    title: str
    text: str
    notices: tuple[str, ...] = ()
    """What was guessed, or could not be kept."""
    bookmarks: frozenset[str] = frozenset()
    """The heading lines inserted into a PDF's text. Its other lines that begin with `#` are not headings."""
    original: bytes = b""
    """The PDF or EPUB file itself, which holds more than its text."""


def title_of(markdown: str, fallback: str) -> str:
    fields, body = read_fields(markdown)
    return as_title((fields and fields.text("title")) or Markup(body[:4_000]).title() or fallback)


def first_line_or(text: str, fallback: str) -> str:
    """A plain text's title is its first line, when that is short and stands apart."""
    first, second, *_ = [*text.lstrip()[:1_000].split("\n"), ""]
    is_title = len(first) <= _LONGEST_TITLE and not second.strip() and first.rstrip()[-1:].isalnum()
    return first if is_title else fallback


def as_title(text: str) -> str:
    return shortened(one_line(text), _LONGEST_TITLE)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
    ended = code.removesuffix("\n")
    return f"{fence}{language}\n{ended}\n{fence}\n"


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    next: str | None
    """The anchor, to put after `#`, at which the rest begins."""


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
