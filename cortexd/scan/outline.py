"""The outline of a folded text: its words and a few telling symbols, with one space between each.

One call into C keeps the interpreter's lock until it returns, and on megabytes of text that stalls every other request.

Every digit is written as 0, so that an address or a version has few spellings.
"""

import re
import string
from collections.abc import Iterator
from typing import AnyStr

import numpy as np

from cortexd.scan.budget import spend

SIZE = 32_768


LINE_END = "~"

_SYMBOLS = b"<[](|$:!"
_KEPT = string.ascii_letters.encode() + _SYMBOLS + bytes(range(128, 256))
_REWRITTEN = {ord("\n"): ord(LINE_END)} | dict.fromkeys(string.digits.encode(), ord("0"))
_ALPHABET = bytes(byte if byte in _KEPT else _REWRITTEN.get(byte, ord(" ")) for byte in range(256)).lower()
_STANDING_ALONE = [(b"%c" % symbol, b" %c " % symbol) for symbol in _SYMBOLS + LINE_END.encode()]
_LONG = 1_000
"""From this length on, numpy closes up spaces sooner than splitting and joining does."""


def apart(text: AnyStr, cut: re.Pattern[AnyStr]) -> Iterator[tuple[int, int]]:
    """The start and end of each piece. One ends where `cut` first matches after `SIZE` characters."""
    start = 0
    while start + SIZE < len(text) and (end := cut.search(text, start + SIZE)):
        yield start, end.start()
        start = end.start()
    yield start, len(text)


def overlapping(text: AnyStr, overlap: int) -> Iterator[tuple[int, AnyStr]]:
    """Each piece, after its start. Whatever is no longer than `overlap` is whole in one of them."""
    for start in range(0, max(len(text) - overlap, 1), SIZE):
        yield start, text[start : start + SIZE + overlap]


def outline(folded: bytes) -> str:
    """Each line is followed by `LINE_END`."""
    return fragment(b" %b\n" % folded)


def fragment(folded: bytes) -> str:
    """What a stretch of a text leaves in its outline, whatever stands on either side."""
    text = folded.translate(_ALPHABET)
    for symbol, spaced in _STANDING_ALONE:
        if symbol[0] in text:
            text = text.replace(symbol, spaced)
    return _single_spaced(text if text.isascii() else _scripts_apart(text)).decode()


def _scripts_apart(text: bytes) -> bytes:
    """RE2 takes a letter that is not ASCII for the edge of a word."""
    spend(30 + len(text) / 100)
    letters = np.frombuffer(text, np.int8)
    is_ascii = letters >= 0
    return np.insert(letters, np.flatnonzero(is_ascii[1:] != is_ascii[:-1]) + 1, ord(" ")).tobytes()


def _single_spaced(text: bytes) -> bytes:
    if len(text) < _LONG:
        return b" ".join((b".%b." % text).split())[1:-1]  # The dots keep a space at either end.
    letters = np.frombuffer(text, np.uint8)
    kept = letters != ord(" ")
    kept[1:] |= kept[:-1]  # So is the first space after each word.
    kept[0] = True
    return bytes(letters[kept])
