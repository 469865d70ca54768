"""The paragraphs and list items of a Markdown text, each with its place, so that one can be changed alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LINE = r"(?:```.*\n(?:.*\n)*?[ \t]*```.*|\S.*)"
"""A fenced block counts as one line."""
_PARAGRAPH = re.compile(rf"^(?!#|<!--)(?:[-*+] +)?({_LINE}(?:\n(?![-*+] |#|\[)[ \t]*{_LINE})*)", re.MULTILINE)


class Paragraph(NamedTuple):
    text: str
    words: tuple[int, int]
    whole: tuple[int, int]
    """With its marker and its line end."""


def paragraphs(text: str, start: int, end: int) -> Iterator[Paragraph]:
    """An item includes the items below it. A line that starts with a link starts a paragraph, as in an index."""
    for found in _PARAGRAPH.finditer(text, start, end):
        words = found[1].rstrip()
        yield Paragraph(words, (found.start(1), found.start(1) + len(words)), (found.start(), found.end() + 1))
