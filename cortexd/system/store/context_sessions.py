"""What each session has been given, kept so that a restart repeats no hint."""

from pathlib import Path

from msgspec import Struct, json

from cortexd.context import AgentsMode
from cortexd.system.store.database import Store, decoded
from cortexd.system.store.trimming import keep_newest

MAX_SESSIONS = 1_000


class GivenFile(Struct, frozen=True):
    label: str
    digest: str
    text: str


class ContextSession(Struct, frozen=True):
    agents_md: AgentsMode | None
    max_chars: int | None
    start: dict[str, GivenFile]
    """By path. What the session's prompt held, brought up to date by each note on changes."""
    hints: dict[str, GivenFile]


def load(store: Store, home: Path, session_id: str) -> ContextSession | None:
    with store.reading() as db:
        query = "SELECT record FROM context_sessions WHERE home = ? AND session_id = ?"
        row = db.execute(query, (str(home), session_id)).fetchone()
    return decoded(row[0], ContextSession) if row else None


def save(store: Store, home: Path, session_id: str, session: ContextSession) -> None:
    row = (str(home), session_id, json.encode(session))
    with store.writing() as db:
        db.execute("REPLACE INTO context_sessions (home, session_id, record) VALUES (?, ?, ?)", row)
        keep_newest(db, "context_sessions", MAX_SESSIONS)
