"""Layout for the SVG charts: efforts or tokens by day as stacked bars, and the wiki's most linked pages as a graph."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count
from math import ceil
from typing import TypeVar

import numpy as np

from cortexd.wiki.service.messages import Node

_Name = TypeVar("_Name", bound=str)

MAX_NODES = 40
WIDTH = 880
_COLUMNS = 6
_ROW_HEIGHT = 54
_STEPS = 150
_BEND = 0.1


@dataclass(frozen=True, slots=True)
class Segment:
    name: str
    number: int
    start: float
    length: float


@dataclass(frozen=True, slots=True)
class BarChart:
    top: int
    """The count at full height: a round, even number."""
    days: dict[date, list[Segment]]


def chart(by_day: Mapping[str, Mapping[_Name, int]], days: int, today: date) -> BarChart:
    """`by_day` has the numbers to stack for each ISO date, the lowest segment first."""
    highest = max((sum(numbers.values()) for numbers in by_day.values()), default=0)
    top = next(top for power in count() for step in (2, 4, 6, 8, 10, 12, 16) if (top := step * 10**power) >= highest)
    dates = (today - timedelta(days=back) for back in reversed(range(days)))
    return BarChart(top, {day: list(segments(by_day.get(day.isoformat(), {}), top)) for day in dates})


def segments(numbers: Mapping[_Name, int], whole: int) -> Iterator[Segment]:
    start = 0.0
    for name, number in numbers.items():
        length = 100 * number / whole
        yield Segment(name, number, round(start, 2), round(length, 2))
        start += length


@dataclass(frozen=True, slots=True)
class Dot:
    node: Node
    x: int
    y: int
    radius: float


@dataclass(frozen=True, slots=True)
class GraphLayout:
    dots: list[Dot]
    lines: list[tuple[Dot, Dot]]
    height: int
    width: int = WIDTH

    def curves(self, touching: Dot | None = None) -> str:
        """The edges as SVG path data. Curved, since a straight line would seem to join every dot in its row."""
        pairs = {
            tuple(sorted((dot.x, dot.y) for dot in ends)) for ends in self.lines if not touching or touching in ends
        }
        return "".join(
            f"M{x1} {y1}Q{(x1 + x2) / 2 + (y2 - y1) * _BEND:.0f} {(y1 + y2) / 2 - (x2 - x1) * _BEND:.0f} {x2} {y2}"
            for (x1, y1), (x2, y2) in sorted(pairs)
        )


def draw(nodes: Sequence[Node], edges: Sequence[tuple[int, int]]) -> GraphLayout:
    degrees = Counter(end for edge in edges for end in edge)
    chosen = sorted(sorted(range(len(nodes)), key=lambda node: -degrees[node])[:MAX_NODES])
    at = {node: position for position, node in enumerate(chosen)}
    kept = [(at[one], at[other]) for one, other in edges if one in at and other in at]
    most = max(degrees.values(), default=1)
    rows = ceil(len(chosen) * 1.6 / _COLUMNS) + 1
    dots = [
        Dot(nodes[node], x, y, round(3.5 + 6 * (degrees[node] / most) ** 0.5, 1))
        for node, (x, y) in zip(chosen, _snap_to_grid(_force_layout(len(chosen), kept), rows), strict=True)
    ]
    return GraphLayout(dots, [(dots[one], dots[other]) for one, other in kept], rows * _ROW_HEIGHT + 12)


def _force_layout(number: int, edges: Sequence[tuple[int, int]]) -> list[complex]:
    """A Fruchterman-Reingold layout in the unit square. The start is fixed, so a wiki always looks the same."""
    if not number:
        return []
    linked = np.zeros((number, number))
    for one, other in edges:
        linked[one, other] = linked[other, one] = 1
    places = np.sqrt(np.arange(number) + 0.5) * np.exp(2.4j * np.arange(number))
    for heat in np.linspace(1, 0.01, _STEPS):
        apart = places[:, None] - places
        distance = np.maximum(abs(apart), 0.01)
        force = (apart * (1 / distance**2 - linked * distance)).sum(axis=1) - places / 2
        places = places + force / np.maximum(abs(force), heat) * heat
    x, y = ((axis - axis.min()) / max(np.ptp(axis), 0.01) for axis in (places.real, places.imag))
    return [complex(*place) for place in zip(x, y, strict=True)]


def _snap_to_grid(places: Sequence[complex], rows: int) -> list[tuple[int, int]]:
    """Move each point to the nearest free cell of a grid whose odd rows are shifted. A cell fits one label."""
    width, taken = WIDTH / _COLUMNS, []
    free = [
        complex((column + 0.5 + row % 2 / 2) * width, (row + 0.4) * _ROW_HEIGHT)
        for row in range(rows)
        for column in range(_COLUMNS - row % 2)
    ]
    for place in places:
        wanted = complex(width / 2 + place.real * (WIDTH - width), (0.4 + place.imag * (rows - 1)) * _ROW_HEIGHT)
        taken.append(free.pop(int(np.argmin(abs(np.array(free) - wanted)))))
    return [(round(cell.real), round(cell.imag)) for cell in taken]
