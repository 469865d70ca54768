"""Whether the effort changes, once a session has a warm cache."""

import json
from datetime import UTC, datetime

import pytest

from tests.routing.cached_session import CLAUDE, DESIGN, GPT, QUESTION, RISKY, THANKS, WORK, CachedSession
from tests.routing.profile import Profile

KEPT = "wanted low; kept high, since a change would re-read 84,000 tokens"


@pytest.fixture
def profile(machine):
    machine.hermes_home.mkdir()
    return Profile(machine, machine.hermes_home)


def warm(machine, effort, **options):
    session = CachedSession(machine, **options)
    session.call(effort)
    return session


@pytest.mark.parametrize("model", [CLAUDE, GPT, "us.anthropic.claude-sonnet-4-6", "openai/o3"])
def test_chatter_keeps_a_long_warm_conversations_effort(machine, model):
    reply = warm(machine, "high", model=model).route(THANKS)

    assert (reply["effort"], reply["wanted"], reply["apply"]) == ("high", "low", True)
    assert reply["reason"].startswith(KEPT)


def test_the_explanation_is_in_the_log_and_the_records(machine, profile):
    profile.configure(decision_log=True)

    warm(machine, "high").route(THANKS)

    [event], [row] = profile.events("route"), profile.rows()
    assert (KEPT in event["message"], event["fields"]["wanted"]) == (True, "low")
    assert (row["effort"], row["wanted"], KEPT in row["reason"]) == ("high", "low", True)
    assert KEPT in profile.command("recent")
    assert profile.ask("/v1/router/stats")["kept"] == 1


@pytest.mark.parametrize(
    ("current", "text", "effort"),
    [
        ("low", WORK, "high"),
        ("medium", DESIGN, "xhigh"),
        ("none", QUESTION, "medium"),
        ("high", RISKY, "xhigh"),
        ("high", "think hard about this one", "xhigh"),
        ("xhigh", "don't overthink it, which port was it?", "low"),
        ("high", DESIGN, "high"),
        ("low", QUESTION, "low"),
    ],
)
def test_hard_work_risk_and_a_request_change_the_effort_at_any_price(machine, current, text, effort):
    assert warm(machine, current, tokens=900_000).route(text)["effort"] == effort


def test_an_approval_of_risky_work_raises_it(machine):
    session = CachedSession(machine)
    session.now = datetime.now(UTC)
    session.call("high")
    offer = "The old orders take 40 GB. Shall I drop the production database and restore only this year?"
    machine.ask("/v1/route/reply", session_id="s", user_message="Why is the disk full?", assistant_response=offer)

    assert session.route("yes")["effort"] == "xhigh"


@pytest.mark.parametrize(
    ("settings", "effort"),
    [
        ({"max": "medium"}, "low"),
        ({"rules": [{"pattern": "thanks", "effort": "minimal"}]}, "minimal"),
        ({"weigh_cache": False}, "low"),
        ({"min": "medium"}, "high"),
    ],
)
def test_the_settings_come_first(machine, profile, settings, effort):
    profile.configure(**settings)

    assert warm(machine, "high").route(THANKS)["effort"] == effort


def test_one_command_restores_routing_by_message(machine, profile):
    session = warm(machine, "high")

    assert "not weighed" in profile.command("cache off")

    assert session.route(THANKS)["effort"] == "low"


def test_an_effort_set_by_hand_wins(machine):
    reply = warm(machine, "high").route(THANKS, user_effort="minimal")

    assert (reply["effort"], reply["apply"]) == ("minimal", False)


@pytest.mark.parametrize("fields", [{"model": None}, {"model": GPT}, {"session_id": "another"}, {"home": "/"}])
def test_a_cache_belongs_to_one_model_session_and_profile(machine, fields):
    assert warm(machine, "high").route(THANKS, **fields)["effort"] == "low"


def test_a_small_loss_does_not_hold_it(machine):
    assert warm(machine, "xhigh", tokens=2_000).route(THANKS)["effort"] == "low"


def test_a_return_to_an_effort_that_is_still_cached_is_cheap(machine):
    session = warm(machine, "high")

    assert [session.turn(text) for text in (RISKY, WORK)] == ["xhigh", "high"]


def test_wasted_thought_adds_up_until_a_change_pays(machine):
    session = warm(machine, "xhigh")

    efforts = [session.turn(QUESTION, output=20_000) for _ in range(6)]

    assert (efforts[:2], efforts[-1]) == (["xhigh", "xhigh"], "medium")
    assert efforts == sorted(efforts, reverse=True)


def test_chatter_never_pays_for_a_change(machine):
    session = warm(machine, "high")

    assert {session.turn(THANKS, output=20_000) for _ in range(10)} == {"high"}


def test_a_turn_with_no_message_to_route_keeps_the_effort_too(machine, profile):
    session = warm(machine, "high")

    kept = session.route("", configured_effort="medium")
    elsewhere = session.route("", configured_effort="medium", platform="cli")
    by_hand = session.route("", configured_effort="medium", user_effort="medium")
    session.wait(600)
    cold = session.route("", configured_effort="medium")

    assert (kept["effort"], kept["wanted"], kept["apply"]) == ("high", "medium", True)
    assert [(reply["effort"], reply["apply"]) for reply in (elsewhere, by_hand, cold)] == [(None, False)] * 3
    assert len(profile.events("route")) == 1
    assert json.loads(machine.cli("router", "replay", "--json").stdout)["changes"] == []


def test_replay_weighs_the_cache_as_it_would_have_been(machine, profile):
    session = CachedSession(machine)
    assert [session.turn(text) for text in (WORK, THANKS, QUESTION)] == ["high"] * 3

    same, without = (
        json.loads(machine.cli("router", "replay", *more, "--json").stdout) for more in ([], ["weigh_cache=false"])
    )

    assert (same["changes"], same["reread_after"]) == ([], 0)
    assert [change["after"] for change in without["changes"]] == ["medium", "low"]
    assert (without["reread_before"], without["reread_after"]) == (0, 168_000)
    assert "would re-read about 168,000" in machine.cli("router", "replay", "weigh_cache=false").stdout


def test_eval_compares_what_messages_wanted(machine, profile):
    session = CachedSession(machine)
    for text in (WORK, "thanks a lot!", "thanks a bunch!"):
        session.turn(text)

    report = json.loads(machine.cli("router", "eval", "--output", "json").stdout)

    assert report["confusion"]["low"]["low"] == 2
