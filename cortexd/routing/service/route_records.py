"""The most recent routing decisions, so that statistics and replay work with the audit off."""

from collections.abc import Iterator
from pathlib import Path

from cortexd.core.store.database import Store

MAX_RECORDS = 20_000
_PAGE = 200


def append_record(store: Store, home: Path, record: bytes) -> None:
    with store.writing() as db:
        row = db.execute("INSERT INTO route_records (home, record) VALUES (?, ?)", (str(home), record))
        db.execute("DELETE FROM route_records WHERE number <= ?", ((row.lastrowid or 0) - MAX_RECORDS,))


def newest_records(store: Store, home: Path) -> Iterator[bytes]:
    """A page at a time, since every thread waits while the store is read."""
    query = "SELECT number, record FROM route_records WHERE home = ? AND number < ? ORDER BY number DESC LIMIT ?"
    below = 2**63 - 1
    while True:
        with store.reading() as db:
            page = db.execute(query, (str(home), below, _PAGE)).fetchall()
        if not page:
            return
        yield from (record for _, record in page)
        below = page[-1][0]
