"""Efforts over time, and recent decisions with their reasons."""

from collections.abc import Mapping
from datetime import UTC, datetime

from cortexd.dashboard.chart import chart, segments
from cortexd.dashboard.source import DataSource
from cortexd.routing.service.messages import StatsReply

_PERIODS = {"7": 7, "30": 30, "90": 90}
_RECENT = 50


def routing(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    days = _PERIODS.get(query.get("days", ""), 30)
    return {**efforts(source, days, _RECENT), "periods": _PERIODS.values(), "segments": segments}


def efforts(source: DataSource, days: int, recent: int) -> dict[str, object]:
    stats = source.ask("/v1/router/stats", StatsReply, days=days, recent=recent)
    return {"stats": stats, "chart": chart(stats.by_day, days, datetime.now(UTC).date())}
