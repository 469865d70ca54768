"""Replacing references in a file's bytes, and changing nothing else."""

import codecs
import re
from collections.abc import Iterable

from cortexd.drift.findings import DeadReference

# The mark of UTF-32 starts with that of UTF-16. These codecs keep a mark as a character, so it is written back.
_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


def mended(data: bytes, dead: Iterable[DeadReference]) -> bytes:
    """Raises `ValueError` if the bytes are not Unicode, or a reference is not where it was found."""
    encoding = next((name for mark, name in _MARKED.items() if data.startswith(mark)), "utf-8")
    text = data.decode(encoding)
    first = 1 if text.startswith("\ufeff") else 0
    starts = [first, *(found.end() for found in _LINE_BREAK.finditer(text))]
    for one in sorted(dead, key=lambda one: (one.line, one.column), reverse=True):
        start = starts[one.line - 1] + one.column - 1
        if not (one.suggestion and text.startswith(one.written, start)):
            raise ValueError(f"{one.written} is not on line {one.line}")
        before, after = text[:start], text[start + len(one.written) :]
        text = _with_label(before, one.written, one.suggestion) + one.suggestion + after
    return text.encode(encoding)


def _with_label(before: str, old: str, new: str) -> str:
    """A link whose label is its path gets the new path in both."""
    for opening, closing in (("[", "]("), ("[`", "`](")):
        if before.endswith(label := f"{opening}{old}{closing}"):
            return f"{before.removesuffix(label)}{opening}{new}{closing}"
    return before
