"""Removing a deleted session's rows, or a purged memory entry's text, from the store and from damaged stores."""

from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from cortexd.core.store import FILE_NAME, Store, decoded
from cortexd.erasure.quotations import Quotations
from cortexd.hosts.hermes.roster import DeletedSessions

_BY_SESSION = ("conversations", "session_caches", "context_sessions")
_OLDER_PLUGIN_LEAD_SECONDS = 5  # The older plugin logged a chat's first message before Hermes began the session.
_UNNOTICED_SECONDS = 120  # Until a deletion is noticed, a chat that goes on can approve, and so quote, the old offer.
_PAGE_ROWS = 1_000
_TABLES_WITH_TEXT = ("route_records", "conversations", "journal")
_TEXT_FIELDS = ("message", "text", "reason", "evidence", "chain", "features")
"""These and the previews can hold a user's words. Other fields must stay valid, so they are never edited."""


class _Origin(Struct, frozen=True):
    """The fields of a routing decision that identify its session."""

    timestamp: datetime
    id: str | None = None
    session_id: str | None = None
    session_key: str | None = None
    pending_effort: str | None = None


class _EventIds(Struct, frozen=True):
    session_id: str | None = None
    id: str | None = None


class _StoredEvent(Struct, frozen=True):
    timestamp: datetime
    fields: _EventIds


def homes(store: Store) -> list[Path]:
    with store.reading() as db:
        query = " UNION ".join(f"SELECT home FROM {table}" for table in (*_BY_SESSION, "route_records", "ledgers"))
        return [Path(home) for (home,) in db.execute(query)]


def is_deleted_decision(deleted: DeletedSessions, row: bytes) -> bool:
    """`row` is a record of the store, or a line of any version of the audit."""
    origin = decoded(row, _Origin)
    if origin is None:
        return False
    at = origin.timestamp.timestamp()
    if origin.session_id:
        earliest = at - _UNNOTICED_SECONDS if origin.pending_effort else at
        return deleted.had_name(origin.session_id, at) or deleted.had_name(origin.session_id, earliest)
    return deleted.had_key(origin.session_key or "", at if origin.id else at + _OLDER_PLUGIN_LEAD_SECONDS)


def erase(store: Store, home: Path, deleted: DeletedSessions) -> None:
    decisions = _matching(store, "route_records", home, lambda row: is_deleted_decision(deleted, row))
    decision_ids = {origin.id for _, row in decisions if (origin := decoded(row, _Origin))} - {None}

    def is_deleted_event(record: bytes) -> bool:
        event = decoded(record, _StoredEvent)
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
    """Read a page at a time, since every other thread waits while the store is read."""
    condition = "AND home = :home" if home else ""
    query = f"SELECT number, record FROM {table} WHERE number > :above {condition} ORDER BY number LIMIT {_PAGE_ROWS}"
    found: list[tuple[int, bytes]] = []
    above = 0
    while True:
        with store.reading() as db:
            page = db.execute(query, {"above": above, "home": str(home)}).fetchall()
        if not page:
            return found
        found += [(number, record) for number, record in page if matches(record)]
        above = page[-1][0]


def purge_rows(store: Store, entries: Collection[tuple[str, str]], quotations: Quotations) -> int:
    """Remove the quotations, and delete the events of `entries` (file and id). Returns the number of rows changed."""
    decisions: set[str] = set()
    count = 0
    for table in _TABLES_WITH_TEXT:
        with store.reading() as db:
            rows = db.execute(f"SELECT number, record FROM {table}").fetchall()
        changed, deleted = [], []
        for number, record in rows:
            row = _object(record)
            fields = (row or {}).get("fields", {})
            if row is None:  # A damaged row is of no use anyway.
                if quotations.occur_in(_text(record)):
                    deleted.append((number, record))
            elif (fields.get("path"), fields.get("entry")) in entries:
                deleted.append((number, record))
            elif (cleaned := _cleaned(row, quotations, decisions)) != row:
                changed.append((msgspec.json.encode(cleaned), number, record))
        with store.writing(must_last=True) as db:
            db.executemany(f"UPDATE {table} SET record = ? WHERE number = ? AND record = ?", changed)
            db.executemany(f"DELETE FROM {table} WHERE number = ? AND record = ?", deleted)
        count += len(changed) + len(deleted)
    return count


def is_quoting_decision(line: bytes, quotations: Quotations) -> bool:
    """Whether a line of the router's audit, which has the form of a stored decision, contains a quotation."""
    row = _object(line)
    return quotations.occur_in(_text(line)) if row is None else _cleaned(row, quotations, set()) != row


def delete_damaged(store: Store, ids: Collection[str], quotations: Quotations) -> list[Path]:
    """Delete each damaged store that holds the entry, since it cannot be edited. Its readable rows were salvaged."""
    deleted = []
    for path in sorted(store.path.parent.glob(f"{FILE_NAME}.damaged-*")):
        data = path.read_bytes()
        # A page boundary can split the entry's text, so its id is searched for too.
        if any(f'{{"id":"{one}","file"'.encode() in data for one in ids) or quotations.occur_in(_text(data)):
            path.unlink()
            deleted.append(path)
    return deleted


def _cleaned(row: dict[str, Any], quotations: Quotations, decisions: set[str]) -> dict[str, Any]:
    """The row without the quotations. `decisions` collects quoting decisions, whose features repeat the same words."""
    result = dict(row)
    for name, value in row.items():
        if isinstance(value, dict):
            result[name] = _cleaned(value, quotations, decisions)
        elif isinstance(value, str) and (name in _TEXT_FIELDS or name.endswith("_preview")):
            result[name] = quotations.removed_from(value)
        elif isinstance(value, list) and name in _TEXT_FIELDS:
            result[name] = [quotations.removed_from(one) if isinstance(one, str) else one for one in value]
    if row.get("features") and (result != row or row.get("id") in decisions):
        result["features"] = []
        decisions.add(row.get("id", ""))
    return result


def _object(record: bytes) -> dict[str, Any] | None:
    with suppress(msgspec.DecodeError, UnicodeDecodeError, TypeError):
        return msgspec.json.decode(record, type=dict[str, Any])
    return None


def _text(data: bytes | str) -> str:
    text = data if isinstance(data, str) else data.decode(errors="replace")
    return text.replace("\\n", " ")
