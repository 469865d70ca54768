"""The outline of a folded text, which the prefilter searches: its words and a few symbols, single-spaced.

Every digit is written as 0, so that an address or a version has few spellings.
"""

import string

import numpy as np

from cortexd.scan.budget import spend

LINE_END = "~"

_SYMBOLS = b"<[](|$:!"
_KEPT = string.ascii_letters.encode() + _SYMBOLS + bytes(range(128, 256))
_REWRITTEN = {ord("\n"): ord(LINE_END)} | dict.fromkeys(string.digits.encode(), ord("0"))
_ALPHABET = bytes(byte if byte in _KEPT else _REWRITTEN.get(byte, ord(" ")) for byte in range(256)).lower()
_STANDING_ALONE = [(b"%c" % symbol, b" %c " % symbol) for symbol in _SYMBOLS + LINE_END.encode()]
_LONG = 1_000
"""From this length on, numpy collapses spaces faster than splitting and joining does."""


def outline(folded: bytes) -> str:
    """Each line is followed by `LINE_END`."""
    return fragment(b" %b\n" % folded)


def fragment(folded: bytes) -> str:
    """The outline of part of a text, whatever is on either side."""
    text = folded.translate(_ALPHABET)
    for symbol, spaced in _STANDING_ALONE:
        if symbol[0] in text:
            text = text.replace(symbol, spaced)
    return _single_spaced(text if text.isascii() else _scripts_apart(text)).decode()


def _scripts_apart(text: bytes) -> bytes:
    """Separate ASCII from other letters, since RE2 treats that as a word boundary."""
    spend(30 + len(text) / 100)
    letters = np.frombuffer(text, np.int8)
    is_ascii = letters >= 0
    return np.insert(letters, np.flatnonzero(is_ascii[1:] != is_ascii[:-1]) + 1, ord(" ")).tobytes()


def _single_spaced(text: bytes) -> bytes:
    if len(text) < _LONG:
        return b" ".join((b".%b." % text).split())[1:-1]  # The dots keep a space at either end.
    letters = np.frombuffer(text, np.uint8)
    kept = letters != ord(" ")
    kept[1:] |= kept[:-1]  # The first space after each word is kept too.
    kept[0] = True
    return bytes(letters[kept])
