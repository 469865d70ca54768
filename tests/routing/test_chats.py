import pytest

from tests.routing.profile import SECRET, Profile, older_row
from tests.support.hermes_db import HermesDatabase
from tests.support.machine import write

ANA, BEN = "agent:main:discord:dm:7", "agent:main:discord:dm:77"
ANA_IN_GROUP = "agent:main:discord:group:5:7"


@pytest.fixture
def profile(machine):
    profile = Profile(machine, machine.hermes_home)
    profile.route("about the dentist", session_id="ana-1", session_key=ANA)
    profile.route("about the rent", session_id="ana-2", session_key=ANA)
    profile.route("about the party", session_id="ana-3", session_key=ANA_IN_GROUP)
    profile.route("about the lawyer", session_id="ben-1", session_key=BEN)
    profile.route("about the build", session_id="terminal")
    return profile


def command(profile, args, **chat):
    return profile.ask("/v1/router/command", args=args, **chat)["text"]


def subjects(profile, **chat):
    return {part.partition("`")[0] for part in command(profile, "recent 20", **chat).split("about the ")[1:]}


@pytest.mark.parametrize(
    ("chat", "seen"),
    [
        ({"session_key": ANA}, {"dentist", "rent", "past"}),
        ({"session_key": ANA, "session_id": "ana-2"}, {"dentist", "rent", "past"}),
        ({"session_key": ANA_IN_GROUP}, {"party"}),
        ({"session_key": BEN}, {"lawyer"}),
        ({"session_id": "terminal"}, {"build"}),
        ({"session_key": "", "session_id": "terminal"}, {"build"}),
        ({"session_key": "unknown"}, set()),
        ({"session_key": ""}, set()),
        ({}, {"dentist", "rent", "past", "party", "lawyer", "build", "nobody"}),
    ],
)
def test_recent_shows_a_chat_only_its_own_messages(profile, chat, seen):
    write(profile.audit, older_row("about the past", "low") + older_row("about the nobody", "low", session_key=None))

    assert subjects(profile, **chat) == seen


def test_a_session_is_enough_to_name_its_chat(profile, hermes_python):
    with HermesDatabase(hermes_python, profile.home) as hermes:
        hermes.session("ana-2", key=ANA)

        assert subjects(profile, session_id="ana-2") == {"dentist", "rent"}


def test_keys_that_are_masked_alike_are_still_told_apart(profile):
    profile.route("about the first", session_id="one", session_key=f"hook {SECRET}")
    profile.route("about the second", session_id="two", session_key=f"hook {SECRET[:-1]}x")

    assert subjects(profile, session_key=f"hook {SECRET}", session_id="one") == {"first"}


def test_stats_count_the_chats_own_decisions(profile):
    assert command(profile, "stats", session_key=ANA).startswith("Decisions in the last 30 days: 2 ")


@pytest.mark.parametrize("chat", [{"session_key": ANA}, {"session_id": "ana-2"}])
def test_a_chat_sees_and_clears_only_its_own_offer(profile, chat):
    profile.offer("ana-2")
    profile.offer("ben-1")

    assert "1 waiting" in command(profile, "status", **chat)
    assert "ben-1" not in command(profile, "pending", **chat)
    assert command(profile, "pending clear", **chat) == "Pending offers cleared: 1."
    assert profile.route("yes", session_id="ana-2")["route_source"] != "pending_intent"
    assert profile.route("yes", session_id="ben-1")["route_source"] == "pending_intent"
