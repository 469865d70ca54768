"""Sums over model calls. What providers reported is kept apart from what cortexd works out from it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from msgspec import Struct, field

from cortexd.routing.cache import Miss

UNSET = "unset"
"""In place of an effort, for a call that had none."""


class _Counts(Struct, frozen=True, kw_only=True):
    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: getattr(self, name) + getattr(other, name) for name in self.__struct_fields__})


class Measured(_Counts, frozen=True, kw_only=True):
    """As the provider reported it."""

    calls: int = 0
    prompt_tokens: int = 0
    """All input, whether cached or not."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0


class Rereads(_Counts, frozen=True, kw_only=True):
    count: int = 0
    tokens: int = 0


class PromptParts(_Counts, frozen=True, kw_only=True):
    """Each part's share of a request's characters, applied to its tokens."""

    calls: int = 0
    """Those whose parts are known."""
    prompt_tokens: int = 0
    context_tokens: int = 0
    memory_tokens: int = 0
    notes_tokens: int = 0


class Estimated(Struct, frozen=True, kw_only=True):
    misses: dict[Miss, Rereads] = {}
    """The calls that did not read the session's last prompt from the cache, by their likely cause."""
    kept: Rereads = field(default_factory=Rereads)
    """The turns whose effort the router kept, and what a change would have re-read."""
    parts: PromptParts = field(default_factory=PromptParts)

    def __add__(self, other: "Estimated") -> "Estimated":
        misses = {
            cause: self.misses.get(cause, Rereads()) + other.misses.get(cause, Rereads())
            for cause in Miss
            if cause in self.misses or cause in other.misses
        }
        return Estimated(misses=misses, kept=self.kept + other.kept, parts=self.parts + other.parts)


class Totals(Struct, frozen=True, kw_only=True):
    measured: Measured = field(default_factory=Measured)
    estimated: Estimated = field(default_factory=Estimated)

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(measured=self.measured + other.measured, estimated=self.estimated + other.estimated)


@dataclass(frozen=True, slots=True)
class UsageRow:
    day: date
    model: str
    effort: str
    totals: Totals


class Group(Measured, frozen=True, kw_only=True):
    """The calls of one day, model or effort."""

    name: str


def grouped(rows: Sequence[UsageRow], name_of: Callable[[UsageRow], str]) -> list[Group]:
    """Most input first."""
    sums: defaultdict[str, Measured] = defaultdict(Measured)
    for row in rows:
        sums[name_of(row)] += row.totals.measured
    groups = (
        Group(name=name, **{key: getattr(one, key) for key in Measured.__struct_fields__}) for name, one in sums.items()
    )
    return sorted(groups, key=lambda group: (-group.prompt_tokens, group.name))


def total(rows: Iterable[UsageRow]) -> Totals:
    return sum((row.totals for row in rows), Totals())
