"""Cutting the middle out of a text that is too long."""

from itertools import accumulate, islice

from msgspec import Struct

from cortexd.text.markdown import Block, BlockKind, blocks

MAX_SCANNED_WHOLE = 200_000

_HEAD_SHARE = 0.75
_MOST_TAIL_SHARE = 0.6  # The tail gets more than its share when the head ends early, at a block.
_HEADINGS_NAMED = 5
_HEADING_CHARS = 40
_NOTICE_CHARS = 100  # With the fences that may stand around it.
_ELLIPSIS = "\n\n[…]\n\n"


class Cut(Struct, frozen=True):
    first_line: int
    notice: str
    whole_chars: int


class Excerpt(Struct, frozen=True):
    """The part of a file that could be served. A huge file's middle is left out, so that padding costs no scan time."""

    text: str
    last_head_line: int = 0
    lines_left_out: int = 0

    @classmethod
    def of(cls, text: str, limit: int) -> "Excerpt":
        head_chars = max(limit, MAX_SCANNED_WHOLE // 4)
        tail_chars = int(head_chars * _MOST_TAIL_SHARE)
        if len(text) <= max(head_chars + tail_chars, MAX_SCANNED_WHOLE):
            return cls(text)
        head_end = _cut_near(text, [], head_chars + 1_000, slack=-1_000)
        tail_start = _cut_near(text, [], len(text) - tail_chars, slack=1_000)
        left_out = text.count("\n", head_end, tail_start) - _ELLIPSIS.count("\n")
        return cls(text[:head_end] + _ELLIPSIS + text[tail_start:], text.count("\n", 0, head_end) + 1, left_out)

    @property
    def is_whole(self) -> bool:
        return not self.last_head_line

    def line_in_file(self, line: int) -> int:
        return line if line <= self.last_head_line else max(line + self.lines_left_out, self.last_head_line)


def truncate(text: str, limit: int, original: Excerpt, remedy: str = "") -> tuple[str, Cut | None]:
    """`text` in at most `limit` characters and, if it was cut, what was left out.

    `original` is the file before redaction, whose line numbers the notice uses. `remedy` ends the notice.
    """
    remedy = remedy if len(remedy) <= limit // 4 else ""
    if original.is_whole and len(text) <= limit:
        return text, None
    if len(text) + _NOTICE_CHARS + len(remedy) <= limit:  # Redaction has left little of a huge file's ends.
        first_line, last_line = original.last_head_line, original.line_in_file(original.last_head_line + 4)
        omitted = f"lines {first_line}-{last_line}"
        cut = Cut(first_line, _notice(omitted, limit), len(original.text))
        return f"{text}\n\n[cortexd omitted {omitted} for length.{remedy}]", cut
    lines = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    parsed = blocks(text)
    heading_room = min(_HEADINGS_NAMED * (_HEADING_CHARS + 4) + 12, limit // 10)
    room = limit - _NOTICE_CHARS - heading_room - len(remedy)
    starts = [offsets[block.start] for block in parsed]
    code = [(offsets[block.start], offsets[block.end]) for block in parsed if block.kind is BlockKind.CODE]

    head_end = _cut_near(text, starts, int(room * _HEAD_SHARE), slack=-room // 3)
    tail_room = room - head_end
    tail_start = _cut_near(text, starts, len(text) - tail_room, slack=tail_room - 1)
    # The head takes what the tail's blocks left unused.
    head_end = max([head_end, *(start for start in starts if start <= room - (len(text) - tail_start))])
    closing, opening = _fence_around(text, code, head_end), _fence_around(text, code, tail_start)

    first, last = text.count("\n", 0, head_end), text.count("\n", 0, len(text[:tail_start].rstrip()))
    first_line, last_line = map(original.line_in_file, _line_numbers(lines, first, last, original.text.split("\n")))
    omitted = f"lines {first_line}-{last_line}"
    headings = _headings(lines, [block for block in parsed if first <= block.start <= last], heading_room)
    notice = f"[cortexd omitted {omitted} for length{headings}.{remedy}]"
    parts = (
        text[:head_end].rstrip() + (closing and f"\n{closing}"),
        notice,
        (opening and f"{opening}\n") + text[tail_start:],
    )
    return "\n\n".join(parts), Cut(first_line, _notice(omitted, limit) + headings, len(text))


def _notice(omitted: str, limit: int) -> str:
    return f"{omitted} were omitted to fit {limit:,} characters"


def _cut_near(text: str, block_starts: list[int], ideal: int, slack: int) -> int:
    """The block start nearest `ideal`, within `slack`. A huge block is cut at a line, or else at a word."""
    low, high = sorted((ideal, ideal + slack))
    within = [start for start in block_starts if low <= start <= high]
    if within:
        return within[-1] if slack < 0 else within[0]
    find = text.rfind if slack < 0 else text.find
    return next((found + 1 for gap in ("\n", " ") if (found := find(gap, low, high)) >= 0), ideal)


def _fence_around(text: str, code: list[tuple[int, int]], offset: int) -> str:
    """The fence of the code block that a cut splits. Left open, it would make all that follows code."""
    opening = next((text[start : start + 16].lstrip() for start, end in code if start < offset < end), "")
    if not opening.startswith(("```", "~~~")):
        return ""
    return opening[: len(opening) - len(opening.lstrip(opening[0]))]


def _line_numbers(lines: list[str], first: int, last: int, original: list[str]) -> tuple[int, int]:
    """The cut's lines in the original file, matched by text, since redaction and front matter shift them."""

    def find(index: int, lines: list[str], original: list[str]) -> int:
        places = (place for place, line in enumerate(original) if line == lines[index])
        return next(islice(places, lines[:index].count(lines[index]), None), index)

    while len(original) > 1 and not original[-1].strip():
        original.pop()
    return find(first, lines, original) + 1, len(original) - find(len(lines) - 1 - last, lines[::-1], original[::-1])


def _headings(lines: list[str], omitted: list[Block], room: int) -> str:
    titles = (lines[block.start].strip("# \t")[:_HEADING_CHARS] for block in omitted if block.kind is BlockKind.HEADING)
    named = ""
    for title in islice(titles, _HEADINGS_NAMED):
        longer = f'{named}, "{title}"' if named else f', including "{title}"'
        if len(longer) > room:
            break
        named = longer
    return named
