from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from cortexd.errors import BadInputError
from cortexd.routing import store as conversations
from cortexd.routing.decision import Conversation, Task
from cortexd.routing.effort import Effort
from tests.routing.profile import HARD, Profile
from tests.support.machine import write


@pytest.fixture
def profile(machine):
    return Profile(machine, machine.hermes_home)


def inherits(profile, **fields):
    return profile.route("yes", **fields)["route_source"] == "pending_intent"


def test_an_offer_is_inherited_once_even_after_a_restart(machine, profile):
    offered = profile.offer()
    machine.restart_engine()

    assert profile.effort("yes") == offered["effort"]
    assert not inherits(profile)


def test_an_offer_belongs_to_one_session_of_one_home(machine, profile):
    profile.offer()

    assert not inherits(profile, session_id="another")
    assert not inherits(Profile(machine, machine.folder()))
    assert inherits(profile)


def test_of_many_approvals_at_once_one_inherits(profile):
    profile.offer()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda _: inherits(profile), range(8))) == 1


def test_a_dry_run_leaves_no_trace(profile):
    profile.configure(decision_log=True)
    profile.offer()

    assert inherits(profile, dry_run=True)
    assert not profile.audit.exists()
    assert not profile.events("route")
    assert profile.ask("/v1/router/stats")["total"] == 0
    assert inherits(profile)


def test_only_a_dry_run_may_leave_out_its_platform_and_session(profile):
    assert profile.ask("/v1/route", text=HARD, dry_run=True)["effort"] == "xhigh"
    with pytest.raises(BadInputError, match='"session_id" is missing'):
        profile.ask("/v1/route", text=HARD, platform="discord")


def test_the_sessions_used_longest_ago_are_forgotten(machine, profile, monkeypatch):
    monkeypatch.setattr(conversations, "MAX_SESSIONS", 2)
    busy = Conversation(task=Task(Effort.HIGH, datetime.now(UTC)))
    store = machine.engine.shared.store
    for session_id in "abac":
        conversations.save_conversation(store, profile.home, session_id, busy)

    assert set(conversations.load_conversations(store, profile.home)) == {"a", "c"}


def test_a_damaged_conversation_counts_as_a_new_one(machine, profile):
    profile.offer()
    with machine.engine.shared.store.writing() as db:
        db.execute("UPDATE conversations SET record = ?", (b"{\xff",))

    assert "0 waiting" in profile.command("pending")
    assert not inherits(profile)


def test_a_decision_is_one_journal_line_without_the_message(profile):
    reply = profile.route(HARD, session_key="agent:main:discord:dm:7")

    (event,) = profile.events("route")
    assert (
        event["message"] == f"reasoning-router: session=agent:main:discord:dm:7 effort=xhigh reason={reply['reason']}"
    )
    assert (event["fields"]["id"], event["fields"]["config_revision"]) == (reply["id"], 1)
    assert "billing" not in str(event)


def test_with_both_logs_off_nothing_is_kept(profile):
    profile.configure(log_decisions=False)
    profile.route(HARD)

    assert not profile.events("route")
    assert "both off" in profile.command("recent")


@pytest.mark.parametrize("fields", [{"text": "/new"}, {"text": HARD, "platform": "slack"}])
def test_what_is_not_routed_is_not_logged(profile, fields):
    reply = profile.route(**fields, user_effort="low")

    assert (reply["effort"], reply["apply"]) == (None, False)
    assert not profile.events("route")


def test_an_effort_set_by_hand_wins_and_the_audit_says_why(profile):
    profile.configure(decision_log=True, min="medium")

    reply = profile.route(HARD, user_effort="low")

    assert (reply["effort"], reply["apply"]) == ("low", False)
    (row,) = profile.rows()
    assert (row["override_applied"], row["user_effort"]) == (False, "low")
    assert row["reason"] == "set by hand with /reasoning; the router would have chosen xhigh"


def test_the_route_command_uses_a_platform_that_is_enabled(machine, profile):
    profile.configure(enabled_platforms=["slack"], max="high")

    printed = machine.cli("route", "-", input=HARD).stdout

    assert printed.startswith("high ")
    assert "clamped from" in printed
    assert not profile.events("route")


def test_a_message_piped_from_windows_is_read_in_its_own_encoding(machine):
    with write(machine.root / "message", "drop the prod db".encode("utf-16")).open() as piped:
        assert machine.cli("route", "-", stdin=piped).stdout.startswith("xhigh  asks to destroy")


def test_a_guess_at_a_piped_messages_encoding_is_reported(machine):
    with write(machine.root / "message", "Où est le café de Zoé, déjà ?".encode("cp1252")).open() as piped:
        assert "standard input: it is not valid UTF-8" in machine.cli("route", "-", stdin=piped).stderr
