"""What the router learns about a provider from its usage."""

import pytest

from tests.routing.cached_session import CLAUDE, DESIGN, GPT, QUESTION, RISKY, THANKS, UNKNOWN, WORK, CachedSession


def is_held(machine, model, pause=0, **options):
    """Whether chatter keeps the effort of a new session with this model, after `pause` seconds."""
    session = CachedSession(machine, model, session_id=f"after {pause} s", **options)
    session.call("high")
    session.call("high")
    session.wait(pause)
    return session.route(THANKS)["effort"] == "high"


def test_with_no_usage_each_message_gets_what_it_wants(machine):
    session = CachedSession(machine)

    assert [session.route(text)["effort"] for text in (WORK, THANKS, QUESTION)] == ["high", "low", "medium"]


@pytest.mark.parametrize(
    ("model", "pause", "held"),
    [(CLAUDE, 240, True), (CLAUDE, 360, False), (GPT, 1_700, True), (GPT, 1_900, False), (UNKNOWN, 0, False)],
)
def test_the_first_guess_is_the_familys(machine, model, pause, held):
    assert is_held(machine, model, pause) is held


@pytest.mark.parametrize("model", [CLAUDE, GPT, UNKNOWN])
def test_a_provider_that_never_caches_has_nothing_to_lose(machine, model):
    session = CachedSession(machine, model, lifetime=0)
    for _ in range(4):
        session.call("high")

    assert [session.turn(text) for text in (THANKS, WORK, QUESTION, THANKS)] == ["low", "high", "medium", "low"]


def test_it_learns_that_a_change_loses_the_cache_and_remembers_that(machine):
    session = CachedSession(machine, UNKNOWN, provider="one")
    assert [session.turn(text) for text in (QUESTION, THANKS, WORK)] == ["medium", "low", "high"]

    machine.restart_engine()

    assert session.route(DESIGN)["effort"] == "high"
    assert is_held(machine, UNKNOWN, provider="one")
    assert not is_held(machine, UNKNOWN, 1, provider="another")


def test_it_learns_that_a_change_keeps_the_cache_and_notices_when_that_ends(machine):
    session = CachedSession(machine, shared=True)
    assert [session.turn(text) for text in (QUESTION, WORK, THANKS, QUESTION)] == ["medium", "high", "low", "medium"]

    session.shared = False
    for effort in ("xhigh", "low") * 3:
        session.cached.clear()
        session.call(effort)

    assert is_held(machine, CLAUDE)


def test_a_hit_on_an_efforts_own_earlier_cache_does_not_count_as_keeping_it(machine):
    session = CachedSession(machine)
    for effort in ("high", "xhigh") * 4:
        session.call(effort)

    assert is_held(machine, CLAUDE)


@pytest.mark.parametrize(
    ("model", "lifetime", "pause", "held"), [(CLAUDE, 3_600, 2_400, True), (GPT, 300, 1_200, False)]
)
def test_it_learns_how_long_a_cache_lasts(machine, model, lifetime, pause, held):
    session = CachedSession(machine, model, lifetime=lifetime)
    for _ in range(4):
        session.call("high")
        session.wait(pause)

    assert is_held(machine, model, pause) is held
    assert is_held(machine, model, 100)


def test_a_lifetime_that_the_request_asks_for_is_believed(machine):
    assert is_held(machine, CLAUDE, 3_000, cache_lifetime_seconds=3_600)


def test_one_chance_miss_changes_nothing(machine):
    session = CachedSession(machine, UNKNOWN, shared=True)
    session.call("high")
    session.call("high")
    session.cached.clear()

    assert session.call("low") == "effort_changed"
    assert not is_held(machine, UNKNOWN)


@pytest.mark.parametrize("cause", ["compacted", "prompt_edited", "expired"])
def test_a_miss_with_another_cause_is_no_evidence_about_effort(machine, cause):
    session = CachedSession(machine, UNKNOWN, tokens=900_000, shared=True)
    session.call("high", prompt_digest="first")

    for number, effort in enumerate(("low", "high") * 3):
        session.rewrite(session.tokens // 2 if cause == "compacted" else session.tokens + 100)
        session.wait(7_200 if cause == "expired" else 0)
        assert session.call(effort, prompt_digest=str(number) if cause == "prompt_edited" else "first") == cause

    assert not is_held(machine, UNKNOWN)


def test_a_cache_that_had_expired_is_not_blamed_on_a_compaction(machine):
    session = CachedSession(machine)
    session.call("high")
    session.wait(600)
    session.rewrite(20_000)

    assert session.call("high") == "expired"


def test_a_prompt_that_only_drops_its_old_thinking_is_not_compacted(machine):
    session = CachedSession(machine, UNKNOWN)
    session.call("medium")

    for effort in ("low", "high"):
        session.tokens -= 900
        assert session.call(effort) == "effort_changed"

    assert is_held(machine, UNKNOWN)


def test_after_a_compaction_only_the_new_prompt_is_at_stake(machine):
    session = CachedSession(machine)
    session.turn(WORK)
    session.turn(RISKY)
    session.rewrite(20_000)
    session.call("xhigh")

    assert "kept xhigh, since a change would re-read 20,000" in session.route(WORK)["reason"]


def test_a_side_task_a_late_report_and_absent_figures_leave_the_session_alone(machine):
    session = CachedSession(machine)
    session.call("high")

    session.call("low", side_task=True)
    for figures in ({}, {"prompt_tokens": 500}):
        machine.ask("/v1/route/usage", session_id="s", model=CLAUDE, effort="low", **figures)
    session.wait(-100)
    session.call("low")
    session.wait(100)

    assert session.route(THANKS)["effort"] == "high"
