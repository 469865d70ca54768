"""Removing a deleted session's rows from every table that has any."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from cortexd.core.store.database import Store, decoded
from cortexd.hosts.hermes.roster import Deleted

_BY_SESSION = ("conversations", "context_sessions")
_OLDER_PLUGIN_LEAD_SECONDS = 5  # It logged a chat's first message before Hermes had begun the session.
_PAGE = 1_000


class _Origin(Struct, frozen=True):
    """The part of a routing decision that says whose it is."""

    timestamp: datetime
    id: str | None = None
    session_id: str | None = None
    session_key: str | None = None


class _Fields(Struct, frozen=True):
    session_id: str | None = None
    id: str | None = None


class _Event(Struct, frozen=True):
    timestamp: datetime
    fields: _Fields


def homes(store: Store) -> list[Path]:
    with store.reading() as db:
        query = " UNION ".join(f"SELECT home FROM {table}" for table in (*_BY_SESSION, "route_records", "ledgers"))
        return [Path(home) for (home,) in db.execute(query)]


def is_deleted_decision(deleted: Deleted, row: bytes) -> bool:
    """`row` is a record of the store, or a line of any version of the audit."""
    origin = decoded(row, _Origin)
    if origin is None:
        return False
    at = origin.timestamp.timestamp()
    if origin.session_id:
        return deleted.had_name(origin.session_id, at)
    return deleted.had_key(origin.session_key or "", at if origin.id else at + _OLDER_PLUGIN_LEAD_SECONDS)


def erase(store: Store, home: Path, deleted: Deleted) -> None:
    decisions = _matching(store, "route_records", home, lambda row: is_deleted_decision(deleted, row))
    decision_ids = {origin.id for _, row in decisions if (origin := decoded(row, _Origin))} - {None}

    def is_deleted_event(record: bytes) -> bool:
        event = decoded(record, _Event)
        return event is not None and (
            event.fields.id in decision_ids
            or deleted.had_name(event.fields.session_id or "", event.timestamp.timestamp())
        )

    events = _matching(store, "journal", None, is_deleted_event)
    names = [(str(home), name) for name in deleted.names()]
    with store.writing() as db:
        db.executemany("DELETE FROM route_records WHERE number = ? AND record = ?", decisions)
        db.executemany("DELETE FROM journal WHERE number = ? AND record = ?", events)
        for table in _BY_SESSION:
            db.executemany(f"DELETE FROM {table} WHERE home = ? AND session_id = ?", names)


def _matching(store: Store, table: str, home: Path | None, matches: Callable[[bytes], bool]) -> list[tuple[int, bytes]]:
    """A page at a time, since every thread waits while the store is read."""
    condition = "AND home = :home" if home else ""
    query = f"SELECT number, record FROM {table} WHERE number > :above {condition} ORDER BY number LIMIT {_PAGE}"
    found: list[tuple[int, bytes]] = []
    above = 0
    while True:
        with store.reading() as db:
            page = db.execute(query, {"above": above, "home": str(home)}).fetchall()
        if not page:
            return found
        found += [(number, record) for number, record in page if matches(record)]
        above = page[-1][0]
