import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cortexd.cli import asking, main
from cortexd.errors import BadInputError
from cortexd.memory.service import checkpoints
from cortexd.memory.service.checkpoints import read_checkpoint, read_checkpoints, recovery_path
from tests.support.machine import write


@pytest.fixture
def home(machine):
    machine.hermes_home.mkdir()
    return machine.hermes_home


def turn(machine, session, asked, answered=None, **fields):
    return machine.ask("/v1/checkpoint", session_id=session, user_message=asked, assistant_response=answered, **fields)


def test_a_note_becomes_a_checkpoint_and_the_recovery_file(machine, home):
    assert machine.cli("checkpoint", input="Parser done; tests come next.\n").returncode == 0

    ((path, note),) = read_checkpoints(home)

    assert (note.body, note.project) == ("Parser done; tests come next.", str(machine.home))
    assert note.visible_to("any chat")
    assert recovery_path(home).read_text() == path.read_text()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_piped_note_keeps_its_letters_in_any_encoding(machine, home, monkeypatch, encoding):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("The café page is done.".encode(encoding))))

    assert main(["checkpoint"]) == 0
    asking._engine.cache_clear()

    assert read_checkpoint(recovery_path(home)).body == "The café page is done."


def test_a_session_keeps_its_last_exchanges_short_and_masked(machine, home):
    for number in range(7):
        turn(machine, "s", f"Step {number}?\n## Asked", f"password: hunter22 {'and so on ' * 5_000}Next: tests.")

    ((path, session),) = read_checkpoints(home)

    assert [f"Step {number}" in session.body for number in range(7)] == [False] * 2 + [True] * 5
    assert session.body.endswith("Next: tests.")
    assert "hunter22" not in session.body
    assert path.stat().st_size < 8_000


def test_an_interrupted_turn_is_marked_until_it_is_answered(machine, home):
    turn(machine, "s", "Migrate the db", interrupted=True)
    assert read_checkpoint(recovery_path(home)).interrupted

    turn(machine, "s", "Migrate the db", "Done.")
    recovery = read_checkpoint(recovery_path(home))
    assert (recovery.interrupted, recovery.body.count("Migrate")) == (False, 1)


def test_a_checkpoint_is_visible_to_its_own_chat_alone(machine, home):
    with closing(sqlite3.connect(home / "state.db")) as db, db:
        db.execute("CREATE TABLE sessions (id, session_key)")
        db.execute("INSERT INTO sessions VALUES ('before-new', 'telegram:ann')")
    turn(machine, "before-new", "Plan the surprise party")
    turn(machine, '../../unknown\nchat: "telegram:bob"', "Hello")

    visible = {
        chat: [one.body for _, one in read_checkpoints(home) if one.visible_to(f"telegram:{chat}")]
        for chat in ("ann", "bob")
    }

    assert visible == {"ann": ["## Asked\n\n> Plan the surprise party"], "bob": []}


def test_old_checkpoints_go_but_never_what_someone_else_wrote(machine, home, monkeypatch):
    monkeypatch.setattr(checkpoints, "MAX_KEPT", 2)
    write(recovery_path(home), "My own recovery notes.")
    write(home / "memories/checkpoints/session-mine.md", "My own checkpoint.")
    machine.ask("/v1/checkpoint", note="A note.")
    for number in range(5):
        turn(machine, f"s{number}", "Hello")

    kept = [one for _, one in read_checkpoints(home)]

    assert len([one for one in kept if one.session]) == 2
    assert {one.body for one in kept if not one.session} == {"My own recovery notes.", "My own checkpoint.", "A note."}


def test_automatic_checkpoints_can_be_turned_off(machine, home):
    machine.save_config("memory: {automatic_checkpoints: off}")

    assert turn(machine, "s", "Hello") == {"path": None, "recovery": None}
    assert list(home.iterdir()) == []
    assert machine.ask("/v1/checkpoint", note="Notes are still saved.")["path"]


def test_a_checkpoint_needs_a_hermes_home_and_something_to_say(machine):
    with pytest.raises(BadInputError, match="no Hermes home"):
        machine.ask("/v1/checkpoint", note="Done.")
    machine.hermes_home.mkdir()
    with pytest.raises(BadInputError, match="nothing to record"):
        machine.ask("/v1/checkpoint", note=" ")


def test_a_checkpoint_older_than_the_last_commit_is_stale(machine, home):
    project = machine.repository()
    machine.git(project, "commit", "-qm", "Start", "--allow-empty")
    path = machine.ask("/v1/checkpoint", note="Started.", cwd=project)["path"]
    assert machine.ask("/v1/memory", staleness=True)["stale"] == []

    machine.env["GIT_COMMITTER_DATE"] = "2099-01-01T00:00:00Z"
    machine.git(project, "commit", "-qm", "Go on", "--allow-empty")

    (stale,) = machine.ask("/v1/memory", staleness=True)["stale"]
    assert (stale["path"], stale["indicator"]) == (path, "checkpoint_before_commit")


def test_every_project_s_checkpoint_is_checked(machine, home):
    project = machine.repository({f"{number}/README": "" for number in range(8)})
    machine.env["GIT_COMMITTER_DATE"] = "2099-01-01T00:00:00Z"
    machine.git(project, "commit", "-qm", "Start", "--allow-empty")
    paths = {machine.ask("/v1/checkpoint", note="Started.", cwd=project / str(number))["path"] for number in range(8)}

    assert {stale["path"] for stale in machine.ask("/v1/memory", staleness=True)["stale"]} == paths


def test_what_was_added_to_the_recovery_file_outlives_the_next_checkpoint(machine, home):
    turn(machine, "s1", "Start", "Started")
    write(recovery_path(home), recovery_path(home).read_text() + "Ring the bank first.\n")

    turn(machine, "s1", "Go on", "Done")
    turn(machine, "s1", "Thanks", "Welcome")

    assert sorted("Ring the bank" in one.body for _, one in read_checkpoints(home)) == [False, True]


def test_a_note_that_is_too_long_is_refused_rather_than_cut(machine, home):
    with pytest.raises(BadInputError, match="4,000 characters"):
        machine.ask("/v1/checkpoint", note="word " * 1_000)


def test_a_note_full_of_nuls_can_be_read_back(machine):
    machine.hermes_home.mkdir(exist_ok=True)

    path = machine.ask("/v1/checkpoint", note="Half" + "\0" * 999 + " done.")["path"]

    assert read_checkpoint(Path(path)).body == "Half done."
