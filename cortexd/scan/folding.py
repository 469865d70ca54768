"""Text as a model reads it: without case, accents, emphasis, entities or look-alike letters.

Folding works one character or entity at a time, so a place in the folded text leads back to the original.
Patterns are folded too, which is why Russian still matches after its `о` has become a Latin `o`.
"""

import html
import re
import unicodedata
from array import array
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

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
_ALL_ASCII = bytes(range(128))
_FEW_LETTERS = 24
_WRAPPED_LINE = re.compile(r"\n(?<!\n\n)(?![ >]{0,40}+(?:\n|[-+*] |\||#{1,6} |```|~~~|\d{1,3}[.)] ))(?<!\n \n)")


class _Letters(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        if len(self) > 50_000:
            self.clear()
        folded = self[code] = _fold_letter(chr(code))
        return folded


_LETTERS = _Letters()


def beyond_ascii(text: str) -> str:
    """The characters of `text` that are not ASCII. Most files have few, so this is the quick way to inspect them."""
    return "" if text.isascii() else text.encode().translate(None, _ALL_ASCII).decode()


def fold_letters(text: str) -> str:
    """Folds what is not ASCII and leaves the rest, so it is safe on a pattern."""
    changing = [letter for letter in set(beyond_ascii(text)) if _LETTERS[ord(letter)] != letter]
    if len(changing) > _FEW_LETTERS:
        return text.translate(_LETTERS)
    for letter in changing:
        text = text.replace(letter, _LETTERS[ord(letter)])
    return text


def fold(text: str) -> bytes:
    if "&" in text:
        # A full-width bracket folds back later, once it can no longer be taken for the start of a tag.
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("<", "\uff1c"), text)
    if "<" in text:
        text = _INLINE_TAG.sub("", text)
    return (text if text.isascii() else fold_letters(text)).encode().translate(_ASCII, _DROPPED)


class Reading:
    """One stretch of text, folded, with the way back."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._marked = _WRAPPED_LINE.sub(_WRAP, text.replace("\t", " ").replace("\\\n", "  "))
        self.folded = fold(self._marked)

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """The part of `text` that `folded[start:end]` came from."""
        folded_ends, original_ends = self._ends
        first, last = bisect_right(folded_ends, start), bisect_right(folded_ends, max(start, end - 1))
        return original_ends[first - 1] if first else 0, original_ends[min(last, len(original_ends) - 1)]

    @cached_property
    def _ends(self) -> tuple["array[int]", "array[int]"]:
        units = _UNIT.findall(self._marked)
        sizes = {unit: len(fold(unit)) for unit in set(units)}
        return array("q", accumulate(map(sizes.__getitem__, units))), array("q", accumulate(map(len, units)))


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
