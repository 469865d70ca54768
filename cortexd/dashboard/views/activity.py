"""The pages for Hermes's activity: routing, usage, sessions and recorded chains."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.dashboard.drawing import chart, segments
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.parts import PAGE_SIZE, number_in, page_links
from cortexd.errors import BadInputError, MissingError, UnreadableError
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.home import memories_folder
from cortexd.resolve.records import CHAINS_FILE, CONFLICTS_FILE, ChainRecord, newest_first
from cortexd.routing.service import wording as routing_wording
from cortexd.routing.service.messages import StatsReply
from cortexd.text.secrets import mask
from cortexd.usage import wording as usage_wording
from cortexd.usage.service import UsageReply
from cortexd.usage.totals import Measured

_PERIODS = {"7": 7, "30": 30, "90": 90}
_RECENT_DECISIONS = 50
_MAX_MESSAGES = 200


def routing(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    days = _PERIODS.get(query.get("days", ""), 30)
    return efforts(source, days, _RECENT_DECISIONS) | {
        "periods": _PERIODS.values(),
        "segments": segments,
        "wording": routing_wording,
    }


def efforts(source: DataSource, days: int, recent: int) -> dict[str, object]:
    stats = source.ask("/v1/router/stats", StatsReply, days=days, recent=recent)
    by_day = {share.name: share.efforts for share in stats.by_day}
    return {"stats": stats, "chart": chart(by_day, days, datetime.now(UTC).date()), "router": source.router_settings()}


def usage(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    reply = source.ask("/v1/usage", UsageReply, days=_PERIODS.get(query.get("days", ""), 30))
    return {
        "usage": reply,
        "chart": chart({day.name: _stacked(day) for day in reply.by_day}, reply.days, datetime.now(UTC).date()),
        "legend": _stacked(reply.measured),
        "periods": _PERIODS.values(),
        "wording": usage_wording,
    }


def sessions(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    history, start = History(source.home), number_in(query, "from")
    totals = Counter(started.astimezone().date() for started in history.session_starts())
    days = groupby(history.sessions(PAGE_SIZE, start), key=lambda one: one.started.astimezone().date())
    return {
        "days": {day: list(group) for day, group in days},
        "totals": totals,
        "page_links": page_links(start, totals.total() > start + PAGE_SIZE),
    }


def session(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    name = query.get("id", "")
    if not (messages := History(source.home).recent(name, _MAX_MESSAGES)):
        raise BadInputError("there is no such session; Hermes may have pruned it")
    return {"id": name, "messages": messages, "is_cut": len(messages) == _MAX_MESSAGES}


def chains(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    folder = memories_folder(source.home)
    return {"chains": _newest_first(folder / CHAINS_FILE), "conflicts": _newest_first(folder / CONFLICTS_FILE)}


def _stacked(tokens: Measured) -> dict[str, int]:
    read = tokens.cache_read_tokens
    return {"cached": read, "uncached": tokens.prompt_tokens - read, "output": tokens.output_tokens}


def _newest_first(path: Path) -> list[ChainRecord]:
    try:
        return newest_first(mask(read_text(path).text))
    except MissingError:
        return []
    except UnreadableError as error:
        raise UnreadableError(f"{path} is not shown, because {error}") from error
