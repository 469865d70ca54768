"""The router's tables: what it remembers of each session, and its most recent decisions."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import json

from cortexd.core.store import Store, decoded, keep_newest
from cortexd.routing.decision import Conversation

MAX_SESSIONS = 1_000


MAX_RECORDS = 20_000
_PAGE = 200


def load_conversation(store: Store, home: Path, session_id: str) -> Conversation:
    with store.reading() as db:
        query = "SELECT record FROM conversations WHERE home = ? AND session_id = ?"
        row = db.execute(query, (str(home), session_id)).fetchone()
    return (row and decoded(row[0], Conversation)) or Conversation()


def load_conversations(store: Store, home: Path) -> dict[str, Conversation]:
    with store.reading() as db:
        rows = db.execute("SELECT session_id, record FROM conversations WHERE home = ?", (str(home),)).fetchall()
    return {session_id: one for session_id, record in rows if (one := decoded(record, Conversation))}


def save_conversation(store: Store, home: Path, session_id: str, conversation: Conversation) -> None:
    with store.writing() as db:
        key = (str(home), session_id)
        is_new = not db.execute("DELETE FROM conversations WHERE home = ? AND session_id = ?", key).rowcount
        if conversation != Conversation():
            row = (*key, json.encode(conversation))
            db.execute("INSERT INTO conversations (home, session_id, record) VALUES (?, ?, ?)", row)
        if is_new:
            keep_newest(db, "conversations", MAX_SESSIONS)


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
