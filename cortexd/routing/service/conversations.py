"""What the router remembers of each session, kept so that an approval still counts after a restart."""

from pathlib import Path

from msgspec import json

from cortexd.core.store.database import Store, decoded
from cortexd.core.store.trimming import keep_newest
from cortexd.routing.decision import Conversation

MAX_SESSIONS = 1_000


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
