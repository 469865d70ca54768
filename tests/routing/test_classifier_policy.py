import pytest

from cortexd.routing.classifier import ClassifierAnswer, apply_answer, key_variables
from cortexd.routing.effort import Effort
from tests.routing.chat import Chat

RISKY_QUESTION = "is our oauth login vulnerable to token theft?"


def second_opinion(text, effort, confidence=0.9, **settings):
    chat = Chat(semantic_classifier_enabled=True, **settings)
    return apply_answer(chat.say(text), ClassifierAnswer(Effort(effort), confidence, ("config_change",)), chat.settings)


def test_the_classifier_can_raise_a_terse_message():
    decision = second_opinion("go ahead", "high")

    assert (decision.effort, decision.route_source, decision.route_detail) == ("high", "semantic_classifier", "raised")
    assert "config_change" in decision.matched_groups


def test_it_lowers_a_question_no_further_than_medium():
    decision = second_opinion(RISKY_QUESTION, "none")

    assert (decision.effort, decision.route_detail) == ("medium", "lowered")


def test_it_can_raise_an_order_that_points_at_something_unnamed():
    assert second_opinion("Set this one please", "xhigh").effort == "xhigh"


def test_it_cannot_lower_a_request_for_work():
    assert second_opinion("fix the crash in the importer", "low").effort == "high"


def test_it_cannot_pass_the_clamps():
    decision = second_opinion("go ahead", "ultra", max="high")

    assert (decision.effort, decision.clamped_from) == ("high", "max")


@pytest.mark.parametrize("confidence", [0.74, 7, float("nan")])
def test_an_answer_without_enough_confidence_is_ignored(confidence):
    assert second_opinion("go ahead", "high", confidence).route_source == "default"


@pytest.mark.parametrize("text", ["thanks!", "/status", "can you drop the prod db?", "think hard: why?"])
def test_it_is_not_asked_about_chatter_commands_or_what_a_rule_decided(text):
    assert Chat(semantic_classifier_enabled=True).say(text).classifier_floor is None


@pytest.mark.parametrize("settings", [{}, {"semantic_classifier_enabled": True, "semantic_classifier_max_chars": 20}])
def test_it_is_not_asked_when_off_or_about_a_long_message(settings):
    assert Chat(**settings).say(RISKY_QUESTION).classifier_floor is None


@pytest.mark.parametrize(
    "url",
    [
        "https://api.openai.com/v1/chat/completions",
        "HTTPS://API.OpenAI.com:443/v1/chat/completions",
        "http://127.0.0.1:8080/v1/chat/completions",
        "http://127.8.0.254/",
        "https://localhost:8443/v1",
        "http://[::1]:11434",
    ],
)
def test_openai_and_loopback_may_have_the_openai_key(url):
    assert key_variables(url) == ("CODEX_PROXY_API_KEY", "OPENAI_API_KEY")


@pytest.mark.parametrize(
    "url",
    [
        "",
        "https://llm.example/v1/chat/completions",
        "http://api.openai.com/v1",
        "https://api.openai.com:8443/v1",
        "https://api.openai.com.llm.example/v1",
        "https://api-openai.com/v1",
        "https://api.open\u0430i.com/v1",
        "https://api.opena\u0131.com/v1",
        "https://api.openai.com@llm.example/v1",
        "https://api.openai.com:443@llm.example/v1",
        "https://api.openai.com\\@llm.example/v1",
        "https://api.openai.com\n.llm.example/v1",
        "https://llm.example/https://api.openai.com/",
        "https://llm.example#@api.openai.com/",
        "http://localhost.llm.example/v1",
        "http://localhost:80@llm.example/v1",
        "http://127.0.0.1.llm.example/v1",
        "http://127.0.0.256/v1",
        "http://[::1].llm.example/v1",
        "http://192.168.1.20:8080/v1",
    ],
)
def test_no_other_url_may(url):
    assert key_variables(url) == ("CODEX_PROXY_API_KEY",)
