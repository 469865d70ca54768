import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from cortexd.core import store as store_module
from cortexd.erasure.quotations import Quotations
from tests.memory import world
from tests.support.machine import write

ENTRY = "The user's counsellor is Dr Quillfeather, seen on Fridays."


def holding(machine, word="quillfeather"):
    files = {path for folder in (machine.state, machine.hermes_home) for path in folder.rglob("*") if path.is_file()}
    return sorted(path.name for path in files if word.encode() in path.read_bytes().lower())


def purge(cortexd, *ids):
    code, output = cortexd("forget", "--purge", "--json", *ids)
    assert code == 0, output
    return json.loads(output)


def test_earlier_wordings_and_backups_go_and_the_other_entries_keep_their_undo(memory, cortexd):
    memory.save(ENTRY, "Likes tea.", "Has a cat.")
    entry, tea, _ = memory.entries()
    cortexd("forget", tea["id"])
    memory.save(ENTRY.replace("Quillfeather", "Marchbanks"), "Has a cat.")
    memory.entries()

    purge(cortexd, entry["id"])

    assert holding(memory.machine) + holding(memory.machine, "marchbanks") == []
    assert [one.read_text() for one in memory.machine.state.glob("backups/*/*")] == ["Likes tea.\n§\nHas a cat."]
    assert cortexd("undo", entry["id"])[0] == 2
    assert cortexd("undo")[0] == 0
    assert memory.path().read_text() == "Likes tea.\n§\nHas a cat."


def test_what_quotes_it_goes_while_the_daemon_runs(memory, daemon):
    machine, said = memory.machine, "remember that my counsellor is Dr Quillfeather, and migrate the database"
    machine.save_config("router: {decision_log: true}")
    memory.save(ENTRY, "The editor is Helix.")
    entry = (daemon.ask("/v1/memory"))["entries"][0]
    turn = {"session_id": "s", "user_message": said, "assistant_response": "Saved. Shall I migrate the database?"}
    for text in (said, "thanks"):
        daemon.ask("/v1/route", text=text, platform="telegram", session_id="s")
    daemon.ask("/v1/route/reply", **turn)
    daemon.ask("/v1/checkpoint", **turn)
    for question in ("Who is the user's counsellor?", "What is the editor?", f"Is it true that {ENTRY}"):
        daemon.ask("/v1/resolve", question=question, record=True)
    assert {"chains.md", "SESSION_RECOVERY.md", "reasoning-router.jsonl"} <= set(holding(machine))

    done = machine.cli("memory", "forget", "--purge", entry["id"])

    assert (done.returncode, "agent's own history" in done.stdout) == (0, True)
    assert [one["text"] for one in (daemon.ask("/v1/memory"))["entries"]] == ["The editor is Helix."]
    assert holding(machine) == []
    assert "Helix" in memory.path("chains.md").read_text()
    recent = (daemon.ask("/v1/router/stats", recent=5))["recent"]
    assert [one["message_preview"] for one in recent] == ["thanks", "remember that my …, and migrate the database"]
    daemon.ask("/v1/checkpoint", note="Next.")
    assert not list(memory.path("checkpoints").glob("recovery-*"))


def test_an_event_and_a_free_page_of_the_released_version_go(memory, cortexd):
    entry = memory.one(ENTRY)
    shared = memory.machine.engine.shared
    shared.journal.record("memory", "is unchecked: Quillfeather", path=memory.path(), entry=entry["id"], text=ENTRY)
    with closing(sqlite3.connect(shared.store.path, isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = OFF")
        db.execute("INSERT INTO ledgers (home, record) VALUES ('gone', ?)", (ENTRY * 1_000,))
        db.execute("DELETE FROM ledgers WHERE home = 'gone'")

    purge(cortexd, entry["id"])

    assert holding(memory.machine) == []


@pytest.mark.parametrize("is_in_the_ledger", [True, False])
def test_an_entry_that_was_already_forgotten_can_be_purged(memory, cortexd, is_in_the_ledger):
    entry = memory.one(ENTRY)
    cortexd("forget", entry["id"])
    if not is_in_the_ledger:
        with memory.machine.engine.shared.store.writing() as db:
            db.execute("DELETE FROM ledgers")
    assert entry["id"] in cortexd("history")[1]

    purge(cortexd, entry["id"])

    assert holding(memory.machine) == []


def test_a_conflict_that_kept_only_the_entrys_value_goes(memory, cortexd):
    with world.port() as closed:
        pass
    with world.port() as listening:
        memory.save(f"The API listens on port {closed}.", f"API port: {listening}")
        memory.machine.ask("/v1/resolve", question="Which port is the API on?", record=True)
    assert str(closed) in memory.path("conflicts.md").read_text()

    purge(cortexd, memory.entries()[0]["id"])

    assert str(closed) not in memory.path("conflicts.md").read_text()


def test_only_a_damaged_store_that_holds_the_entry_is_deleted(memory, cortexd):
    entry = memory.one(ENTRY)
    store = memory.machine.engine.shared.store
    store.scrub()
    shutil.copy(store.path, f"{store.path}.damaged-2")
    older = write(store.path.with_name("cortexd.db.damaged-1"), "Likes tea.")

    assert purge(cortexd, entry["id"])["deleted"] == [f"{store.path}.damaged-2"]
    assert (holding(memory.machine), older.exists()) == ([], True)


def test_what_is_not_cortexds_to_change_is_named_and_left(memory, cortexd):
    memory.save("The wifi password is marzipan", "Guests get the wifi by typing marzipan.")
    entry, other = memory.entries()
    own = write(memory.path("checkpoints/mine.md"), "marzipan, for the wifi")

    done = purge(cortexd, entry["id"])

    assert (done["other_entries"], done["other_files"]) == ([other["id"]], [str(own)])
    assert (memory.path().read_text(), own.read_text()) == (other["text"], "marzipan, for the wifi")


def test_one_unknown_id_stops_the_whole_purge(memory, cortexd):
    entry = memory.one(ENTRY)

    assert cortexd("forget", "--purge", entry["id"], "zzzz")[0] == 2
    assert memory.path().read_text() == ENTRY


def test_a_purge_that_a_reader_holds_up_says_so_and_can_be_run_again(memory, cortexd, monkeypatch):
    monkeypatch.setattr(store_module, "_BUSY_SECONDS", 0.05)
    entry = memory.one(ENTRY)
    with closing(sqlite3.connect(memory.machine.engine.shared.store.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM ledgers").fetchall()
        code, output = cortexd("forget", "--purge", entry["id"])

    assert (code, "may remain" in output) == (3, True)
    purge(cortexd, entry["id"])
    assert holding(memory.machine) == []


@pytest.mark.parametrize(
    ("entry", "text", "left"),
    [
        (ENTRY, "ok: MY COUNSELLOR\n> is dr quillfeather, se", "ok: MY …"),
        (ENTRY, "the counsellor is on Fridays", "the counsellor is on Fridays"),
        ("Has asthma. Cycles.", "He has asthma, and cycles.", "He …, and cycles."),
        ("The NAS password is Plum7tree", "try plum7tree", "try …"),
        ("用户每周五下午去看心理医生", "好的，每周五下午去看心理医生。", "好的，…。"),
    ],
)
def test_a_quotation_is_found_in_any_form(entry, text, left):
    assert Quotations([entry]).removed_from(text) == left
