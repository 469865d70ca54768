"""Comparing two pieces of work on a noisy machine: they take turns, and each round gives one ratio."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

ROUNDS = 9


@dataclass(frozen=True)
class Result:
    work: str
    measured: str
    target: str
    met: bool


@dataclass(frozen=True)
class Comparison:
    """The first piece of work's seconds against the second's, round by round."""

    rounds: list[tuple[float, float]]

    @property
    def ratio(self) -> float:
        return median(first / second for first, second in self.rounds)

    def __str__(self) -> str:
        ratios = [first / second for first, second in self.rounds]
        first, second = (median(side) * 1_000 for side in zip(*self.rounds, strict=True))
        return f"{self.ratio:.2f}× ({min(ratios):.2f}–{max(ratios):.2f}); {first:.2f} ms against {second:.2f} ms"


def timed(work: Callable[[], object]) -> Callable[[], float]:
    def seconds() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return seconds


def compare(first: Callable[[], float], second: Callable[[], float], calls: int) -> Comparison:
    def typical(work: Callable[[], float]) -> float:
        return median(work() for _ in range(calls))

    _warm_up = typical(first), typical(second)
    return Comparison([(typical(first), typical(second)) for _ in range(ROUNDS)])
