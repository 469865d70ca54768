"""The outline of a folded text, which the prefilter searches: its words and a few symbols, single-spaced.

Every digit is written as 0, so that an address or a version has few spellings.
"""

import re
import string

from cortexd.scan.budget import spend

LINE_END = "~"

_SYMBOLS = b"<[](|$:!"
_KEPT = string.ascii_letters.encode() + _SYMBOLS + bytes(range(128, 256))
_REWRITTEN = {ord("\n"): ord(LINE_END)} | dict.fromkeys(string.digits.encode(), ord("0"))
_ALPHABET = bytes(byte if byte in _KEPT else _REWRITTEN.get(byte, ord(" ")) for byte in range(256)).lower()
_STANDING_ALONE = [(b"%c" % symbol, b" %c " % symbol) for symbol in _SYMBOLS + LINE_END.encode()]
_SPACES_ALONE = bytes(byte if byte == ord(" ") else 0 for byte in range(256))
_OTHER_SCRIPT = re.compile(rb"([\x80-\xff]+)")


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


def _single_spaced(text: bytes) -> bytes:
    """`text` has no NULs. Treating it as one number is twice as fast as a pattern, or as splitting and joining."""
    spaces = int.from_bytes(text.translate(_SPACES_ALONE), "little")
    repeats = spaces & spaces << 8
    return (int.from_bytes(text, "little") ^ repeats).to_bytes(len(text), "little").translate(None, b"\0")


def _scripts_apart(text: bytes) -> bytes:
    """Separate ASCII from other letters, since RE2 treats that as a word boundary."""
    spend(30 + len(text) / 100)
    end = LINE_END.encode()
    lines = (line if line.isascii() else b" ".join(filter(None, _OTHER_SCRIPT.split(line))) for line in text.split(end))
    return end.join(lines)
