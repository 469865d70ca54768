"""Efforts by day as stacked bars. Measures are percentages, so the chart stretches and its text does not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from cortexd.routing.effort import Effort
from cortexd.routing.mix import Share


@dataclass(frozen=True, slots=True)
class Segment:
    effort: Effort
    decisions: int
    start: float
    length: float


@dataclass(frozen=True, slots=True)
class Chart:
    top: int
    """The count at full height, which is round and even."""
    days: dict[date, list[Segment]]


def chart(by_day: Sequence[Share], days: int, today: date) -> Chart:
    highest = max((share.total for share in by_day), default=0)
    top = next(top for power in count() for step in (2, 4, 6, 8, 10, 12, 16) if (top := step * 10**power) >= highest)
    efforts = {share.name: share.efforts for share in by_day}
    dates = (today - timedelta(days=back) for back in reversed(range(days)))
    return Chart(top, {day: list(segments(efforts.get(day.isoformat(), {}), top)) for day in dates})


def segments(efforts: Mapping[Effort, int], whole: int) -> Iterator[Segment]:
    """Least effort first."""
    start = 0.0
    for effort, decisions in sorted(efforts.items()):
        length = 100 * decisions / whole
        yield Segment(effort, decisions, round(start, 2), round(length, 2))
        start += length
