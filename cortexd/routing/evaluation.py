"""Would a message's nearest neighbours in the audit have given it the same effort?

The labels are the router's own decisions, so this measures how consistent it is, not how right.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from cortexd.routing.decision import RouteSource
from cortexd.routing.effort import Effort
from cortexd.routing.records import RouteRecord

Vectors = NDArray[np.float32]
Embedder = Callable[[Sequence[str]], Vectors]

_LEXICAL_DIMENSIONS = 1_024
_ROWS_AT_ONCE = 256  # The whole table of similarities would not fit in memory.


class LoadStats(Struct, frozen=True):
    total_rows: int = 0
    loaded_rows: int = 0
    duplicate_rows: int = 0
    skipped_rows: int = 0
    malformed_rows: int = 0


class Neighbour(Struct, frozen=True):
    message: str
    effort: Effort
    similarity: float


class Vote(Struct, frozen=True):
    message: str
    actual: Effort
    predicted: Effort
    confidence: float
    votes: dict[Effort, float]
    nearest: tuple[Neighbour, ...]


class Evaluation(Struct, frozen=True):
    """Under the names that the reasoning-router plugin's script gave them, with two more."""

    total: int
    evaluated: int
    correct: int
    accuracy: float
    baseline: float
    """The accuracy of always guessing the commonest effort."""
    skipped: int
    confusion: dict[Effort, dict[Effort, int]]
    conflicts: int
    conflicted_examples: tuple[Vote, ...]
    load_stats: LoadStats


def examples_in(rows: Iterable[RouteRecord | None], limit: int | None) -> tuple[list[RouteRecord], LoadStats]:
    """Each message once for each effort that it wanted. An effort set by hand says nothing about its message."""
    examples: dict[tuple[str, Effort], RouteRecord] = {}
    counts: Counter[str] = Counter()
    for row in rows:
        if len(examples) == limit:
            break
        if row is None:
            counts["malformed_rows"] += 1
        elif row.user_effort or row.route_source == RouteSource.SKIPPED or not (text := _line(row).casefold()):
            counts["skipped_rows"] += 1
        else:
            effort = row.wanted or row.effort
            counts["duplicate_rows" if (text, effort) in examples else "loaded_rows"] += 1
            examples.setdefault((text, effort), replace(row, effort=effort))
    return list(examples.values()), LoadStats(total_rows=counts.total(), **counts)


def evaluate(
    examples: Sequence[RouteRecord], load_stats: LoadStats, embed: Embedder, top_k: int, conflict_limit: int
) -> Evaluation:
    """Leaves each example out in turn. One with no similar neighbour is skipped."""
    predictions = [_vote(example, nearest) for example, nearest in _neighbourhoods(examples, embed, top_k) if nearest]
    pairs = Counter((one.actual, one.predicted) for one in predictions)
    correct = sum(pairs[effort, effort] for effort in Effort)
    commonest = max(Counter(one.actual for one in predictions).values(), default=0)
    conflicts = [one for one in predictions if set(one.votes) != {one.actual}]
    # Confident errors first: there, similar messages got different efforts.
    conflicts.sort(key=lambda one: one.votes.get(one.actual, 0) - sum(one.votes.values()))
    conflicts.sort(key=lambda one: one.actual is one.predicted)
    return Evaluation(
        total=len(examples),
        evaluated=len(predictions),
        correct=correct,
        accuracy=correct / max(len(predictions), 1),
        baseline=commonest / max(len(predictions), 1),
        skipped=len(examples) - len(predictions),
        confusion={actual: {predicted: pairs[actual, predicted] for predicted in Effort} for actual in Effort},
        conflicts=len(conflicts),
        conflicted_examples=tuple(conflicts[:conflict_limit]),
        load_stats=load_stats,
    )


def embed_lexically(texts: Sequence[str]) -> Vectors:
    """Hashed character trigrams, which need no model and no spaces between words. Rare ones weigh more."""
    counts = np.zeros((len(texts), _LEXICAL_DIMENSIONS), np.float32)
    for row, text in zip(counts, texts, strict=True):
        padded = f" {text.casefold()} "
        for start in range(len(padded) - 2):
            row[zlib.crc32(padded[start : start + 3].encode(errors="replace")) % _LEXICAL_DIMENSIONS] = 1
    counts *= np.log1p(len(texts) / np.maximum(counts.sum(axis=0), 1))
    return counts


def _neighbourhoods(
    examples: Sequence[RouteRecord], embed: Embedder, top_k: int
) -> Iterator[tuple[RouteRecord, tuple[Neighbour, ...]]]:
    if len(examples) < 2:
        return
    texts = [_line(example) for example in examples]
    vectors = embed(texts)
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    wanted = min(top_k, len(examples) - 1)
    for start in range(0, len(examples), _ROWS_AT_ONCE):
        for index, similarity in enumerate(vectors[start : start + _ROWS_AT_ONCE] @ vectors.T, start):
            similarity[index] = -np.inf
            best = np.argpartition(-similarity, wanted - 1)[:wanted]
            nearest = (
                Neighbour(texts[other], examples[other].effort, round(float(similarity[other]), 4))
                for other in best[np.argsort(-similarity[best])]
            )
            yield examples[index], tuple(one for one in nearest if one.similarity > 0)


def _vote(example: RouteRecord, nearest: tuple[Neighbour, ...]) -> Vote:
    votes: defaultdict[Effort, float] = defaultdict(float)
    for neighbour in nearest:
        votes[neighbour.effort] = round(votes[neighbour.effort] + neighbour.similarity, 4)
    predicted = max(sorted(votes), key=votes.__getitem__)
    confidence = round(votes[predicted] / sum(votes.values()), 4)
    return Vote(_line(example), example.effort, predicted, confidence, dict(votes), nearest)


def _line(record: RouteRecord) -> str:
    return " ".join(record.message_preview.split())
