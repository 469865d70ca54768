"""The router's tables: what it remembers of each session and each model, and its most recent decisions."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, json

from cortexd.core.store import Store, decoded, keep_newest
from cortexd.routing.cache import Behaviour, SessionCache
from cortexd.routing.decision import Conversation
from cortexd.routing.switching import Hold

MAX_SESSIONS = 1_000
MAX_MODELS = 500
MAX_RECORDS = 20_000
_PAGE = 200


class CacheRecord(Struct, frozen=True):
    session: SessionCache
    hold: Hold | None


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


def load_cache(store: Store, home: Path, session_id: str) -> CacheRecord | None:
    with store.reading() as db:
        query = "SELECT record FROM session_caches WHERE home = ? AND session_id = ?"
        row = db.execute(query, (str(home), session_id)).fetchone()
    return decoded(row[0], CacheRecord) if row else None


def save_cache(store: Store, home: Path, session_id: str, record: CacheRecord) -> None:
    with store.writing() as db:
        key = (str(home), session_id)
        is_new = not db.execute("DELETE FROM session_caches WHERE home = ? AND session_id = ?", key).rowcount
        db.execute(
            "INSERT INTO session_caches (home, session_id, record) VALUES (?, ?, ?)", (*key, json.encode(record))
        )
        if is_new:
            keep_newest(db, "session_caches", MAX_SESSIONS)


def load_behaviour(store: Store, home: Path, provider: str, model: str) -> Behaviour:
    with store.reading() as db:
        query = "SELECT record FROM cache_behaviours WHERE home = ? AND provider = ? AND model = ?"
        row = db.execute(query, (str(home), provider, model)).fetchone()
    return (row and decoded(row[0], Behaviour)) or Behaviour.guess(model)


def save_behaviour(store: Store, home: Path, provider: str, model: str, behaviour: Behaviour) -> None:
    with store.writing() as db:
        query = "INSERT OR REPLACE INTO cache_behaviours (home, provider, model, record) VALUES (?, ?, ?, ?)"
        db.execute(query, (str(home), provider, model, json.encode(behaviour)))
        keep_newest(db, "cache_behaviours", MAX_MODELS)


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
