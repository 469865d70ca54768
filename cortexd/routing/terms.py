"""Finding listed words and phrases in a text, whatever its case, accents, punctuation or script."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

# Kana and Han, which are written without spaces.
UNSPACED = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_EMOJI = "\u2600-\u27bf\U0001f197\U0001f300-\U0001f3fa\U0001f400-\U0001faff"
_WORD = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+|[{_EMOJI}]")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_PLAIN_LETTERS = str.maketrans(
    {chr(code): unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)}
    | {"ё": "е", "'": "", "’": ""}
)
_ELISION = re.compile(r"\b([ldnjs]|qu)['’]")  # French: l'accès is two words, where don't is one.


def fold(text: str) -> str:
    """The words of `text` in lower case and without accents, each between spaces: ` dont borrala `."""
    lower = unicodedata.normalize("NFKC", text).casefold()
    if "'" in lower or not lower.isascii():
        lower = _ELISION.sub(r"\1 ", lower).translate(_PLAIN_LETTERS)
    return f" {' '.join(_WORD.findall(lower))} "


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _UNSPACED_LETTER.match(word) is not None


def width(folded: str) -> int:
    """A length that is comparable across scripts: one Han or kana character says as much as three letters."""
    return len(folded) + (0 if folded.isascii() else 2 * len(_UNSPACED_LETTER.findall(folded)))


@dataclass(frozen=True)
class TermMatch:
    term: str
    start: int
    end: int


class Terms:
    """Words and phrases, separated by commas or lines. A final `*` stands for any ending."""

    def __init__(self, listing: str) -> None:
        self._listing = listing

    def __contains__(self, folded: str) -> bool:
        return bool(self._present(folded))

    def find(self, folded: str) -> Iterator[TermMatch]:
        for needle in self._present(folded):
            start = folded.find(needle)
            while start >= 0:
                yield TermMatch(needle.strip(), start + needle.startswith(" "), start + len(needle.rstrip()))
                start = folded.find(needle, start + 1)

    def opening(self, folded: str) -> TermMatch | None:
        """The longest term that `folded` starts with."""
        return max((hit for hit in self.find(folded) if hit.start == 1), key=lambda hit: hit.end, default=None)

    def _present(self, folded: str) -> list[str]:
        needles = self._ascii_needles if folded.isascii() else self._needles
        return [needle for needle in needles if needle in folded]

    @cached_property
    def _ascii_needles(self) -> tuple[str, ...]:
        return tuple(filter(str.isascii, self._needles))

    @cached_property
    def _needles(self) -> tuple[str, ...]:
        terms = filter(None, map(str.strip, self._listing.replace("\n", ",").split(",")))
        return tuple(dict.fromkeys(map(_needle, terms)))


def _needle(term: str) -> str:
    """The folded term, with a space on each side where a word must end."""
    words = fold(term).strip()
    before = "" if is_unspaced(words) else " "
    after = "" if is_unspaced(words[-1]) or term.endswith("*") else " "
    return before + words + after
