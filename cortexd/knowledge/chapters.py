"""Splitting a document into chapters. Joined again, they equal the document exactly."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from cortexd.knowledge.document import Document, DocumentFormat, as_title
from cortexd.text.front_matter import first_line_of, split_front_matter
from cortexd.text.markup import Heading, Markup

LONGEST_CHAPTER = 40_000
_SHORTEST_CHAPTER = 300
"""A shorter section, such as a title page or a line of a table of contents, joins the next."""
_SHORTEST_PART = 15_000
"""The minimum for each part of a chapter that is too long for one file."""

_NUMBER = r"(?:\d+|[IVXLC]+|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve))\b"
_CHAPTER_WORD = r"(?i:chapter|appendix|chapitre|kapitel|cap[ií]tulo|capitolo|глава)"
_CHAPTER = re.compile(rf"{_CHAPTER_WORD}\s{_NUMBER}|第[\d一二三四五六七八九十百零〇]{{1,6}}[章回]")
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,3})\.?\s{1,3}[A-Z].*[^.,:;]$")  # 2.1 Setting up
_UNDERLINE = re.compile(r"([=*~^#-])\1{3,}$")
_LONGEST_HEADING = 90
_NUMBERED_LEVEL = 20
"""A lower rank than any style of underline."""


@dataclass(frozen=True, slots=True)
class Chapter:
    title: str
    text: str
    topics: tuple[str, ...] = ()
    """Its own main headings."""


def chapters(document: Document) -> list[Chapter]:
    return list(_Splitter(document).chapters())


def whole(document: Document) -> Chapter:
    return _Splitter(document).whole()


@dataclass(frozen=True, slots=True)
class _Span:
    title: str
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start


class _Splitter:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._all = _Span(document.title, 0, len(self._text))
        markup = Markup(self._text)
        line_starts = [0, *accumulate(len(line) + 1 for line in markup.lines)]
        self._block_starts = [line_starts[block.start] for block in markup.blocks]
        self._headings = _headings(document, markup)
        self._heading_starts = [line_starts[heading.line - 1] for heading in self._headings]

    def chapters(self) -> Iterator[Chapter]:
        for span in _merge_short(self._sections(self._all)):
            yield from map(self._chapter, self._split_to_fit(span))

    def whole(self) -> Chapter:
        return self._chapter(self._all)

    def _chapter(self, span: _Span) -> Chapter:
        topics = (section.title for section in self._sections(span) if section.title != span.title)
        return Chapter(span.title, self._text[span.start : span.end], tuple(dict.fromkeys(topics)))

    def _sections(self, span: _Span) -> list[_Span]:
        """Split at the highest-level headings in the span. A lone one near the top is its title."""
        first, last = bisect_left(self._heading_starts, span.start), bisect_left(self._heading_starts, span.end)
        inside = list(zip(self._heading_starts[first:last], self._headings[first:last], strict=True))
        while inside and inside[0][0] - span.start < _SHORTEST_CHAPTER and _stands_alone([one for _, one in inside]):
            del inside[0]
        level = min((heading.level for _, heading in inside), default=0)
        titles = {span.start: span.title} | {
            at: as_title(one.title) or span.title for at, one in inside if one.level == level
        }
        return [_Span(titles[start], start, end) for start, end in pairwise([*titles, span.end])]

    def _split_to_fit(self, span: _Span) -> Iterator[_Span]:
        if len(span) <= LONGEST_CHAPTER:
            yield span
        elif len(sections := self._sections(span)) == 1:
            yield from self._slice(span)
        else:
            for part in _pack([piece for section in sections for piece in self._split_to_fit(section)]):
                is_named = part.title.startswith(span.title) or _CHAPTER.match(part.title)
                yield part if is_named else _Span(f"{span.title}: {part.title}", part.start, part.end)

    def _slice(self, span: _Span) -> Iterator[_Span]:
        """Split a span that has no headings: between blocks, else lines, else words, else anywhere."""
        cuts = [span.start]
        while span.end - cuts[-1] > LONGEST_CHAPTER:
            earliest, latest = cuts[-1] + _SHORTEST_PART, cuts[-1] + LONGEST_CHAPTER
            block = self._block_starts[bisect_right(self._block_starts, latest) - 1] if self._block_starts else 0
            gaps = (self._text.rfind(gap, earliest, latest) + 1 for gap in "\n ")
            cuts.append(next(cut for cut in (block, *gaps, latest) if earliest <= cut <= latest))
        for number, (start, end) in enumerate(pairwise([*cuts, span.end]), 1):
            yield _Span(f"{span.title} ({number} of {len(cuts)})", start, end)


def _stands_alone(headings: list[Heading]) -> bool:
    return all(other.level > headings[0].level for other in headings[1:])


def _merge_short(spans: list[_Span]) -> list[_Span]:
    """A span too short to be a chapter becomes the start of the next."""
    kept = spans[:1]
    for span in spans[1:]:
        start = kept.pop().start if len(kept[-1]) < _SHORTEST_CHAPTER else span.start
        kept.append(_Span(span.title, start, span.end))
    return kept


def _pack(spans: list[_Span]) -> list[_Span]:
    """Join a short part to the next if they fit in one file. Only a very short one joins a new chapter."""
    packed = spans[:1]
    for span in spans[1:]:
        last = packed[-1]
        shortest = _SHORTEST_CHAPTER if _CHAPTER.match(span.title) else _SHORTEST_PART
        if len(last) < shortest and len(last) + len(span) <= LONGEST_CHAPTER:
            packed[-1] = _Span(last.title, last.start, span.end)
        else:
            packed.append(span)
    return packed


def _headings(document: Document, markup: Markup) -> list[Heading]:
    if document.bookmarks:
        marked = (
            (number, line.partition(" ")) for number, line in enumerate(markup.lines, 1) if line in document.bookmarks
        )
        return [Heading(len(marks), title, number) for number, (marks, _, title) in marked]
    if (
        document.form in (DocumentFormat.TEXT, DocumentFormat.PDF)
        and len(found := list(_plain_headings(markup.lines))) > 1
    ):
        return found
    # The last line of front matter would read as a heading's underline.
    start = first_line_of(split_front_matter(document.text)[1], document.text)
    return (
        []
        if document.form is DocumentFormat.PDF
        else [heading for heading in markup.headings() if heading.line >= start]
    )


def _plain_headings(lines: list[str]) -> Iterator[Heading]:
    """`Chapter 3`, an underlined line, or a numbered line that stands by itself, in that order of rank."""
    underlines: dict[str, int] = {}
    padded = ["", *(line.rstrip() for line in lines), ""]
    for number, (above, line, below) in enumerate(zip(padded, padded[1:], padded[2:], strict=False), 1):
        title = line.strip()
        if not 0 < len(title) <= _LONGEST_HEADING or _UNDERLINE.match(title) or (above and not _UNDERLINE.match(above)):
            continue
        if _CHAPTER.match(title) and not title.endswith(","):
            yield Heading(1, title, number - bool(above))
        elif _UNDERLINE.match(below) and len(below) >= len(title) - 1:
            yield Heading(underlines.setdefault(below[0] + above[:1], len(underlines) + 2), title, number - bool(above))
        elif not below and (numbered := _NUMBERED.match(line)):
            yield Heading(_NUMBERED_LEVEL + numbered[1].count("."), title, number)
