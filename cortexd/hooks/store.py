"""What each hooked session has been told, as hashes. No prompt and no text is kept."""

from datetime import datetime

from msgspec import Struct, json

from cortexd.core.store import Store, decoded, keep_newest
from cortexd.hosts.agents import Agent
from cortexd.text.digest import digest

MAX_SESSIONS = 1_000


class HookSession(Struct):
    agent: Agent
    home: str
    cwd: str
    """Where it started, which decides what the agent loaded."""
    at: datetime
    starts_tried: int = 0
    has_started: bool = False
    told: set[str] = set()
    hints: dict[str, str] = {}
    """By path, the digest of each file that cortexd gave it."""


def load_session(store: Store, session_id: str) -> HookSession | None:
    with store.reading() as db:
        row = db.execute("SELECT record FROM hook_sessions WHERE session = ?", (digest(session_id),)).fetchone()
    return decoded(row[0], HookSession) if row else None


def save_session(store: Store, session_id: str, session: HookSession) -> None:
    row = (digest(session_id), json.encode(session))
    with store.writing() as db:
        db.execute("REPLACE INTO hook_sessions (session, record) VALUES (?, ?)", row)
        keep_newest(db, "hook_sessions", MAX_SESSIONS)


def recent_sessions(store: Store) -> list[HookSession]:
    """The latest of each agent in each folder, newest first."""
    with store.reading() as db:
        rows = db.execute("SELECT record FROM hook_sessions ORDER BY number DESC").fetchall()
    latest: dict[tuple[Agent, str], HookSession] = {}
    for session in filter(None, (decoded(row[0], HookSession) for row in rows)):
        latest.setdefault((session.agent, session.cwd), session)
    return list(latest.values())
