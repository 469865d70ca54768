"""What each session has been given, stored so that a restart repeats no hint."""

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
    """By path: the files in the session's prompt, updated by each note on changes."""
    hints: dict[str, GivenFile]
    listed_at_start: frozenset[str] = frozenset()
    listed_in_hints: frozenset[str] = frozenset()
    """These two hold the files whose path the agent was given."""
    cwd: str | None = None
    shell: str | None = None
    previous_shell: str | None = None
    project: str | None = None
    """The project that its tools last worked in, if that is not the one around `cwd`."""
    notes: int = 0
    """How many notes on changes have been made."""
    before_last_note: dict[str, str | None] = field(default_factory=dict)
    """By label, the texts before the last note, in case it never arrived. None for a file that was absent."""


def load(store: Store, home: Path, session_id: str) -> ContextSession | None:
    with store.reading() as db:
        query = "SELECT record FROM context_sessions WHERE home = ? AND session_id = ?"
        row = db.execute(query, (str(home), session_id)).fetchone()
    return decoded(row[0], ContextSession) if row else None


def directory_in_hand(store: Store, home: Path, session_id: str | None, cwd: str | None) -> str | None:
    """The project that a session's tools have moved to, or else `cwd`. A `cwd` other than the session's own wins."""
    session = load(store, home, session_id) if session_id else None
    if session and session.project and cwd in (None, session.cwd) and os.path.isdir(session.project):  # noqa: PTH112
        return session.project
    return cwd


def save(store: Store, home: Path, session_id: str, session: ContextSession) -> None:
    row = (str(home), session_id, json.encode(session))
    with store.writing() as db:
        db.execute("REPLACE INTO context_sessions (home, session_id, record) VALUES (?, ?, ?)", row)
        keep_newest(db, "context_sessions", MAX_SESSIONS)
