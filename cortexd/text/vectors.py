"""The shipped word vectors: one table for the common words and word pieces of many languages. `training/` makes it.

Importing NumPy is slow, so import this module only where it is used.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from cortexd.text.pieces import Pieces

Floats = NDArray[np.float32]
VECTORS_FILE = "vectors.npz"
# A table entry is four bits, 0 to 15, around this middle.
TABLE_MIDDLE = 7.5


@dataclass(frozen=True)
class Vectors:
    keys: NDArray[np.uint32]
    piece_scores: NDArray[np.int8]
    table: NDArray[np.uint8]
    row_scales: NDArray[np.float16]

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.keys.data, self.piece_scores.data)

    def rows(self, rows: Sequence[int]) -> Floats:
        packed = self.table.take(rows, axis=0)
        levels = np.concatenate([packed >> 4, packed & 15], axis=1).astype(np.float32)
        return (levels - np.float32(TABLE_MIDDLE)) * self.row_scales.take(rows).astype(np.float32)[:, None]

    def directions(self, words: Sequence[str]) -> Floats:
        """A unit vector for each folded word. An uncommon word gets zeros, as its pieces do not add up to it."""
        is_common = np.array([self.pieces.is_common(word) for word in words], bool)
        rows = [self.pieces.cut(word)[0][1] if common else 0 for word, common in zip(words, is_common, strict=True)]
        vectors = self.rows(rows) if rows else self.rows([0])[:0]
        directions: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True) * is_common[:, None]
        return directions


def cosines(first: Floats, second: Floats) -> Floats:
    """Between each of two sets of directions. BLAS would wake threads that spin for longer than this takes."""
    products: Floats = np.einsum("ik,jk->ij", first, second)
    return products


@cache
def shipped_vectors() -> Vectors:
    with files("cortexd.text").joinpath(VECTORS_FILE).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return Vectors(**arrays)
