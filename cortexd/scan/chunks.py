"""Splitting a long text into chunks.

One call into C holds the GIL until it returns, and on megabytes of text that would stall every other request.
"""

import re
from collections.abc import Iterator
from typing import AnyStr

SIZE = 32_768


def disjoint(text: AnyStr, cut: re.Pattern[AnyStr]) -> Iterator[tuple[int, int]]:
    """The start and end of each chunk. One ends where `cut` first matches after `SIZE` characters."""
    start = 0
    while start + SIZE < len(text) and (end := cut.search(text, start + SIZE)):
        yield start, end.start()
        start = end.start()
    yield start, len(text)


def overlapping(text: AnyStr, overlap: int) -> Iterator[tuple[int, AnyStr]]:
    """Each chunk with its start. Any span no longer than `overlap` is whole in one of them."""
    for start in range(0, max(len(text) - overlap, 1), SIZE):
        yield start, text[start : start + SIZE + overlap]
