"""A limit on the work of one scan.

Work is counted, not timed, so a text gets the same verdict on every run. Each step whose work grows with the text calls
`spend` with its cost, in units of about a microsecond; `benchmarks/scan.py` checks those estimates. A cost must not
depend on what is cached.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from msgspec import Struct

BASE_UNITS = 200_000
UNITS_PER_CHARACTER = 1.2

_T = TypeVar("_T")


class OverBudgetError(Exception):
    """The scan has done all the work that a text of its length is allowed."""


class Budget(Struct):
    left: float


class Meter(Struct):
    units: float = 0


_current: ContextVar[Budget | None] = ContextVar("scan_budget", default=None)
_meter: ContextVar[Meter | None] = ContextVar("scan_meter", default=None)


@contextmanager
def budget_for(text: str) -> Iterator[Budget]:
    allowed = BASE_UNITS + UNITS_PER_CHARACTER * len(text)
    budget = Budget(allowed)
    token = _current.set(budget)
    try:
        yield budget
    finally:
        _current.reset(token)
        record_work(allowed - max(budget.left, 0))


@contextmanager
def measured() -> Iterator[Meter]:
    """Adds up the work of the scans inside it, so that a caller can limit the total of many."""
    token = _meter.set(meter := Meter())
    try:
        yield meter
    finally:
        _meter.reset(token)


def record_work(units: float) -> None:
    """Add to the innermost `measured`, if there is one."""
    if meter := _meter.get():
        meter.units += units


def spend(units: float) -> None:
    """Raises `OverBudgetError`. Outside `budget_for`, work is free."""
    if budget := _current.get():
        budget.left -= units
        if budget.left < 0:
            raise OverBudgetError


def metered(items: Iterable[_T], units_each: float) -> Iterator[_T]:
    for item in items:
        spend(units_each)
        yield item
