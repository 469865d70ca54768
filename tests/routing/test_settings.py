import msgspec
import pytest

from cortexd.routing.effort import Effort
from cortexd.routing.settings import RouterSettings
from tests.routing.chat import Chat

WORK = "add pagination to the invoices endpoint"
RISK = "drop the prod db"


def test_efforts_are_ordered_by_depth_not_by_name():
    assert sorted(set(Effort)) == ["none", "minimal", "low", "medium", "high", "xhigh", "max"]


@pytest.mark.parametrize(("typed", "meant"), [("High", "high"), (" XHIGH ", "xhigh"), ("Ultra", "max")])
def test_an_effort_means_what_the_person_typed(typed, meant):
    assert msgspec.convert({"max": typed}, RouterSettings).max == meant


def test_an_unknown_effort_is_refused():
    with pytest.raises(msgspec.ValidationError, match="huge"):
        msgspec.convert({"default": "huge"}, RouterSettings)


@pytest.mark.parametrize("bounds", [{"min": "medium", "max": "high"}, {"min": "high", "max": "medium"}])
def test_the_clamps_hold_whichever_way_round_they_are(bounds):
    decisions = [Chat(**bounds).say(text) for text in ("thanks", WORK, RISK)]

    assert [(d.effort, d.clamped_from) for d in decisions] == [("medium", "low"), ("high", None), ("high", "xhigh")]


def test_max_is_given_only_where_the_config_allows_it():
    assert Chat().say("use maximum reasoning here").effort == "xhigh"
    assert Chat(max="ultra").say("use maximum reasoning here").effort == "max"


def test_shadow_mode_decides_but_does_not_apply():
    decision = Chat(shadow_mode=True).say(RISK)

    assert (decision.effort, decision.apply) == ("xhigh", False)


@pytest.mark.parametrize(
    ("settings", "text", "platform", "why"),
    [
        ({"enabled": False}, RISK, "discord", "disabled"),
        ({}, RISK, "cli", "platform"),
        ({}, "/reasoning high", "discord", "slash_command"),
        ({}, "[Ana] /new@hermes_bot", "telegram", "slash_command"),
        ({}, " \n", "discord", "empty"),
    ],
)
def test_some_messages_pass_through(settings, text, platform, why):
    decision = Chat(**settings).say(text, platform)

    assert (decision.effort, decision.apply, decision.route_detail) == (None, False, why)


def test_a_path_is_not_a_slash_command():
    assert Chat().say("/var/log is filling up every night, fix that").effort == "high"


@pytest.mark.parametrize("platforms", [["all"], "*", "Discord, CLI", ["cli"]])
def test_platforms_can_be_written_in_several_ways(platforms):
    assert Chat(enabled_platforms=platforms).say("thanks", "cli").apply


def test_the_default_is_for_messages_that_give_nothing_to_go_by():
    assert Chat(default="high").say("...").effort == "high"
    assert Chat(default="high").say("thanks").effort == "low"


def test_the_threshold_counts_kinds_of_demanding_work():
    text = "fix the retry bug and add tests"

    assert Chat().say(text).effort == "high"
    assert Chat(xhigh_high_match_threshold=2).say(text).effort == "xhigh"


def test_the_threshold_does_not_count_words_in_chatter():
    assert Chat(xhigh_high_match_threshold=2).say("thanks for the fix and the tests, great work!").effort == "low"


def test_a_rule_needs_all_of_its_conditions():
    chat = Chat(rules=[{"pattern": "pay(roll|slip)", "platform": "Telegram", "chat": -100, "effort": "xhigh"}])

    assert chat.say("thanks for the PAYSLIP", "telegram", "-100").route_source == "user_rule"
    assert chat.say("thanks for the payslip", "telegram", "7").effort == "low"
    assert chat.say("thanks for the payslip", "discord", "-100").effort == "low"
    assert chat.say("thanks", "telegram", "-100").effort == "low"


def test_the_first_matching_rule_decides():
    chat = Chat(rules=[{"pattern": "invoices", "effort": "minimal"}, {"platform": "discord", "effort": "xhigh"}])

    assert chat.say(WORK).effort == "minimal"


def test_a_cheap_rule_yields_to_risk_and_to_an_explicit_request():
    chat = Chat(rules=[{"platform": "discord", "effort": "low"}])

    assert [chat.say(text).effort for text in (WORK, RISK, "think hard: tea or coffee")] == ["low", "xhigh", "xhigh"]


@pytest.mark.parametrize(
    ("rule", "advice"), [({"effort": "low"}, "needs a"), ({"effort": "low", "pattern": "(?<=a)b"}, "use RE2 syntax")]
)
def test_a_bad_rule_says_what_to_do(rule, advice):
    with pytest.raises(msgspec.ValidationError, match=advice):
        Chat(rules=[rule])
