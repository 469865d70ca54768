"""The model's arithmetic. Importing NumPy is slow, so only `model` imports this module, and only when it must.

Two scores are added for each label. One is a convolution over the table's rows, three at a time, pooled by maximum and
by mean. The other is a linear function of the cues.
"""

from dataclasses import dataclass
from functools import cached_property
from math import exp
from typing import IO, Self

import numpy as np
from numpy.typing import NDArray

from cortexd.routing.features import Features
from cortexd.text.vectors import Floats, Vectors

# BLAS gives a larger product to its threads, which then spin for far longer than the product takes.
_BLOCK = 32


@dataclass(frozen=True)
class Scores:
    """Each row's and each cue's share of each label's score; the shares and the bias add up to it."""

    names: list[str]
    shares: Floats
    bias: Floats

    def odds(self, labels: slice) -> list[float]:
        scores = (self.shares.sum(axis=0) + self.bias)[labels].tolist()
        highest = max(scores)
        powers = [exp(score - highest) for score in scores]
        total = sum(powers)
        return [power / total for power in powers]

    def support(self, label: int, among: slice) -> list[float]:
        """How much each of `names` favours `label` over the average label."""
        rivals = self.shares[:, among]
        support: list[float] = (self.shares[:, label] - rivals.sum(axis=1) / rivals.shape[1]).tolist()
        return support


@dataclass(frozen=True)
class Network:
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

    def score(self, features: Features, table: Vectors) -> Scores:
        rows, cues = features.rows, features.cues
        shares = self.cue_weights.take(cues, axis=0) * (self.cue_scale / np.float32(len(cues) ** 0.5))
        if rows:
            shares = np.concatenate([self._convolve(table.rows(rows)), shares])
        return Scores(features.names, shares, self.bias)

    def _convolve(self, vectors: Floats) -> Floats:
        count, dimensions = vectors.shape
        padded = np.zeros((count + 2, dimensions), np.float32)
        padded[1:-1] = vectors
        windows = np.concatenate([padded[:-2], vectors, padded[2:]], axis=1)
        responses = _product(windows, self._filter_blocks).swapaxes(0, 1).reshape(count, -1)
        active = np.maximum(responses + self.filter_bias, 0)
        peaks = active * (np.arange(count)[:, None] == active.argmax(axis=0))
        return _product(peaks, self.peak_weights.T) + _product(active, self.mean_weights.T) / np.float32(count)

    @cached_property
    def _filter_blocks(self) -> Floats:
        return np.ascontiguousarray(self.filters.reshape(-1, _BLOCK, self.filters.shape[1]).swapaxes(1, 2))


def _product(inputs: Floats, weights: Floats) -> Floats:
    if len(inputs) <= _BLOCK:
        return inputs @ weights
    return np.concatenate([inputs[at : at + _BLOCK] @ weights for at in range(0, len(inputs), _BLOCK)], axis=-2)
