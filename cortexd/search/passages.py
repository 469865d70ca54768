"""Cutting a document into passages that can be read by themselves."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct

from cortexd.text.markdown import BlockKind, blocks
from cortexd.text.sentences import sentences

LONGEST = 800
_SHORTEST_SECTION = 300
"""A shorter one shares its passage with the next."""
_LONGEST_HEADING = 120
_NEXT_SECTION = re.compile(r"\n\n#{1,6} ")


class Passage(Struct, frozen=True):
    text: str
    """A slice of the document."""
    line: int = 1
    headings: tuple[str, ...] = ()
    """Those above its start, the outermost first."""
    title: str = ""
    """The names of the document."""


class _Unit(NamedTuple):
    """A block, or a part of one that is too long."""

    start: int
    end: int
    line: int
    level: int
    """Of a heading, and otherwise 0."""


def split(text: str, title: str = "", start: int = 0) -> list[Passage]:
    """Whole blocks from offset `start` on. A heading or a lead-in stays with what follows it, where both fit."""
    found: list[Passage] = []
    headings: dict[int, str] = {}
    run: list[_Unit] = []

    def close(units: list[_Unit]) -> None:
        nonlocal headings
        above = tuple(heading for level, heading in headings.items() if level < (units[0].level or 7))
        found.append(Passage(text[units[0].start : units[-1].end], units[0].line, above, title))
        for unit in units:
            if unit.level:
                heading = text[unit.start : unit.end].partition("\n")[0].strip("# ")[:_LONGEST_HEADING]
                headings = {level: one for level, one in headings.items() if level < unit.level} | {unit.level: heading}

    for unit in _units(text, start):
        is_new_section = bool(run and unit.level) and unit.start - run[0].start > _SHORTEST_SECTION
        if run and (is_new_section or unit.end - run[0].start > LONGEST):
            cut = len(run)
            while cut > 1 and _introduces(run[cut - 1], text) and unit.end - run[cut - 1].start <= LONGEST:
                cut -= 1
            close(run[:cut])
            run = run[cut:]
        run.append(unit)
    if run:
        close(run)
    return found


def with_sequel(passage: Passage, text: str) -> str:
    """Its text, with as many of the next lines of its section as still fit. `text` is its document."""
    start = text.find(passage.text)
    end, limit = start + len(passage.text), start + LONGEST
    sequel = text[end:] if len(text) <= limit else text[end:limit].rpartition("\n")[0]
    return passage.text + _NEXT_SECTION.split(sequel, maxsplit=1)[0]


def _introduces(unit: _Unit, text: str) -> bool:
    return bool(unit.level) or text[unit.start : unit.end].rstrip("* ").endswith((":", "："))


def _units(text: str, start: int) -> Iterator[_Unit]:
    lines, first = text[start:].split("\n"), text.count("\n", 0, start) + 1
    offsets = list(accumulate((len(line) + 1 for line in lines), initial=start))
    for block in blocks(text[start:]):
        begin, end, opening = offsets[block.start], offsets[block.end] - 1, lines[block.start].lstrip()
        if end - begin <= LONGEST:
            level = len(opening) - len(opening.lstrip("#")) or 2
            yield _Unit(begin, end, first + block.start, level if block.kind is BlockKind.HEADING else 0)
            continue
        for number in range(block.start, block.end):
            for piece_start, piece_end in _pieces(lines[number]):
                yield _Unit(offsets[number] + piece_start, offsets[number] + piece_end, first + number, 0)


def _pieces(line: str) -> Iterator[tuple[int, int]]:
    if len(line) > LONGEST:
        for sentence in sentences(line):
            yield from ((at, min(at + LONGEST, sentence.end)) for at in range(sentence.start, sentence.end, LONGEST))
    elif line.strip():
        yield 0, len(line)
