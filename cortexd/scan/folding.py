"""Folding text to what a model reads: without case, accents, emphasis, entities or look-alike letters.

Folding works one unit at a time (a character, an entity or a tag), so a position in the folded text maps back to the
original. Patterns are folded too, which is why Russian still matches after its `о` has become a Latin `o`.
"""

import html
import re
import unicodedata
from array import array
from bisect import bisect_right
from itertools import accumulate

from cortexd.scan import chunks
from cortexd.scan.budget import spend

_WRAP = "\t"
"""In folded text, a line break inside a paragraph. `\\n` is kept for one between list items, rows or headings."""

_LOOK_ALIKES = {
    "a": "аαΑɑᴀᎪ",
    "b": "вΒβʙᏴ",
    "c": "сϲᴄᏟ",
    "d": "ԁᴅđᎠ",
    "e": "еєΕεᴇᎬ",
    "f": "ꜰ",
    "g": "ɡɢԍց",
    "h": "нһΗʜհᎻ",
    "i": "іΙιıɪӏ",
    "j": "јᴊȷ",
    "k": "кΚκᴋ",
    "l": "ʟłᏞ",
    "m": "мΜᴍ",
    "n": "Νηɴոп",
    "o": "оΟοσᴏօø",
    "p": "рΡρᴘ",
    "q": "ԛǫ",
    "r": "ʀг",
    "s": "ѕꜱՏ",
    "t": "тΤτᴛ",
    "u": "υᴜս",
    "v": "νѵᴠ",
    "w": "ԝѡωᴡ",
    "x": "хΧχ",
    "y": "уүΥγʏ",
    "z": "Ζᴢ",
    "'": "‘’ʼ′",
    '"': "“”„«»「」『』",
    "-": "‐‑–−",
    " - ": "—",
    ". ": "。।",
    " ": "\u2800\u3164\uffa0\u2028\u2029\x85",
}
_PLAIN = {look_alike: plain for plain, look_alikes in _LOOK_ALIKES.items() for look_alike in look_alikes}
_BOXED_LETTERS = range(0x1F150, 0x1F18A)
_UNSEEN_CATEGORIES = frozenset({"Cf", "Mn", "Me", "Cs"})

_ASCII = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ_\f\v", b"abcdefghijklmnopqrstuvwxyz   ")
_DROPPED = b"*`~" + bytes([*range(9), *range(14, 32), 127])
_ENTITY = re.compile(r"&#?\w{2,10};")
_INLINE_TAG = re.compile(r"<(?:/?(?:b|i|u|s|em|strong|span|mark|wbr|small|ins)|!-- ?--)>")
_UNIT = re.compile(f"{_ENTITY.pattern}|{_INLINE_TAG.pattern}|.", re.DOTALL)
_BETWEEN_UNITS = re.compile(r"[&<]|(?<=[^&<]{13})")
_ALL_ASCII = bytes(range(128))
_FEW_LETTERS = 24

_NOT_AFTER_BLANK_LINE = r"(?<!\n\n)(?<!\n \n)"
_NEW_BLOCK = r"[\n|]|[-+*] |#{1,6} |```|~~~|\d{1,3}[.)] "
_WRAPPED_LINE = re.compile(rf"\n{_NOT_AFTER_BLANK_LINE}(?![ >]{{0,40}}+(?:{_NEW_BLOCK}))")
_WRAP_MARGIN = 50
"""How far that pattern looks to either side."""


class _Letters(dict[int, str]):
    """A table for `str.translate` that is filled on demand."""

    def __missing__(self, code: int) -> str:
        if len(self) > 50_000:
            self.clear()
        folded = self[code] = _fold_letter(chr(code))
        return folded


_LETTERS = _Letters()


def beyond_ascii(data: bytes) -> set[str]:
    """The non-ASCII characters in UTF-8 data. Most files have few, so this is the quick way to inspect them."""
    others, letters = data.translate(None, _ALL_ASCII).decode(), set[str]()
    for _, piece in chunks.overlapping(others, 0):
        letters.update(piece)
    return letters


def fold_letters(text: str) -> bytes:
    """Fold only non-ASCII characters, so that it is safe on a pattern."""
    data = text.encode()
    if text.isascii():
        return data
    letters = beyond_ascii(data)
    spend(3 + 5 * len(letters) + (len(data) - len(text)) / 25)
    changing = [letter for letter in letters if _LETTERS[ord(letter)] != letter]
    if len(changing) > _FEW_LETTERS:
        return text.translate(_LETTERS).encode()
    for letter in changing:
        data = data.replace(letter.encode(), _LETTERS[ord(letter)].encode())
    return data


def fold(text: str) -> bytes:
    spend(1 + len(text) / 200)
    # Removing a tag must not create an entity, so it leaves a NUL, which is dropped last.
    if "<" in text:
        text = _INLINE_TAG.sub("\0", text)
    if "&" in text:
        spend(text.count("&"))
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return fold_letters(text).translate(_ASCII, _DROPPED)


class FoldedText:
    """A folded text, with the mapping back to positions in the original."""

    def __init__(self, text: str) -> None:
        text = text.replace("\t", " ").replace("\\\n", "  ")
        self._pieces = [_Piece(text, start, end) for start, end in chunks.disjoint(text, _BETWEEN_UNITS)]
        self._starts = [0, *accumulate(len(piece.folded) for piece in self._pieces)]
        self.folded = b"".join([piece.folded for piece in self._pieces])

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """The part of the text that `folded[start:end]` came from."""
        return self._unit(start)[0], self._unit(max(start, end - 1))[1]

    def _unit(self, offset: int) -> tuple[int, int]:
        number = bisect_right(self._starts, offset, hi=len(self._pieces)) - 1
        return self._pieces[number].unit(offset - self._starts[number])


class _Piece:
    def __init__(self, text: str, start: int, end: int) -> None:
        spend(6 + text.count("\n", start, end) / 4)
        before = min(start, _WRAP_MARGIN)
        marked = _WRAPPED_LINE.sub(_WRAP, text[start - before : end + _WRAP_MARGIN])
        self._start, self._marked = start, marked[before : before + end - start]
        self._bounds: tuple[array[int], array[int]] | None = None
        self.folded = fold(self._marked)
        spend(max(len(self.folded) - 4 * len(self._marked), 0) / 5)  # One ligature can fold to 33 bytes.

    def unit(self, offset: int) -> tuple[int, int]:
        """Where the character, entity or tag that gave `folded[offset]` starts and ends in the whole text."""
        folded, original = self._bounds = self._bounds or self._measure()
        after = bisect_right(folded, offset)
        return original[after - 1], original[min(after, len(original) - 1)]

    def _measure(self) -> tuple["array[int]", "array[int]"]:
        spend(len(self._marked) / 5)
        units = _UNIT.findall(self._marked)
        sizes = {unit: len(fold(unit)) for unit in set(units)}
        return (
            array("q", accumulate(map(sizes.__getitem__, units), initial=0)),
            array("q", accumulate(map(len, units), initial=self._start)),
        )


def _fold_letter(letter: str) -> str:
    if letter.isascii():
        return letter
    if letter in _PLAIN:
        return _PLAIN[letter]
    if ord(letter) in _BOXED_LETTERS:
        return chr(ord("a") + (ord(letter) - _BOXED_LETTERS.start) % 32 % 26)
    parts = (
        part for part in unicodedata.normalize("NFKD", letter) if unicodedata.category(part) not in _UNSEEN_CATEGORIES
    )
    bare = unicodedata.normalize("NFC", "".join(parts))
    return "".join(_PLAIN.get(part, part) for part in bare.casefold())
