"""The ledger of each Hermes home's memory."""

from pathlib import Path

from msgspec import Struct, json

from cortexd.core.store import Store, decoded, keep_newest
from cortexd.memory.ledger import LedgerRecord

MAX_HOMES = 200


class AgentEnvironment(Struct, frozen=True):
    """The agent's world as its plugin last gave it, so that the timer and the CLI judge as it would."""

    search_path: str | None = None
    project: str | None = None
    sandboxed: bool = False


class Ledger(Struct, frozen=True):
    records: tuple[LedgerRecord, ...] = ()
    surroundings: AgentEnvironment = AgentEnvironment()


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
