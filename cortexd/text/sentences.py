"""Where sentences start and end, in any language.

A full stop ends a sentence only before white space, so paths, versions and addresses stay whole. Thai writes no stops,
and is split only at line breaks.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cortexd.text.folding import HAN_AND_KANA

_ABBREVIATIONS = r"e\.g|i\.e|eg|ie|vs|cf|ex|ej|approx|incl|mrs?|dr|z\. ?b|d\.h|bzw|ggf|ca|т\.е|напр"
_CLOSERS = r"""["'”’»)\]*_」』）]*+"""
_NOT_AN_END = (
    rf"(?<![\w./-])(?i:{_ABBREVIATIONS})\.",
    r"\betc\.(?! +[A-Z])",
    r"^[ \t]*+\d{1,3}\.(?= )",  # The number of a list item.
    r"(?<![^\s/])\.\.?(?![.\w])",  # A folder, as in `git add .` and `cd ../..`.
    r"://[^\s。！？；]*[^\s。！？；.!?;\"'”’»)\]*_]",
)
_ENDS = (
    rf"(?<![.!?])[.!?]++{_CLOSERS}(?!\S)",
    rf"[。！？｡।؟۔]++{_CLOSERS}",
    rf"(?<=[{HAN_AND_KANA}])[!?]++{_CLOSERS}",
)
# Left to `re` to compile on first use.
_MARK = rf"(?m){'|'.join(_NOT_AN_END)}|(?P<stop>{'|'.join(_ENDS)})|(?P<semicolon>;(?!\S)|；)|(?P<line>\n)"


class Sentence(NamedTuple):
    """`text` is `original[start:end]`: with its closing punctuation, and without white space at either end."""

    text: str
    start: int
    end: int


def sentences(text: str, *, at_semicolons: bool = True, at_line_breaks: bool = True) -> Iterator[Sentence]:
    """Turn `at_line_breaks` off for a paragraph that may be wrapped."""
    is_end = {None: False, "stop": True, "semicolon": at_semicolons, "line": at_line_breaks}
    start = 0
    for mark in re.finditer(_MARK, text):
        if is_end[mark.lastgroup]:
            yield from _trimmed(text, start, mark.end())
            start = mark.end()
    yield from _trimmed(text, start, len(text))


def _trimmed(text: str, start: int, end: int) -> Iterator[Sentence]:
    rest = text[start:end].lstrip()
    if sentence := rest.rstrip():
        yield Sentence(sentence, end - len(rest), end - len(rest) + len(sentence))
