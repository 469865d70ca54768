"""Cutting the middle out of a text that is too long."""

from dataclasses import dataclass
from itertools import accumulate, islice

from cortexd.text.markdown import Block, BlockKind, blocks

_HEAD_SHARE = 0.75
_HEADINGS_NAMED = 5
_HEADING_CHARS = 40
_NOTICE_CHARS = 100  # With the fences that may stand around it.


@dataclass(frozen=True, slots=True)
class Cut:
    first_line: int
    notice: str


def truncate(text: str, limit: int, original: str) -> tuple[str, Cut | None]:
    """`text` in at most `limit` characters and, if it was cut, what was left out.

    `original` is the file before redaction, whose line numbers the notice uses.
    """
    if len(text) <= limit:
        return text, None
    lines = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    parsed = blocks(text)
    heading_room = min(_HEADINGS_NAMED * (_HEADING_CHARS + 4) + 12, limit // 10)
    room = limit - _NOTICE_CHARS - heading_room
    starts = [offsets[block.start] for block in parsed]
    code = [(offsets[block.start], offsets[block.end]) for block in parsed if block.kind is BlockKind.CODE]

    head_end = _cut_near(text, starts, int(room * _HEAD_SHARE), slack=-room // 3)
    tail_room = room - head_end
    tail_start = _cut_near(text, starts, len(text) - tail_room, slack=tail_room - 1)
    # The head takes what the tail's blocks left unused.
    head_end = max([head_end, *(start for start in starts if start <= room - (len(text) - tail_start))])
    closing, opening = _fence_around(text, code, head_end), _fence_around(text, code, tail_start)

    first, last = text.count("\n", 0, head_end), text.count("\n", 0, len(text[:tail_start].rstrip()))
    original_lines = original.split("\n")
    first_line = _line_number(lines, first, original_lines)
    omitted = f"lines {first_line}-{_line_number(lines, last, original_lines)}"
    headings = _headings(lines, [block for block in parsed if first <= block.start <= last], heading_room)
    notice = f"[cortexd omitted {omitted} for length{headings}.]"
    parts = (
        text[:head_end].rstrip() + (closing and f"\n{closing}"),
        notice,
        (opening and f"{opening}\n") + text[tail_start:],
    )
    return "\n\n".join(parts), Cut(first_line, f"{omitted} were omitted to fit {limit:,} characters{headings}")


def _cut_near(text: str, block_starts: list[int], ideal: int, slack: int) -> int:
    """The block start nearest `ideal` within `slack` of it. One huge block is cut at a line, or else at a word."""
    low, high = sorted((ideal, ideal + slack))
    within = [start for start in block_starts if low <= start <= high]
    if within:
        return within[-1] if slack < 0 else within[0]
    find = text.rfind if slack < 0 else text.find
    return next((found + 1 for gap in ("\n", " ") if (found := find(gap, low, high)) >= 0), ideal)


def _fence_around(text: str, code: list[tuple[int, int]], offset: int) -> str:
    """The fence of the code block that a cut splits: left open, it would swallow all that follows."""
    opening = next((text[start : start + 16].lstrip() for start, end in code if start < offset < end), "")
    if not opening.startswith(("```", "~~~")):
        return ""
    return opening[: len(opening) - len(opening.lstrip(opening[0]))]


def _line_number(lines: list[str], index: int, original_lines: list[str]) -> int:
    """Redaction and front matter shift lines, so find the same occurrence of the same line in the original."""
    wanted = lines[index]
    numbers = (number for number, line in enumerate(original_lines, 1) if line == wanted)
    return next(islice(numbers, lines[:index].count(wanted), None), index + 1)


def _headings(lines: list[str], omitted: list[Block], room: int) -> str:
    titles = (lines[block.start].strip("# \t")[:_HEADING_CHARS] for block in omitted if block.kind is BlockKind.HEADING)
    named = ""
    for title in islice(titles, _HEADINGS_NAMED):
        longer = f'{named}, "{title}"' if named else f', including "{title}"'
        if len(longer) > room:
            break
        named = longer
    return named
