"""A document as passages, each with the text that introduces it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cortexd.text.front_matter import split_front_matter
from cortexd.text.markdown import BlockKind, blocks

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(r"[\s>*+\d.-]*+(?:`{3,}+|~{3,}+)\s*+([\w+-]*)")
_ITEM = re.compile(r"\s*+(?:[-+*]|\d{1,9}[.)])\s")
_LEAD_CHARS = 300


@dataclass(frozen=True, slots=True)
class DocumentPart:
    text: str
    line: int
    language: str | None
    """Of a code block, and "" if it names none. None for prose."""
    headings: tuple[str, ...]
    leads: tuple[str, ...]
    """The paragraph that opens its list or code block, the header of its table, and the items that it is nested in."""


def passages(text: str) -> Iterator[DocumentPart]:
    """Front matter and comments are not instructions, and are left out."""
    body = split_front_matter(text)[1]
    text = "\n" * text.count("\n", 0, len(text) - len(body)) + body
    lines = text.split("\n")
    headings: dict[int, str] = {}
    leads: dict[int, str] = {}  # By indent. A paragraph outside any list has -1.
    previous = None
    for block in blocks(text):
        first, written = lines[block.start], "\n".join(lines[block.start : block.end])
        language = None
        if block.kind is BlockKind.CODE:
            language = fence[1].lower() if (fence := _FENCE.match(first)) else ""
        else:
            written = _COMMENT.sub(lambda comment: re.sub(r".", " ", comment[0]), written)
        indent = len(first) - len(first.lstrip())
        if block.kind is BlockKind.HEADING:
            level = len(first) - len(first.lstrip("#")) or 2
            headings, leads = {above: title for above, title in headings.items() if above < level}, {}
        elif block.kind is BlockKind.PARAGRAPH:
            indent = indent if indent or _ITEM.match(first) else -1
            leads = {outer: lead for outer, lead in leads.items() if outer < indent}
        yield DocumentPart(written, block.start + 1, language, tuple(headings.values()), tuple(leads.values()))
        if block.kind is BlockKind.HEADING:
            headings[level] = written[:_LEAD_CHARS]
        elif block.kind is BlockKind.PARAGRAPH or (block.kind is BlockKind.TABLE_ROW and previous is not block.kind):
            leads[indent] = written[-_LEAD_CHARS:]
        previous = block.kind
