"""Cutting words into the pieces that the table of word vectors has."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from cortexd.text.folding import is_han_or_kana

_LONGEST_PIECE = 16
_LONGEST_UNSPACED_PIECE = 6
_UNKNOWN_LETTER_SCORE = -30.0
_WORDS_REMEMBERED = 2_000


def key(text: str) -> int:
    return crc32(text.encode(errors="replace"))


class Pieces:
    """A unigram tokeniser over sorted hashes, which need no parsing and a fraction of a dictionary's memory."""

    def __init__(self, keys: Sequence[int], scores: Sequence[int]) -> None:
        self._keys, self._scores = keys, scores
        self.cut = lru_cache(_WORDS_REMEMBERED)(self._cut)

    def is_common(self, word: str) -> bool:
        """Whether the table has this folded word whole, as it has the 20,000 or so commonest of its main languages."""
        return self._row(word if is_han_or_kana(word) else f" {word}") is not None

    def _cut(self, word: str) -> list[tuple[str, int]]:
        """The likeliest pieces of `word`, each with its row in the table. Unknown letters are left out."""
        unspaced = is_han_or_kana(word)
        text, longest = (word, _LONGEST_UNSPACED_PIECE) if unspaced else (f" {word}", _LONGEST_PIECE)
        if (row := self._row(text)) is not None:
            return [(word, row)]
        best: list[tuple[float, list[tuple[str, int]]]] = [(0.0, [])]
        for end in range(1, len(text) + 1):
            score, pieces = best[-1][0] + _UNKNOWN_LETTER_SCORE, best[-1][1]
            for start in range(max(end - longest, 0), end):
                row = self._row(text[start:end])
                if row is not None and best[start][0] + self._scores[row] > score:
                    name = text[start:end] if unspaced else word
                    score, pieces = best[start][0] + self._scores[row], [*best[start][1], (name, row)]
            best.append((score, pieces))
        return best[-1][1]

    def _row(self, piece: str) -> int | None:
        wanted = key(piece)
        row = bisect_left(self._keys, wanted)
        return row if row < len(self._keys) and self._keys[row] == wanted else None
