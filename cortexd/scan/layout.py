"""Where a place in a text stands: on which line, and in which Markdown block. The text has `\\n` line ends."""

from bisect import bisect_right
from itertools import accumulate

from cortexd.text.markdown import Block, BlockKind


class Lines:
    def __init__(self, text: str) -> None:
        self.texts = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.texts)]

    def index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1


class Blocks:
    def __init__(self, in_order: list[Block]) -> None:
        self._blocks = in_order

    def at(self, line: int) -> Block:
        """A line that is in none, such as a blank one, stands alone."""
        block = self.last_from(line)
        return block if block and line < block.end else Block(BlockKind.PARAGRAPH, line, line + 1)

    def last_from(self, line: int) -> Block | None:
        """The last one that starts on this line or above it."""
        count = bisect_right(self._blocks, line, key=lambda block: block.start)
        return self._blocks[count - 1] if count else None
