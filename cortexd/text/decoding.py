"""Bytes as people save them, to text with `\\n` line ends.

Valid UTF-8 is taken as it is, and chardet names the encoding of anything else. Beautiful Soup's `UnicodeDammit` does
the same, but obeys any codec that an XML declaration names, which would let a file hide its text from `cortexd check`.
"""

import re
from contextlib import suppress
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    notice: str | None = None
    """Set when the encoding was a guess."""
    is_utf8: bool = True


class NotTextError(ValueError):
    """The bytes are binary data in every encoding."""


_WITH_BYTE_ORDER_MARK = ("utf-16", "utf-32")  # Without a mark, chardet's name ends in the byte order.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE_SIZE = 65_536


def decode(data: bytes) -> Decoded:
    with suppress(UnicodeDecodeError, NotTextError):  # UTF-16 without a mark can be valid UTF-8, full of NULs.
        return Decoded(_cleaned(data.decode("utf-8-sig")))
    import chardet  # Slow to import, and rarely needed.

    # Among DOS, Mac and mainframe code pages too, it misreads one short line of Windows-1252 in nine.
    encoding = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)["encoding"]
    if encoding is None:
        raise NotTextError("it holds binary data, not text")
    text = _cleaned(data.decode(encoding, "replace"))
    if encoding.lower() in _WITH_BYTE_ORDER_MARK and "\N{REPLACEMENT CHARACTER}" not in text:
        return Decoded(text, is_utf8=False)
    notice = f"it is not valid UTF-8, and the best guess was {encoding}; save it as UTF-8 to be sure"
    return Decoded(text, notice, is_utf8=False)


def normalise_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _cleaned(text: str) -> str:
    sample = text[:_SAMPLE_SIZE]
    if len(_CONTROLS.findall(sample)) > max(len(sample) // 50, 2):
        raise NotTextError("it holds binary data, not text")
    return normalise_line_ends(text).replace("\0", "")
