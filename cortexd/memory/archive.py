"""`memories/archive.md`: what does not fit in memory, as plain Markdown that a person may edit.

Each entry stands word for word under a heading, and ends at a line that holds only `§`, as in Hermes's own files. What
is written there without such a heading is read one paragraph or list item at a time. A change touches only its entry.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import pairwise

from cortexd.hosts.hermes.memory_format import DELIMITER
from cortexd.memory.claims import Span
from cortexd.text.paragraphs import paragraphs

_TITLE = "# Memory archive"
USUAL_ORIGIN = "MEMORY.md"
"""Of what a person has written there."""
_HEADING = re.compile(r"^## (\d{4}-\d\d-\d\d), from ([^/:\0\n]+?\.md)\b.*\n", re.MULTILINE)
_LIKE_A_HEADING = re.compile(r"^(?=\\*## \d{4}-\d\d-\d\d, from )", re.MULTILINE)
_ESCAPE = re.compile(r"^\\(?=\\*## \d{4}-\d\d-\d\d, from )", re.MULTILINE)
_SEPARATOR = re.compile(r"^§(?:\n|\Z)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Archived:
    text: str
    origin: str
    """Only a chat that loads this file may see it."""
    words: Span
    whole: Span
    """With its heading and its separator."""
    at: datetime | None = None


@lru_cache(maxsize=4)
def parse(archive: str) -> tuple[Archived, ...]:
    """Oldest first."""
    cuts = sorted({0, *(found.end() for found in _SEPARATOR.finditer(archive)), len(archive)})
    return tuple(entry for start, end in pairwise(cuts) for entry in _entries(archive, start, end))


def with_entry(archive: str, text: str, origin: str, reason: str, day: date) -> str:
    if any(entry.text == text for entry in parse(archive)):
        return archive
    before = archive.rstrip() or _TITLE
    separator = "" if before == _TITLE or before.endswith("\n§") else DELIMITER.rstrip("\n")
    return f"{before}{separator}\n\n## {day}, from {origin}: {reason}\n\n{_escaped(text)}{DELIMITER}"


def with_text_replaced(archive: str, old: str, new: str | None) -> str:
    """None removes the entry."""
    for entry in reversed(parse(archive)):
        if entry.text == old:
            start, end = entry.whole if new is None else entry.words
            archive = archive[:start] + _escaped(new or "") + archive[end:]
    return archive


def _escaped(text: str) -> str:
    """A line of an entry must not pass for a heading, which says who may see what follows."""
    return _LIKE_A_HEADING.sub(r"\\", text)


def _entries(archive: str, start: int, end: int) -> Iterator[Archived]:
    separator = _SEPARATOR.search(archive, start, end)
    last = separator.start() if separator else end
    headings = list(_HEADING.finditer(archive, start, last))
    for found in paragraphs(archive, start, headings[0].start() if headings else last):
        yield Archived(found.text, USUAL_ORIGIN, found.words, found.whole)
    # A second heading starts an entry too, so that a separator which was deleted mixes no two memories.
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        body = archive[heading.end() : following.start() if following else last]
        if text := body.strip():
            first = heading.end() + body.index(text)
            whole = (
                max(heading.start() - archive.endswith("\n\n", 0, heading.start()), start),
                following.start() if following else end,
            )
            yield Archived(_ESCAPE.sub("", text), heading[2], (first, first + len(text)), whole, _day(heading[1]))


def _day(written: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(written).replace(tzinfo=UTC)
    return None
