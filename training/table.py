"""Make the word vectors and write them into the package: `python -m training.table`. Train the router again afterwards.

They are the teacher's, made small enough to ship: fewer dimensions, and four bits to each.
"""

from dataclasses import fields

import numpy as np
import torch

from cortexd.routing.features import tokens
from cortexd.routing.parsing import parse_text
from cortexd.text.pieces import Pieces, key
from cortexd.text.vectors import TABLE_MIDDLE, VECTORS_FILE, Vectors
from training.examples import HERE, load_examples
from training.teacher import Vocabulary, distil_vocabulary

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


def main() -> None:
    torch.set_num_threads(1)  # Sums come out the same on every run.
    words = {word for example in load_examples() for word in tokens(parse_text(example.text).words)}
    table = compress(distil_vocabulary(cache=HERE.parent / "build" / "teacher"), words)
    path = HERE.parent / "cortexd" / "text" / VECTORS_FILE
    np.savez(path, **{field.name: getattr(table, field.name) for field in fields(table)})
    print(f"{path}: {len(table.keys)} rows")


if __name__ == "__main__":
    main()
