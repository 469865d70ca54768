"""The most recent events, for `cortexd log` on machines with and without a system journal."""

from cortexd.core.store.database import Store

MAX_EVENTS = 10_000


def _append(store: Store, event: str, record: bytes) -> None:
    with store.writing() as db:
        number = db.execute("INSERT INTO journal (event, record) VALUES (?, ?)", (event, record)).lastrowid or 0
        db.execute("DELETE FROM journal WHERE number <= ?", (number - MAX_EVENTS,))


def _recent(store: Store, limit: int, event: str | None) -> list[bytes]:
    """Oldest first."""
    with store.reading() as db:
        query = "SELECT record FROM journal WHERE :event IS NULL OR event = :event ORDER BY number DESC LIMIT :limit"
        return [record for (record,) in db.execute(query, {"event": event, "limit": limit})][::-1]
