"""What each session has been given, kept so that a restart repeats no hint."""

import os
from pathlib import Path

from msgspec import Struct, field, json

from cortexd.context.settings import AgentsMode
from cortexd.core.store import Store, decoded, keep_newest

MAX_SESSIONS = 1_000


class GivenFile(Struct, frozen=True):
    label: str
    digest: str
    text: str
    limit: int | None = None


class ContextSession(Struct, frozen=True):
    agents_md: AgentsMode | None
    max_chars: int | None
    start: dict[str, GivenFile]
    """By path. What the session's prompt held, brought up to date by each note on changes."""
    hints: dict[str, GivenFile]
    listed_at_start: frozenset[str] = frozenset()
    listed_in_hints: frozenset[str] = frozenset()
    """These two hold the files that the agent was given the path of."""
    cwd: str | None = None
    shell: str | None = None
    previous_shell: str | None = None
    project: str | None = None
    """The project in hand, once its tools have worked in another than that of `cwd`."""
    notes: int = 0
    """How many notes on changes have been made."""
    before_last_note: dict[str, str | None] = field(default_factory=dict)
    """By label, the texts that the last note changed, in case it never arrived. None for a file that was not there."""


def load(store: Store, home: Path, session_id: str) -> ContextSession | None:
    with store.reading() as db:
        query = "SELECT record FROM context_sessions WHERE home = ? AND session_id = ?"
        row = db.execute(query, (str(home), session_id)).fetchone()
    return decoded(row[0], ContextSession) if row else None


def directory_in_hand(store: Store, home: Path, session_id: str | None, cwd: str | None) -> str | None:
    """The project that a session's tools have moved to, unless `cwd` names another place than where it started."""
    session = load(store, home, session_id) if session_id else None
    if session and session.project and cwd in (None, session.cwd) and os.path.isdir(session.project):  # noqa: PTH112
        return session.project
    return cwd


def save(store: Store, home: Path, session_id: str, session: ContextSession) -> None:
    row = (str(home), session_id, json.encode(session))
    with store.writing() as db:
        db.execute("REPLACE INTO context_sessions (home, session_id, record) VALUES (?, ?, ?)", row)
        keep_newest(db, "context_sessions", MAX_SESSIONS)
