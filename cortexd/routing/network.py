"""The model's arithmetic. Importing NumPy is slow, so only `model` imports this module, and only when it must.

Two scores are added for each label. One is a convolution over the table's rows, three at a time, pooled by maximum and
by mean. The other is a linear function of the cues.
"""

from dataclasses import dataclass
from typing import IO, Self

import numpy as np
from numpy.typing import NDArray

from cortexd.routing.features import Features, Pieces

Floats = NDArray[np.float32]
# A table entry is four bits, 0 to 15, around this middle.
TABLE_MIDDLE = 7.5


@dataclass(frozen=True)
class Scores:
    """Each row's and each cue's share of each label's score; the shares and the bias add up to it."""

    names: list[str]
    shares: Floats
    bias: Floats

    def odds(self, labels: slice) -> list[float]:
        scores = (self.shares.sum(axis=0) + self.bias)[labels]
        powers = np.exp(scores - scores.max())
        return list(map(float, powers / powers.sum()))

    def support(self, label: int, among: slice) -> list[float]:
        """How much each of `names` favours `label` over the average label."""
        return list(map(float, self.shares[:, label] - self.shares[:, among].mean(axis=1)))


@dataclass(frozen=True)
class Network:
    keys: NDArray[np.uint32]
    piece_scores: NDArray[np.int8]
    table: NDArray[np.uint8]
    row_scales: NDArray[np.float16]
    filters: Floats
    filter_bias: Floats
    peak_weights: Floats
    mean_weights: Floats
    cue_weights: NDArray[np.int8]
    cue_scale: Floats
    bias: Floats

    @classmethod
    def load(cls, file: IO[bytes]) -> Self:
        with np.load(file, allow_pickle=False) as arrays:
            return cls(**arrays)

    @property
    def pieces(self) -> Pieces:
        return Pieces(self.keys.data, self.piece_scores.data)

    def score(self, features: Features) -> Scores:
        rows, cues = [row for _, row in features.rows], [bucket for _, bucket in features.cues]
        shares = self.cue_weights[cues] * (self.cue_scale / np.float32(len(cues) ** 0.5))
        if rows:
            shares = np.vstack([self._convolve(unpack(self.table[rows], self.row_scales[rows])), shares])
        return Scores([name for name, _ in (*features.rows, *features.cues)], shares, self.bias)

    def _convolve(self, vectors: Floats) -> Floats:
        edge = np.zeros_like(vectors[:1])
        windows = np.hstack([np.vstack([edge, vectors[:-1]]), vectors, np.vstack([vectors[1:], edge])])
        active = np.maximum(_product(windows, self.filters) + self.filter_bias, 0)
        peaks = active * (np.arange(len(active))[:, None] == active.argmax(axis=0))
        return _product(peaks, self.peak_weights) + _product(active, self.mean_weights) / np.float32(len(active))


def unpack(packed: NDArray[np.uint8], scales: NDArray[np.float16]) -> Floats:
    levels = np.hstack([packed >> 4, packed & 15]).astype(np.float32)
    return (levels - np.float32(TABLE_MIDDLE)) * scales.astype(np.float32)[:, None]


def _product(inputs: Floats, weights: Floats) -> Floats:
    # Not `@`, which wakes BLAS's threads: they spin for far longer than so small a product takes.
    product: Floats = np.einsum("ik,jk->ij", inputs, weights)
    return product
