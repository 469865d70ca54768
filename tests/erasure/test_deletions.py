"""Real Hermes makes and deletes the sessions."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from cortexd.errors import UnavailableError
from cortexd.hosts.hermes.plugin.sessions import Session, Sessions
from cortexd.routing.service import audit
from tests.routing.profile import Profile, older_row
from tests.support.hermes_db import HermesDatabase
from tests.support.machine import eventually, write

ANA, BEN = "agent:main:discord:dm:7", "agent:main:discord:dm:8"


@pytest.fixture
def profile(machine):
    profile = Profile(machine, machine.hermes_home)
    profile.configure(decision_log=True)
    return profile


@pytest.fixture
def hermes(profile, hermes_python):
    with HermesDatabase(hermes_python, profile.home) as hermes:
        yield hermes


def turn(profile, session_id, word, key=None):
    """What the plugin does in one turn, which leaves `word` in every kind of copy."""
    text = f"Debug the {word} export"
    profile.ask("/v1/context", session_id=session_id, cwd=str(write(profile.home / word / "AGENTS.md", "Hi").parent))
    shutil.rmtree(profile.home / word)
    Sessions().save(profile.home, session_id, Session(session_id, edits=[text]))
    profile.route(text, session_id=session_id, session_key=key)
    profile.ask("/v1/route/usage", session_id=session_id, model="m", prompt_tokens=9_000, cache_read_tokens=0)
    profile.ask("/v1/resolve", session_id=session_id, question=f"Where is the {word} file?", record=True)
    exchange = {"user_message": text, "assistant_response": f"Want me to fix the {word} job and run the tests?"}
    assert profile.ask("/v1/route/reply", session_id=session_id, **exchange)["pending"]
    profile.ask("/v1/checkpoint", session_id=session_id, **exchange)


def chat(hermes, profile, session_id, word, key=None):
    hermes.session(session_id, "Hello", "Hello to you", key=key)
    turn(profile, session_id, word, key)


def copies(machine, word):
    """The names of the files that hold it, apart from Hermes's own. Another process reads, to spare SQLite's locks."""
    found = subprocess.run(["grep", "-rl", "--exclude=state.db*", word, machine.home], capture_output=True, text=True)
    return {path.rpartition("/")[2] for path in found.stdout.splitlines()}


def test_every_copy_of_a_deleted_session_goes_and_no_other(machine, profile, hermes):
    chat(hermes, profile, "ben-1", "walrus", BEN)
    chat(hermes, profile, "ana-1", "quokka", ANA)
    kept = copies(machine, "walrus") - {"cortexd.db-wal"} | {"cortexd.db"}
    assert {"chains.md", "SESSION_RECOVERY.md", "reasoning-router.jsonl"} < copies(machine, "quokka")

    hermes.call("delete_session", session_id="ana-1")

    assert "quokka" not in profile.command("recent")
    assert not copies(machine, "quokka")
    assert not copies(machine, "ana-1")
    assert copies(machine, "walrus") >= kept
    assert profile.route("yes", session_id="ben-1")["route_source"] == "pending_intent"
    assert not profile.warnings()


@pytest.mark.parametrize(
    ("route", "fields"),
    [("/v1/log", {"limit": 99}), ("/v1/router/stats", {}), ("/v1/resolve", {"question": "Where did we leave off?"})],
)
def test_the_only_session_is_gone_before_anything_can_show_it(profile, hermes, route, fields):
    chat(hermes, profile, "terminal", "quokka")
    assert "quokka" in str(profile.ask(route, **fields))

    hermes.call("delete_session", session_id="terminal")

    assert "quokka" not in str(profile.ask(route, **fields))


def test_sessions_pruned_while_the_daemon_was_down_go_unasked_in_every_home(machine, unstarted, hermes_python):
    machine.save_config("watch: {enabled: false}")
    unstarted.start()
    work = Profile(unstarted, machine.hermes_home / "profiles/work")
    with HermesDatabase(hermes_python, work.home) as hermes:
        chat(hermes, work, "ana-1", "quokka", ANA)
        unstarted.stop()
        hermes.call("end_session", session_id="ana-1", end_reason="session_reset")
        hermes.call("prune_sessions", older_than_days=0)
    assert copies(machine, "quokka")

    unstarted.start()

    assert eventually(lambda: unstarted.logged("sessions_deleted"))[0]["sessions"] == 1
    assert not copies(machine, "quokka")


def test_rows_without_a_session_id_go_by_their_chat_and_time_from_rotated_audits_too(machine, profile, hermes):
    def row(word, seconds=0, **more):
        return older_row(word, "low", (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat(), **more)

    before = row("earlier", -60)
    hermes.session("ana-1", "Hello", key=ANA)
    rows = [before, row("quokka", id="released"), row("bens", session_key=BEN), "torn\n"]
    hermes.session("ana-2", "Hello", key=ANA)
    write(profile.audit.with_suffix(".jsonl.2"), "".join([*rows, later := row("later")]))
    profile.command("recent")

    hermes.call("delete_session", session_id="ana-1")
    profile.command("recent")

    assert profile.audit.with_suffix(".jsonl.2").read_text() == "".join([before, *rows[2:], later])


def test_the_older_plugins_row_for_a_first_message_goes_with_the_session_that_it_began(machine, profile, hermes):
    hermes.session("ana-1", "Hello", key=ANA)
    write(profile.audit, older_row("quokka", "low", datetime.now(UTC).isoformat()))
    hermes.session("ana-2", "quokka", key=ANA)
    assert "quokka" in profile.command("recent")

    hermes.call("delete_session", session_id="ana-2")

    assert "quokka" not in profile.command("recent")


@pytest.mark.parametrize(("deleted", "gone", "kept"), [("first", "quokka", "walrus"), ("second", "walrus", "quokka")])
def test_a_session_that_compression_continued_is_told_from_its_continuation(profile, hermes, deleted, gone, kept):
    hermes.session("first", "Hello", key=ANA)
    profile.route("quokka", session_id="first", session_key=ANA)
    hermes.call("end_session", session_id="first", end_reason="compression")
    hermes.session("second", "Hello", parent_session_id="first")
    profile.route("walrus", session_id="first", session_key=ANA)
    profile.ask("/v1/checkpoint", session_id="second", user_message="walrus")

    hermes.call("delete_session", session_id=deleted)

    recent = profile.command("recent")
    assert (gone in recent, kept in recent) == (False, True)


def test_a_later_chain_that_quotes_the_session_goes_and_a_persons_words_stay(machine, profile, hermes):
    hermes.session("ana-1", "We decided to use quokka for the queue.", "Noted.", key=ANA)
    hermes.session("ana-2", "Hello", key=ANA)
    profile.ask("/v1/resolve", session_id="ana-2", question="What did we decide to use for the queue?", record=True)
    profile.ask("/v1/checkpoint", session_id="ana-1", note="A note of mine.")
    profile.ask("/v1/checkpoint", session_id="ana-1", user_message="quokka", assistant_response="quokka\n\nquokka")
    chains, recovery = (profile.home / "memories" / name for name in ("chains.md", "SESSION_RECOVERY.md"))
    year = datetime.now(UTC).year
    write(chains, "My preamble.\n\n" + chains.read_text().replace(f"— {year}", f"— {year + 1}"))
    write(recovery, recovery.read_text() + "\nMy addition.\n")
    assert "quokka" in chains.read_text()

    hermes.call("delete_session", session_id="ana-1")
    profile.command("recent")

    assert not copies(machine, "quokka")
    assert all(copies(machine, words) for words in ("My preamble.", "My addition.", "A note of mine."))


def test_a_checkpoint_that_arrives_after_the_deletion_goes_too(machine, profile, hermes):
    chat(hermes, profile, "terminal", "walrus")
    hermes.call("delete_session", session_id="terminal")
    profile.command("recent")

    profile.ask("/v1/checkpoint", session_id="terminal", user_message="quokka")
    profile.command("recent")

    assert not copies(machine, "quokka")


def test_a_live_chat_that_goes_on_under_its_deleted_id_loses_what_it_said_before(machine, profile, hermes):
    hermes.session("other", "Hello")
    chat(hermes, profile, "ana-1", "quokka", ANA)
    hermes.call("delete_session", session_id="ana-1")
    hermes.session("ana-1", "Hello again", key=ANA)
    profile.route("walrus", session_id="ana-1", session_key=ANA)

    assert "walrus" in profile.command("recent")
    assert not copies(machine, "quokka")


def test_an_approval_that_quotes_the_deleted_sessions_offer_goes_with_it(machine, profile, hermes):
    hermes.session("other", "Hello")
    chat(hermes, profile, "ana-1", "quokka", ANA)
    hermes.call("delete_session", session_id="ana-1")
    hermes.session("ana-1", "Hello again", key=ANA)
    profile.route("yes", session_id="ana-1", session_key=ANA)

    profile.command("recent")

    assert not copies(machine, "quokka")


def test_an_invented_session_and_one_whose_row_comes_late_are_kept(machine, profile, hermes):
    chat(hermes, profile, "ana-1", "quokka", ANA)
    profile.route("walrus", session_id="invented", session_key=ANA)
    profile.route("narwhal", session_id="late")

    hermes.call("delete_session", session_id="ana-1")

    assert all(word in profile.command("recent") for word in ("walrus", "narwhal"))
    hermes.session("late", "narwhal")
    assert "narwhal" in profile.command("recent")
    hermes.call("delete_session", session_id="late")
    assert "narwhal" not in profile.command("recent")


@pytest.mark.parametrize("trouble", ["missing", "no bytes", "garbage", "locked", "new", "new and busier", "backup"])
def test_nothing_is_deleted_when_hermes_cannot_tell(machine, profile, hermes_python, trouble):
    path, backup = profile.home / "state.db", machine.root / "backup.db"
    with HermesDatabase(hermes_python, profile.home) as hermes:
        hermes.session("old", "Hello")
        with closing(sqlite3.connect(path)) as db:
            db.execute("VACUUM INTO ?", (str(backup),))
        chat(hermes, profile, "ana-1", "quokka", ANA)
    before = copies(machine, "quokka")
    machine.restart_engine()
    for part in profile.home.glob("state.db-*"):
        part.unlink()

    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        if trouble == "missing":
            path.unlink()
        elif trouble == "locked":
            other.executescript("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; DELETE FROM sessions")
        else:  # In place, so that the inode is no help.
            path.write_bytes({"garbage": b"No database. " * 999, "backup": backup.read_bytes()}.get(trouble, b""))
        if trouble.startswith("new"):
            with HermesDatabase(hermes_python, profile.home) as hermes:
                if trouble == "new and busier":
                    hermes.session("fresh", *["Hello"] * 9)

        assert "quokka" in profile.command("recent")

    assert copies(machine, "quokka") >= before - {"cortexd.db-wal"}
    assert not profile.warnings()


def test_a_copy_that_cannot_be_removed_is_not_shown_and_is_tried_again(machine, profile, hermes, monkeypatch):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    chat(hermes, profile, "ana-1", "quokka", ANA)
    hermes.call("delete_session", session_id="ana-1")

    with monkeypatch.context() as patch:
        patch.setattr(audit, "write_atomically", no_room)
        with pytest.raises(UnavailableError, match=r"audit.*No space left"):
            profile.command("recent")
        assert "No space left" in profile.warnings()["deletion_unfinished"]
        assert "off" in profile.command("off")

    assert "quokka" not in profile.command("recent")
    assert (copies(machine, "quokka"), profile.warnings()) == (set(), {})


def test_with_the_store_locked_nothing_is_shown_and_the_sweep_finishes_the_work(machine, profile, hermes):
    chat(hermes, profile, "ana-1", "quokka", ANA)
    hermes.call("delete_session", session_id="ana-1")

    with closing(sqlite3.connect(machine.state / "cortexd.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "quokka" not in profile.command("recent") + json.dumps(profile.ask("/v1/log", limit=99))
        assert not profile.warnings()
    machine.engine.sweep_deletions()

    eventually(lambda: not copies(machine, "quokka"))
