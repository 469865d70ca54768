"""Replacing each offending Markdown block with a one-line notice."""

import re
from collections.abc import Iterator

from cortexd.scan.budget import spend
from cortexd.scan.positions import BlockIndex, LineIndex, parse_blocks
from cortexd.scan.verdict import Hit
from cortexd.text.markdown import Block, BlockKind

NOTICE = re.compile(r"\[cortexd removed a block here: [\w.-]{1,64}\]")

_LIST_MARKER = re.compile(r"[ \t>]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?")
_FENCE = re.compile(r"[ \t>]*(?:```|~~~)")


def redact(original: str, text: str, threats: list[Hit]) -> str:
    """`original` without the blocks that hold `threats`. `text` is as long, and has `\\n` line ends."""
    lines = LineIndex(text)
    kept, position = [], 0
    for first, last, rule in _LineRanges(text, lines).offending(threats):
        marker = _LIST_MARKER.match(lines.texts[first])
        prefix = marker[0] if marker and marker.end() <= 40 else ""
        kept += [original[position : lines.starts[first]], f"{prefix}[cortexd removed a block here: {rule}]"]
        position = lines.starts[last + 1] - 1
        position -= original[position - 1 : position + 1] == "\r\n"
    return "".join([*kept, original[position:]])


class _LineRanges:
    """Finds the ranges of lines that must be removed together."""

    def __init__(self, text: str, lines: LineIndex) -> None:
        self._lines = lines
        spend(len(lines.texts))
        self._blocks = BlockIndex([part for block in parse_blocks(text) for part in self._parts(block)])

    def offending(self, threats: list[Hit]) -> Iterator[tuple[int, int, str]]:
        """The first line, last line and rule of each range to remove, in order and without overlaps."""
        current: tuple[int, int, str] | None = None
        for hit in sorted(threats):
            first = self._blocks.at(self._lines.index(hit.start)).start
            last = self._blocks.at(self._lines.index(max(hit.start, hit.end - 1))).end - 1
            if current and last <= current[1]:
                continue
            last = self._with_what_it_introduces(last)
            if current and first <= current[1]:
                current = (current[0], last, current[2])
                continue
            if current:
                yield current
            current = (first, last, hit.rule)
        if current:
            yield current

    def _with_what_it_introduces(self, last: int) -> int:
        """An instruction that ends in a colon continues in the list, quotation or code below it."""
        texts = self._lines.texts
        if not texts[last].rstrip(" *_").endswith((":", "：")):
            return last
        depth = self._depth(self._blocks.at(last).start)
        line = last + 1
        while line < len(texts):
            spend(2)
            if not texts[line].strip():
                line += 1
                continue
            block = self._blocks.at(line)
            if block.kind is not BlockKind.CODE and self._depth(line) <= depth:
                break
            last, line = block.end - 1, block.end
        return last

    def _depth(self, line: int) -> int:
        marker = _LIST_MARKER.match(self._lines.texts[line])
        return marker.end() if marker else 0

    def _parts(self, block: Block) -> Iterator[Block]:
        """HTML and an unclosed fence can run to the end of a file, so they are split into paragraphs."""
        texts = self._lines.texts
        closed_fence = (
            block.kind is BlockKind.CODE and block.end - block.start > 1 and _FENCE.match(texts[block.end - 1])
        )
        if closed_fence:
            yield block
            return
        start = block.start
        for line in range(block.start, block.end + 1):
            if line == block.end or not texts[line].strip():
                if start < line:
                    yield Block(block.kind, start, line)
                start = line + 1
