import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from cortexd.routing.service.classifier import MAX_AT_ONCE
from tests.routing.classifier_server import ClassifierServer, completion, verdict
from tests.routing.profile import HARD, OFFER, SECRET, Profile
from tests.support.machine import eventually, write

AMBIGUOUS = "Set this one please"
RISKY_QUESTION = "Do I need to rotate the API keys?"


@pytest.fixture
def server():
    with closing(ClassifierServer()) as server:
        yield server


@pytest.fixture
def profile(machine, server, monkeypatch):
    for name in ("CODEX_PROXY_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    profile = Profile(machine, machine.hermes_home)
    enable(profile, server)
    return profile


def enable(profile, server, **settings):
    profile.configure(**{"semantic_classifier_enabled": True, "semantic_classifier_url": server.url} | settings)


def fell_back(reply, note):
    return reply["route_source"] != "semantic_classifier" and reply["apply"] and note in reply["classifier_note"]


def test_its_answer_decides_the_same_turn_within_the_clamps(profile, server):
    enable(profile, server, max="high", semantic_classifier_model="small")
    server.says(verdict("Ultra", risk_categories=["config_change"], reason="applies a setting"))

    reply = profile.route(AMBIGUOUS)

    assert (reply["effort"], reply["clamped_from"], reply["route_source"]) == ("high", "max", "semantic_classifier")
    assert "applies a setting" in reply["reason"]
    assert server.requests[0]["body"]["model"] == "small"


def test_the_request_has_no_field_that_a_reasoning_model_or_a_strict_server_refuses(profile, server):
    profile.route(AMBIGUOUS)

    assert server.requests[0]["body"].keys() == {"model", "messages"}


def test_it_lowers_a_question_about_risky_work_no_further_than_medium(profile, server):
    server.says(verdict("none"))

    assert profile.effort(RISKY_QUESTION) == "medium"
    assert server.requests


def test_a_follow_up_keeps_the_effort_that_it_raised(profile):
    profile.route(AMBIGUOUS)

    reply = profile.route("still failing")

    assert (reply["effort"], reply["route_source"]) == ("xhigh", "follow_up")


def test_a_question_that_it_lowered_leaves_the_earlier_task_in_hand(profile, server):
    server.says(verdict("medium"))
    profile.route("fix the crash in the importer", user_effort="high")
    profile.route(RISKY_QUESTION)

    assert profile.effort("still failing") == "high"


def test_its_answer_to_a_dry_run_is_not_remembered(profile):
    profile.route(AMBIGUOUS, dry_run=True)

    assert profile.route("still failing")["route_source"] != "follow_up"


def test_it_is_not_asked_about_what_is_clear_long_or_set_by_hand(profile, server):
    for text in ("thanks!", "/status", "drop the prod db", HARD):
        profile.route(text, session_id=text)
    profile.route(AMBIGUOUS, user_effort="low")
    enable(profile, server, semantic_classifier_max_chars=5)
    profile.route(AMBIGUOUS)
    enable(profile, server, semantic_classifier_enabled=False)
    profile.route(AMBIGUOUS)

    assert not server.requests


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{verdict('xhigh')}\n```",
        f"Using {{braces}}: {verdict('XHigh', '0.9', risk_categories='ops', reason=None)} Done.",
        f"<think>{verdict('low')}?</think>{verdict('xhigh')}",
        [{"type": "text", "text": verdict("xhigh")}],
    ],
)
def test_the_answer_is_found_however_a_model_wraps_it(profile, server, content):
    server.says(content)

    assert profile.effort(AMBIGUOUS) == "xhigh"


@pytest.mark.parametrize(
    ("status", "body", "note"),
    [
        (500, b"", "HTTP 500"),
        (401, SECRET.encode(), "HTTP 401"),
        (200, b"<html>", "chat completion"),
        (200, b'{"choices": []}', "empty"),
        (200, completion(None), "empty"),
        (200, completion(" "), "empty"),
        (200, completion('{"effort": "high", '), "no JSON"),
        (200, completion(verdict("loud")), "effort that does not exist"),
        (200, completion(verdict(["high"])), "effort that does not exist"),
        (200, completion(verdict("high", float("nan"))), "no confidence"),
        (200, completion(verdict("high", 95)), "no confidence"),
        (200, b" " * 2**19, "more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_falls_back_and_is_reported_until_the_next_success(profile, server, status, body, note):
    server.replies(status, body)

    assert fell_back(profile.route(AMBIGUOUS), note)
    assert note in profile.warnings()["classifier_failing"]
    assert SECRET not in str(profile.ask("/v1/log"))

    server.says(verdict("xhigh"))
    profile.route(AMBIGUOUS, session_id="next")
    assert not profile.warnings()


def test_an_unsure_answer_is_ignored_and_is_no_failure(profile, server):
    server.says(verdict("xhigh", 0.74))

    assert fell_back(profile.route(AMBIGUOUS), "only 74% sure")
    assert not profile.warnings()


def test_an_endpoint_that_is_down_or_misspelt_falls_back(profile, server):
    enable(profile, server, semantic_classifier_url=server.url.removeprefix("http://"))
    assert fell_back(profile.route(AMBIGUOUS), "URL that cannot be used")

    enable(profile, server)
    server.respond = lambda handler: None
    assert fell_back(profile.route(AMBIGUOUS), "broke off")

    server.close()
    assert fell_back(profile.route(AMBIGUOUS), "connection refused")

    enable(profile, server, semantic_classifier_enabled=False)
    profile.route(AMBIGUOUS)
    assert not profile.warnings()


def test_the_timeout_is_at_least_a_second_and_covers_a_reply_that_trickles(profile, server):
    enable(profile, server, semantic_classifier_timeout_seconds=0)
    server.trickles()

    assert fell_back(profile.route(AMBIGUOUS), "did not answer within 1 s")


def test_the_callers_deadline_caps_the_wait(profile, server):
    enable(profile, server, semantic_classifier_timeout_seconds=600)
    server.hangs_until_released()
    profile.route("thanks")

    assert fell_back(profile.route(AMBIGUOUS, deadline_seconds=0.1), "lack of time")
    assert not server.requests
    assert fell_back(profile.route(AMBIGUOUS, deadline_seconds=1), "did not answer within 0.")


def test_a_stuck_classifier_holds_up_no_other_message(machine, daemon, server):
    profile = Profile(daemon, machine.hermes_home)
    enable(profile, server, semantic_classifier_timeout_seconds=50)
    server.hangs_until_released()

    with ThreadPoolExecutor(MAX_AT_ONCE) as pool:
        waiting = [pool.submit(profile.effort, AMBIGUOUS, session_id=f"s{n}") for n in range(MAX_AT_ONCE)]
        eventually(lambda: len(server.requests) == MAX_AT_ONCE)

        assert fell_back(profile.route(AMBIGUOUS), "busy")
        assert profile.effort(HARD, session_id="s0") == "xhigh"
        server.released.set()
        assert {one.result() for one in waiting} == {"xhigh"}


def test_the_key_comes_from_the_config_then_each_variable_in_turn(profile, server, monkeypatch):
    steps = [
        lambda: None,
        lambda: monkeypatch.setenv("OPENAI_API_KEY", "shell"),
        lambda: write(profile.home / ".env", "export OPENAI_API_KEY='file' # Mine.\nCODEX_PROXY_API_KEY=\n"),
        lambda: monkeypatch.setenv("CODEX_PROXY_API_KEY", "proxy"),
        lambda: enable(profile, server, semantic_classifier_api_key="config"),
    ]
    for step in steps:
        step()
        profile.route(AMBIGUOUS, dry_run=True)

    keys = [request["key"] for request in server.requests]
    assert keys == [None, "Bearer shell", "Bearer file", "Bearer proxy", "Bearer config"]


def test_a_url_that_is_not_plainly_openai_or_loopback_gets_only_a_key_that_was_meant_for_it(profile, server):
    url = server.url.replace("/v1/", "?/v1/")  # An odd spelling, so that the mock can stand for another host.
    write(profile.home / ".env", "OPENAI_API_KEY=ambient\nOPENROUTER_API_KEY=other\n")
    enable(profile, server, semantic_classifier_url=url)
    server.replies(401, b"")

    assert fell_back(profile.route(AMBIGUOUS, dry_run=True), "was sent no key; set CODEX_PROXY_API_KEY")

    enable(profile, server, semantic_classifier_url=url, semantic_classifier_api_key="mine")
    profile.route(AMBIGUOUS, dry_run=True)

    assert [request["key"] for request in server.requests] == [None, "Bearer mine"]


def test_the_key_goes_through_no_proxy_and_follows_no_redirect(profile, server, monkeypatch):
    with closing(ClassifierServer()) as elsewhere:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{elsewhere.server_port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        server.replies(307, b"", Location=elsewhere.url)

        assert fell_back(profile.route(AMBIGUOUS), "redirect")
        assert not elsewhere.requests


def test_it_is_told_the_sessions_last_three_messages_and_no_secret(profile, server):
    said = [("user", "old"), ("assistant", "Hello."), ("user", f"key {SECRET}"), ("tool", "x"), ("assistant", OFFER)]
    rows = [*(("s", *one) for one in said), ("other", "user", "private"), ("s", "user", AMBIGUOUS)]
    with closing(sqlite3.connect(profile.home / "state.db")) as db, db:
        db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, timestamp)")
        db.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?, 0)", rows)

    profile.route(AMBIGUOUS)

    assert [one["content"] for one in server.context["recent_messages"]] == ["Hello.", "key [masked]", OFFER]
    assert (server.context["current_user_message"], server.context["last_assistant_intent"]) == (AMBIGUOUS, OFFER)


def test_it_is_still_asked_when_the_history_is_damaged(profile, server):
    write(profile.home / "state.db", "not a database" * 100)

    assert profile.effort(AMBIGUOUS) == "xhigh"
    assert server.context["recent_messages"] == []


def test_a_replay_keeps_its_answer_and_does_not_ask_again(machine, profile, server):
    profile.route(AMBIGUOUS)

    replay = json.loads(machine.cli("router", "replay", "max=high", "--json").stdout)

    assert [(one["after"], one["basis"]) for one in replay["changes"]] == [("high", "classifier")]
    assert len(server.requests) == 1
