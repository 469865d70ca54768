"""What a word or a passage is about, as a direction among the shipped word vectors.

Importing NumPy is slow, so import this module only where it is used.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from cortexd.text.keywords import content_words
from cortexd.text.vectors import Floats, cosines, shipped_vectors


def of_query(words: Iterable[str]) -> Floats:
    """An uncommon word counts as its pieces, which is often enough for a compound or an inflected form."""
    cut = shipped_vectors().pieces.cut
    return _direction([row for word in words if word.isalpha() for _, row in cut(word)])


def of_text(words: Iterable[str]) -> Floats:
    """Only common words count, and each once."""
    return _direction(sorted(set(map(_row, words)) - {-1}))


class Neighbourhood:
    """The common words of a corpus."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = [word for word in words if _row(word) != -1]
        vectors = shipped_vectors().rows([*map(_row, self._words)] or [0])[: len(self._words)]
        self._directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def nearest(self, word: str, count: int) -> dict[str, float]:
        (row,) = cosines(of_query([word])[None], self._directions)
        return {self._words[at]: float(row[at]) for at in (-row).argsort(kind="stable")[:count]}


def _direction(rows: Sequence[int]) -> Floats:
    total: Floats = shipped_vectors().rows(rows or [0]).sum(axis=0) * bool(rows)
    return total / max(float(total @ total) ** 0.5, 1)


@lru_cache(maxsize=4_096)
def _row(word: str) -> int:
    """-1 for a word that has no vector, or says nothing."""
    pieces = shipped_vectors().pieces
    is_known = len(word) > 1 and word.isalpha() and pieces.is_common(word) and content_words(word)
    return pieces.cut(word)[0][1] if is_known else -1
