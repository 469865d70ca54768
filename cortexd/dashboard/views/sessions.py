"""Hermes's session history, by day."""

from collections.abc import Mapping
from itertools import groupby

from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.paging import PAGE_SIZE, neighbours, offset
from cortexd.errors import BadInputError
from cortexd.hosts.hermes.history import History

_MESSAGES = 200


def sessions(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    start = offset(query)
    found = History(source.home).sessions(PAGE_SIZE + 1, start)
    days = groupby(found[:PAGE_SIZE], key=lambda one: one.started.astimezone().date())
    return {"days": {day: list(group) for day, group in days}, "neighbours": neighbours(start, len(found) > PAGE_SIZE)}


def session(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    name = query.get("id", "")
    if not (messages := History(source.home).recent(name, _MESSAGES)):
        raise BadInputError("there is no such session; Hermes may have pruned it")
    return {"id": name, "messages": messages, "is_cut": len(messages) == _MESSAGES}
