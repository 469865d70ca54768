"""The mix of efforts in past decisions."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC

from msgspec import Struct

from cortexd.routing.effort import Effort
from cortexd.routing.records import RouteRecord


class Share(Struct, frozen=True):
    """The decisions of one day, platform or rule."""

    name: str
    total: int
    efforts: dict[Effort, int]


class Mix(Struct, frozen=True):
    total: int
    applied: int
    """The rest were made in shadow mode, or gave way to an effort set by hand."""
    efforts: dict[Effort, int]
    by_day: tuple[Share, ...]
    """Oldest first, in UTC."""
    by_platform: tuple[Share, ...]
    by_rule: tuple[Share, ...]


_Counts = defaultdict[str, Counter[Effort]]


def mix_of(records: Iterable[RouteRecord]) -> Mix:
    days: _Counts = defaultdict(Counter)
    platforms: _Counts = defaultdict(Counter)
    rules: _Counts = defaultdict(Counter)
    applied = 0
    for record in records:
        days[record.timestamp.astimezone(UTC).date().isoformat()][record.effort] += 1
        platforms[record.platform][record.effort] += 1
        rules[record.rule][record.effort] += 1
        applied += record.override_applied
    overall = sum(days.values(), Counter[Effort]())
    by_day = tuple(sorted(_shares(days), key=lambda share: share.name))
    return Mix(overall.total(), applied, dict(sorted(overall.items())), by_day, _shares(platforms), _shares(rules))


def _shares(counts: _Counts) -> tuple[Share, ...]:
    shares = (Share(name, efforts.total(), dict(sorted(efforts.items()))) for name, efforts in counts.items())
    return tuple(sorted(shares, key=lambda share: (-share.total, share.name)))
