"""Whether a Markdown document has the place that a link's `#fragment` names."""

import re

from cortexd.text.links import given_anchors, labels_only
from cortexd.text.markdown import BlockKind, blocks

_LINE_NUMBER = re.compile(r"L\d|top$")


def anchors(text: str) -> frozenset[str]:
    """Renderers differ in what they make of punctuation and repeats, so only the letters are kept."""
    lines = text.split("\n")
    headings = (lines[block.start] for block in blocks(text) if block.kind is BlockKind.HEADING)
    return frozenset(map(_letters, (*map(labels_only, headings), *given_anchors(text))))


def is_missing(fragment: str, known: frozenset[str]) -> bool:
    wanted = _letters(fragment)
    return bool(known and wanted) and not _LINE_NUMBER.match(fragment) and not any(wanted in one for one in known)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
