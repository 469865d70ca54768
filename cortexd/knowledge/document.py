"""A source once it has been read, whatever its format was."""

import re
from dataclasses import dataclass
from enum import StrEnum

from cortexd.text.fields import read_fields
from cortexd.text.markup import Markup, one_line
from cortexd.text.wording import shortened

_BACKTICKS = re.compile(r"`+")
_LONGEST_TITLE = 100


class Form(StrEnum):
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
    form: Form
    title: str
    text: str
    notices: tuple[str, ...] = ()
    """What was guessed, or could not be kept."""
    bookmarks: frozenset[str] = frozenset()
    """The heading lines that were put into a PDF's text. Its other lines that begin with `#` are not headings."""
    original: bytes = b""
    """A PDF or an EPUB itself, which holds more than its text."""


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
