"""The teacher's vectors, made small enough to ship: fewer dimensions, and four bits to each."""

import numpy as np

from cortexd.text.pieces import Pieces, key
from cortexd.text.vectors import TABLE_MIDDLE, Vectors
from training.teacher import Vocabulary

DIMENSIONS = 80
# Sixteen levels lose least of a bell curve when they are this far apart, in standard deviations.
STEP = 0.335


def compress(vocabulary: Vocabulary, words: set[str]) -> Vectors:
    """Keeps the directions in which the pieces of `words`, the examples' own, differ most."""
    keys = np.array([key(piece) for piece in vocabulary.pieces], np.uint32)
    scores = vocabulary.scores.round().astype(np.int8)
    pieces = Pieces(keys.data, scores.data)
    used = sorted({row for word in words for _, row in pieces.cut(word)})
    centre = vocabulary.vectors[used].mean(axis=0)
    _, spread, directions = np.linalg.svd(vocabulary.vectors[used] - centre, full_matrices=False)
    vectors = (vocabulary.vectors - centre) @ directions[:DIMENSIONS].T / np.sqrt(spread[:DIMENSIONS])
    vectors /= vectors[used].std()
    scales = (STEP * np.sqrt(np.square(vectors).mean(axis=1))).astype(np.float16)
    levels = (vectors / scales[:, None] + TABLE_MIDDLE).round().clip(0, 15).astype(np.uint8)
    high, low = np.hsplit(levels, 2)
    return Vectors(keys, scores, high << 4 | low, scales)
