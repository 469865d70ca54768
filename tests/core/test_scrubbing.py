import sqlite3
from contextlib import closing

import pytest

from cortexd.core import journal
from cortexd.core import store as store_module
from cortexd.core.store import Store, StoreError

SECRET = b"the safe is behind the painting"


def traces(machine):
    return [path.name for path in machine.state.glob("cortexd.db*") if SECRET in path.read_bytes()]


def test_a_scrub_beside_the_daemon_reaches_the_log_and_pages_that_were_freed_carelessly(machine, daemon):
    with closing(sqlite3.connect(machine.state / "cortexd.db", isolation_level=None)) as careless:
        careless.execute("PRAGMA secure_delete = OFF")
        careless.execute("INSERT INTO journal (event, record) VALUES ('old', ?)", (SECRET * 5_000,))
        careless.execute("PRAGMA wal_checkpoint")
        careless.execute("INSERT INTO journal (event, record) VALUES ('old', ?)", (SECRET,))
        careless.execute("DELETE FROM journal WHERE event = 'old'")
    assert sorted(traces(machine)) == ["cortexd.db", "cortexd.db-wal"]

    with closing(Store(machine.state)) as store:
        store.scrub()

    assert not traces(machine)
    assert daemon.ask("/v1/log", event="started")["events"]
    assert not daemon.warnings()


@pytest.mark.parametrize("begin", ["BEGIN", "BEGIN IMMEDIATE"])
def test_a_scrub_that_another_program_prevents_says_so(machine, monkeypatch, begin):
    monkeypatch.setattr(store_module, "_BUSY_SECONDS", 0.05)
    with closing(Store(machine.state)) as store, closing(sqlite3.connect(store.path, isolation_level=None)) as other:
        journal._append(store, "old", SECRET)
        other.execute(begin)
        other.execute("SELECT * FROM journal").fetchall()

        with pytest.raises(StoreError, match="deleted text may remain"):
            store.scrub()
