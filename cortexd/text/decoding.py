"""Bytes as people save them, to text with `\\n` line ends."""

import codecs
import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    notice: str | None = None
    """Set when the encoding was a guess."""


class NotTextError(ValueError):
    """The bytes are binary data in every encoding."""


# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_LEGACY_ENCODINGS = ["cp1251", "gb18030", "cp932", "cp949", "big5", "euc_jp", "koi8_r", "cp1253", "cp1256"]
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_HIGH_BYTE_RUNS = re.compile(rb"[\x80-\xff]+")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_SAMPLE_SIZE = 65_536


def decode(data: bytes) -> Decoded:
    """A byte order mark decides, then UTF-8, then a guess that prefers Windows-1252."""
    decoded = _decode_marked(data) or _decode_unmarked(data)
    sample = decoded.text[:_SAMPLE_SIZE]
    if len(_CONTROLS.findall(sample)) > max(len(sample) // 50, 2):
        raise NotTextError("it holds binary data, not text")
    return Decoded(normalise_line_ends(decoded.text).replace("\0", ""), decoded.notice)


def normalise_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode_marked(data: bytes) -> Decoded | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            try:
                return Decoded(data.decode(encoding))
            except UnicodeDecodeError:
                name = encoding.removesuffix("-sig").upper()
                return Decoded(data.decode(encoding, "replace"), f"some bytes are not valid {name} and were replaced")
    return None


def _decode_unmarked(data: bytes) -> Decoded:
    if encoding := _unmarked_utf16(data):
        return _guessed(data, encoding, encoding.upper())
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError:
        pass
    escaped = data.decode(errors="surrogateescape")
    invalid = len(_ESCAPED_BYTE.findall(escaped))
    valid = len(escaped) - len(escaped.encode("ascii", "ignore")) - invalid
    if valid > invalid:
        repaired = _ESCAPED_BYTE.sub(lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), escaped)
        return Decoded(repaired, "some bytes are not valid UTF-8 and were read as Windows-1252")
    if encoding := _non_latin_encoding(data[:_SAMPLE_SIZE]):
        return _guessed(data, encoding, encoding)
    return _guessed(data, "cp1252", "Windows-1252")


def _guessed(data: bytes, encoding: str, name: str) -> Decoded:
    return Decoded(
        data.decode(encoding, "replace"), f"not UTF-8, so it was read as {name}; save it as UTF-8 to be sure"
    )


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces and line ends put NULs on one side of each pair, in any script."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if len(data) % 2 or max(even, odd) <= max(len(data) // 40, 4 * min(even, odd), 1):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _non_latin_encoding(sample: bytes) -> str | None:
    """Accents come one or two at a time among ASCII letters; other scripts come in runs."""
    runs = [len(run) for run in _HIGH_BYTE_RUNS.findall(sample)]
    if 3 * sum(run for run in runs if run > 2) <= sum(runs):
        return None
    from charset_normalizer import from_bytes  # Slow to import, and rarely needed.

    best = from_bytes(sample, cp_isolation=_OTHER_LEGACY_ENCODINGS).best()
    return best.encoding if best else None
