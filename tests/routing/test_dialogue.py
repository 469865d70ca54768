import pytest

from tests.routing.chat import Chat

OFFER = "The query has no index. Want me to add one and update the tests?"


def offered(response=OFFER, **settings):
    chat = Chat(**settings)
    chat.say("how long does the report take?")
    chat.hear(response)
    return chat


@pytest.mark.parametrize(
    "answer",
    [
        *("yes", "go ahead", "👍🏿", "sí, dale", "yes, but skip the tests", "no problem, go for it", "[Ana] ok"),
        *("yes, we can tidy up later", "yes, don't wait"),
        *("pode fazer sim", "oui, fonce", "klar, mach", "ну давай", "好，改吧", "はい、頼みます"),
    ],
)
def test_an_approval_inherits_the_offered_effort(answer):
    decision = offered().say(answer)

    assert (decision.effort, decision.route_source) == ("high", "pending_intent")
    assert "add one" in decision.inherited.assistant_preview


@pytest.mark.parametrize(
    "answer",
    [
        *("no", "wait", "yeah no", "ok but not yet", "thanks", "what time is it in Oslo?", "yes? what would it cost?"),
        *("sure, later", "yes but tomorrow", "claro, pero mañana", "oui, plus tard", "да, но позже", "はい、あとで"),
        *("no, don't touch the database", "mejor no", "pas maintenant", "noch nicht", "не надо", "先不要", "やめて"),
    ],
)
def test_anything_else_does_not(answer):
    decision = offered().say(answer)

    assert decision.effort in ("low", "medium")
    assert decision.inherited is None


def test_an_offer_is_good_for_one_message():
    chat = offered()

    assert [chat.say("yes").effort, chat.say("yes").effort] == ["high", "low"]


def test_a_slash_command_leaves_the_offer_open():
    chat = offered()
    chat.say("/status")

    assert chat.say("yes").effort == "high"


@pytest.mark.parametrize(
    ("ttl", "waited", "effort"), [(30, 29, "high"), (30, 30, "low"), (0, 0.5, "high"), (-5, 1, "low")]
)
def test_an_offer_expires_but_not_within_a_minute(ttl, waited, effort):
    chat = offered(pending_intent_ttl_minutes=ttl)
    chat.wait(waited)

    assert chat.say("yes").effort == effort


@pytest.mark.parametrize(("minutes", "effort"), [(0.1, "high"), (600, "low")])
def test_an_offer_outlasts_a_small_step_back_of_the_clock_but_not_a_large_one(minutes, effort):
    chat = offered()
    chat.wait(-minutes)

    assert chat.say("yes").effort == effort


def test_pending_intent_can_be_turned_off():
    assert offered(pending_intent_enabled=False).say("yes").effort == "low"


@pytest.mark.parametrize(
    "response",
    [
        "I added the index and the tests pass. Anything else?",
        "About four seconds. Would you like to see the timings?",
        "It prints this:\n```\nShall I apply the migration? [y/N]\n```",
    ],
)
def test_only_an_offer_of_work_is_remembered(response):
    assert offered().hear(response) is None


@pytest.mark.parametrize(
    "response",
    [
        "Want me to drop the old database?",
        "Should I restart the gateway?",
        "The fix is to wipe the volume and restore it. Shall I proceed?",
    ],
)
def test_a_risky_offer_is_inherited_as_xhigh(response):
    assert offered(response).say("ok").effort == "xhigh"


def test_an_approval_that_adds_a_risk_gets_the_risk_s_effort():
    assert offered().say("yes, and then delete the backups").effort == "xhigh"


def test_asking_for_little_thought_makes_ordinary_work_cheap_but_not_a_risky_offer():
    answer = "yes, don't overthink it"

    assert offered().say(answer).effort == "low"
    assert offered("Want me to drop the old database?").say(answer).effort == "xhigh"


def test_previews_of_the_offer_are_masked():
    chat = Chat()
    chat.say("use password=hunter2hunter2 for the exporter")

    assert "hunter2" not in repr(chat.hear("Want me to put password=hunter2hunter2 in the config and restart it?"))


@pytest.mark.parametrize(
    "follow_up",
    ["still failing", "nope, same error", "sigue sin funcionar", "还是不对", "ERROR worker died\nERROR giving up"],
)
def test_a_follow_up_keeps_the_effort_of_the_task_in_hand(follow_up):
    chat = Chat()
    chat.say("rotate the API keys")
    chat.hear("Done.")

    assert chat.say(follow_up).effort == "xhigh"


@pytest.mark.parametrize("text", ["yes", "thanks", "ok", "👍"])
def test_an_acknowledgement_is_cheap_and_leaves_the_task_in_hand(text):
    chat = Chat()
    chat.say("fix the crash in the importer")

    assert [chat.say(text).effort, chat.say("try again").effort] == ["low", "high"]


def test_a_task_is_forgotten_some_time_after_the_last_response():
    chat = Chat()
    chat.say("fix the crash in the importer")
    chat.wait(45)
    chat.hear("Fixed.")
    assert chat.say("try again").effort == "high"

    chat.wait(31)
    assert chat.say("try again").effort == "medium"


def test_other_work_replaces_the_task_in_hand():
    chat = Chat()
    chat.say("fix the crash in the importer")
    chat.say("write a haiku about spring")

    assert chat.say("try again").effort == "medium"
