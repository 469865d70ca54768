"""The words of a text that carry its meaning, in any language, and how alike two of them are."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from cortexd.text.folding import is_han_or_kana, words

if TYPE_CHECKING:
    from cortexd.text.vectors import Floats, Vectors

_FUNCTION = """
    a about after again all also am an and any are as at be because been before being both but by can could did do
    does each for from get got had has have he her here hers him his how i id if ill im in into is it its ive just let
    lets may me might more most much must my of off on once one only or other our out over own per please really s
    same shall she should so some such than that thats the their them then there these they this those through to too
    under up us very via was we were what whats when where which while who whom whose why will with would you your
"""
_FUNCTION_WORDS = frozenset(_FUNCTION.split())
_FULL_LENGTH = 8
"""Of a vector. The less a word says, the shorter its vector is."""
_LEAST_SIGNIFICANCE = 6.5 / _FULL_LENGTH
_LONGEST_WORD = 64
_ROWS_AT_ONCE = 256


def is_common(word: str) -> bool:
    """Whether a folded word is in everyday use, in one of the languages that the vectors know."""
    return _vectors().pieces.is_common(word)


def keywords(text: str) -> list[str]:
    """The `content_words`, without what may be the function words of other languages."""
    return [word for word in content_words(text) if significance(word) > _LEAST_SIGNIFICANCE]


def content_words(text: str) -> list[str]:
    """Folded, each once, in order, without English function words. A run of Han or kana is cut into its words."""
    found = (part for word in words(text) for part in _parts(word))
    return [word for word in dict.fromkeys(found) if word not in _FUNCTION_WORDS and word[0].isalnum()]


@lru_cache(maxsize=4_096)
def significance(word: str) -> float:
    """From 0 to 1. It is low for the function words of other languages, and for some abbreviations and vague words."""
    if word.isdigit() or not is_common(word):
        return 1
    (vector,) = _vectors().rows([_vectors().pieces.cut(word)[0][1]])
    return min(float(vector @ vector) ** 0.5 / _FULL_LENGTH, 1)


class Vocabulary:
    """Keywords, ready to be compared with others."""

    def __init__(self, listed: Sequence[str]) -> None:
        self.words = tuple(listed)
        self._places = {word: place for place, word in enumerate(self.words)}
        self._directions = _vectors().directions(self.words)

    def likeness(self, others: Sequence[str]) -> "Floats":
        """A row for each of `others`: 1 for the same word, about 0.8 for its plural, synonym or translation."""
        from cortexd.text.vectors import cosines

        table = cosines(_vectors().directions([word if word.isalpha() else "" for word in others]), self._directions)
        for row, word in enumerate(others):
            if word in self._places:
                table[row, self._places[word]] = 1
        return table

    def neighbours(self, others: Sequence[str], least: float) -> Iterator[tuple[str, str, float]]:
        """Each of `others` with each word here whose `likeness` to it is at least `least`."""
        for start in range(0, len(others), _ROWS_AT_ONCE):
            table = self.likeness(others[start : start + _ROWS_AT_ONCE])
            for row, column in zip(*(table >= least).nonzero(), strict=True):
                yield others[start + row], self.words[column], float(table[row, column])


def _parts(word: str) -> Iterator[str]:
    if not is_han_or_kana(word):
        yield word[:_LONGEST_WORD]
        return
    for start in range(0, len(word), _LONGEST_WORD):
        yield from (piece for piece, _ in _vectors().pieces.cut(word[start : start + _LONGEST_WORD]))


def _vectors() -> "Vectors":
    from cortexd.text.vectors import shipped_vectors

    return shipped_vectors()
