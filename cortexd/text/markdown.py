"""Where the blocks of a Markdown document begin and end."""

from dataclasses import dataclass
from enum import Enum

from markdown_it import MarkdownIt


class BlockKind(Enum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    CODE = "code"
    HTML = "html"
    TABLE_ROW = "table_row"
    RULE = "rule"


@dataclass(frozen=True, slots=True)
class Block:
    """A leaf block, as a slice of `text.split("\\n")`. A list item is the blocks inside it."""

    kind: BlockKind
    start: int
    end: int


_KINDS = {
    "paragraph_open": BlockKind.PARAGRAPH,
    "heading_open": BlockKind.HEADING,
    "fence": BlockKind.CODE,
    "code_block": BlockKind.CODE,
    "html_block": BlockKind.HTML,
    "tr_open": BlockKind.TABLE_ROW,
    "hr": BlockKind.RULE,
}
_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def blocks(text: str) -> list[Block]:
    """The leaf blocks in order. `text` has `\\n` line ends."""
    return [
        Block(_KINDS[token.type], *token.map) for token in _PARSER.parse(text) if token.type in _KINDS and token.map
    ]
