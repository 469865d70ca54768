"""The ledger of each Hermes home's memory, and when its agent was last reminded."""

from datetime import datetime, timedelta
from pathlib import Path

from msgspec import Struct, field, json

from cortexd.core.store import Store, decoded, keep_newest
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.losses import Loss
from cortexd.text.digest import digest

MAX_HOMES = 200
REMINDER_INTERVAL = timedelta(days=1)


class AgentEnvironment(Struct, frozen=True):
    """The agent's world as its plugin last gave it, so that the timer and the CLI judge as it would."""

    search_path: str | None = None
    project: str | None = None
    sandboxed: bool = False


class Ledger(Struct, frozen=True):
    records: tuple[LedgerRecord, ...] = ()
    environment: AgentEnvironment = field(default=AgentEnvironment(), name="surroundings")
    losses: tuple[Loss, ...] = ()


def load_ledger(store: Store, home: Path) -> Ledger:
    with store.reading() as db:
        row = db.execute("SELECT record FROM ledgers WHERE home = ?", (str(home),)).fetchone()
    return (row and decoded(row[0], Ledger)) or Ledger()


def swap_ledger(store: Store, home: Path, old: Ledger, new: Ledger) -> bool:
    """Save `new`, unless another thread or process has replaced `old` since it was loaded."""
    with store.writing() as db:
        if load_ledger(store, home) != old:
            return False
        db.execute("REPLACE INTO ledgers (home, record) VALUES (?, ?)", (str(home), json.encode(new)))
        keep_newest(db, "ledgers", MAX_HOMES)
    return True


def claim_reminder(store: Store, home: Path, session_id: str | None, now: datetime) -> bool:
    """True for one session a day. It stays true for that one, since a retry or a missed deadline can lose the note."""
    session = session_id and digest(session_id)
    with store.writing() as db:
        row = db.execute("SELECT at, session FROM memory_reminders WHERE home = ?", (str(home),)).fetchone()
        if row and abs(now.timestamp() - row[0]) < REMINDER_INTERVAL.total_seconds():
            return bool(session) and session == row[1]
        values = (str(home), now.timestamp(), session)
        db.execute("REPLACE INTO memory_reminders (home, at, session) VALUES (?, ?, ?)", values)
        keep_newest(db, "memory_reminders", MAX_HOMES)
    return True
