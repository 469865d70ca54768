"""What the router remembers of each session, kept so that an approval still counts after a restart."""

from pathlib import Path

from msgspec import json

from cortexd.routing import Conversation
from cortexd.system.store.database import Store

MAX_SESSIONS = 1_000


def load(store: Store, home: Path, session_id: str) -> Conversation:
    with store.reading() as db:
        query = "SELECT record FROM conversations WHERE home = ? AND session_id = ?"
        row = db.execute(query, (str(home), session_id)).fetchone()
    return json.decode(row[0], type=Conversation) if row else Conversation()


def load_all(store: Store, home: Path) -> dict[str, Conversation]:
    with store.reading() as db:
        rows = db.execute("SELECT session_id, record FROM conversations WHERE home = ?", (str(home),)).fetchall()
    return {session_id: json.decode(record, type=Conversation) for session_id, record in rows}


def save(store: Store, home: Path, session_id: str, conversation: Conversation) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM conversations WHERE home = ? AND session_id = ?", (str(home), session_id))
        if conversation != Conversation():
            row = (str(home), session_id, json.encode(conversation))
            db.execute("INSERT INTO conversations (home, session_id, record) VALUES (?, ?, ?)", row)
            newest_to_drop = "SELECT number FROM conversations ORDER BY number DESC LIMIT 1 OFFSET ?"
            db.execute(f"DELETE FROM conversations WHERE number <= ({newest_to_drop})", (MAX_SESSIONS,))
