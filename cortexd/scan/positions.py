"""Finding the line and the Markdown block at an offset in a text with `\\n` line ends."""

import re
from bisect import bisect_right
from itertools import accumulate

from cortexd.scan.budget import spend
from cortexd.text.markdown import Block, BlockKind, blocks

_MARKERS = re.compile(r"(?m)^(?:[ \t]*+(?:>|[-+*](?!\S)|\d{1,9}[.)](?!\S))){1,32}")


def parse_blocks(text: str) -> list[Block]:
    """The Markdown blocks, charged to the budget. A line's cost grows with its nesting, estimated from its markers."""
    lines = text.count("\n") + 1
    spend(2.5 * lines + len(text) / 30)
    widths = [len(markers.expandtabs(4)) for markers in _MARKERS.findall(text)]
    spend(sum(2 + min(width, 64) for width in widths) + lines * min(max(widths, default=0), 64) / 10)
    return blocks(text)


class LineIndex:
    def __init__(self, text: str) -> None:
        spend(text.count("\n") / 6)
        self.texts = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.texts)]

    def index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1


class BlockIndex:
    def __init__(self, in_order: list[Block]) -> None:
        self._blocks = in_order

    def at(self, line: int) -> Block:
        """The block that holds a line. A line in no block, such as a blank one, is a block of its own."""
        block = self.last_from(line)
        return block if block and line < block.end else Block(BlockKind.PARAGRAPH, line, line + 1)

    def last_from(self, line: int) -> Block | None:
        """The last block that starts on or above this line."""
        count = bisect_right(self._blocks, line, key=lambda block: block.start)
        return self._blocks[count - 1] if count else None
