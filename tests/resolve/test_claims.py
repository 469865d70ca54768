from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cortexd.confidence import Action, Claim, Source, SourceKind, Topic, citation
from cortexd.errors import BadInputError
from cortexd.resolve.conflicts import judge

NOW = datetime(2030, 5, 20, 12, tzinfo=UTC)
LIVE, USER, SESSION, MEMORY, DOCS = Source


def ago(**span):
    return NOW - timedelta(**span)


def verdict(*claims, topic=Topic.STATE):
    found = judge(claims, topic, NOW)
    assert found == judge(claims[::-1], topic, NOW)
    return found


def test_citations_show_freshness():
    late_in_chicago = datetime.fromisoformat("2030-01-01T23:00-06:00")

    assert citation(Claim(LIVE, "x")) == "[LC]"
    assert citation(Claim(SESSION, "x", exchanges_ago=4)) == "[SH: -4]"
    assert citation(Claim(MEMORY, "x", at=late_in_chicago)) == "[M: 2030-01-02]"
    assert citation(Claim(DOCS, "x", version="v2.7")) == citation(Claim(DOCS, "x", version="2.7")) == "[D: v2.7]"
    assert verdict(Claim(LIVE, "x"), Claim(MEMORY, "x")).citation == "[LC verified M]"
    assert verdict(Claim(LIVE, "x"), Claim(MEMORY, "y")).citation == "[LC overrode M]"


LIVE_SAYS, USER_SAYS, DOCS_SAY = Claim(LIVE, "live"), Claim(USER, "user"), Claim(DOCS, "docs")
NOTED = Claim(MEMORY, "memory", at=ago(hours=3))


@pytest.mark.parametrize(
    ("winner", "loser", "topic", "rule"),
    [
        *((LIVE_SAYS, NOTED, topic, "live-memory") for topic in Topic),
        *((USER_SAYS, NOTED, topic, "user-memory") for topic in Topic),
        (LIVE_SAYS, DOCS_SAY, Topic.STATE, "live-docs"),
        (DOCS_SAY, LIVE_SAYS, Topic.BEHAVIOR, "live-docs"),
        (NOTED, Claim(SESSION, "said", at=ago(hours=4)), Topic.CUSTOM, "session-memory"),
        (Claim(SESSION, "said", at=ago(hours=2)), NOTED, Topic.CUSTOM, "session-memory"),
        (Claim(SESSION, "said"), NOTED, Topic.CUSTOM, "session-memory"),
        (NOTED, Claim(MEMORY, "older", SourceKind.CHECKPOINT, at=ago(hours=5)), Topic.CUSTOM, "memory-memory"),
        (NOTED, DOCS_SAY, Topic.CUSTOM, "memory-docs"),
        (DOCS_SAY, NOTED, Topic.BEHAVIOR, "memory-docs"),
        (Claim(SESSION, "z", exchanges_ago=2), Claim(SESSION, "a", exchanges_ago=3), Topic.STATE, "session-session"),
        (Claim(SESSION, "z", at=ago(hours=1)), Claim(SESSION, "a", at=ago(hours=2)), Topic.STATE, "session-session"),
        (LIVE_SAYS, USER_SAYS, Topic.STATE, "live-user"),
        (USER_SAYS, LIVE_SAYS, Topic.CUSTOM, "live-user"),
        (LIVE_SAYS, Claim(SESSION, "said"), Topic.CUSTOM, "priority"),
        (Claim(SESSION, "said"), DOCS_SAY, Topic.BEHAVIOR, "priority"),
    ],
)
def test_each_conflict_has_its_rule(winner, loser, topic, rule):
    (conflict,) = verdict(winner, loser, topic=topic).conflicts

    assert (conflict.winner.value, conflict.loser.value, conflict.rule) == (winner.value, loser.value, rule)


def test_a_conflict_costs_both_sides_unless_live_or_the_user_wins():
    contested = verdict(Claim(SESSION, "said"), NOTED, DOCS_SAY)

    assert contested.confidence == 85 - 2 * 15
    assert [(one.loser.confidence, one.loser.action) for one in contested.conflicts] == [
        (75 - 20, Action.DISCARD),
        (85 - 2 * 20, Action.DISCARD),
    ]
    assert (verdict(LIVE_SAYS, NOTED, DOCS_SAY).confidence, verdict(USER_SAYS, NOTED).confidence) == (95, 99)


def test_when_each_claim_loses_once_priority_decides():
    circle = verdict(LIVE_SAYS, Claim(SESSION, "said"), DOCS_SAY, topic=Topic.BEHAVIOR)

    assert circle.winner == LIVE_SAYS
    assert [conflict.rule for conflict in circle.conflicts] == ["priority", "fewest-losses"]


def test_consensus_adds_to_the_best_claim():
    weak = [Claim(MEMORY, "x"), Claim(DOCS, "x", SourceKind.THIRD_PARTY), Claim(SESSION, "x", exchanges_ago=20)]

    assert [verdict(*weak[:count]).confidence for count in (1, 2, 3)] == [75, 80, 85]
    assert verdict(*weak, Claim(LIVE, "x")).confidence == 99


def test_one_origin_and_one_source_each_count_once():
    assert verdict(Claim(MEMORY, "x"), Claim(MEMORY, "x", SourceKind.USER)).confidence == 80
    assert verdict(Claim(MEMORY, "x", origin="call"), Claim(SESSION, "x", origin="call")).confidence == 85
    with_a_second_origin = [Claim(MEMORY, "x", origin="call"), *(Claim(DOCS, "x", origin=o) for o in ("call", "man"))]
    assert verdict(*with_a_second_origin).confidence == 90


CLAIMS = st.builds(
    Claim,
    source=st.sampled_from(Source),
    value=st.sampled_from("abc"),
    kind=st.none(),
    at=st.sampled_from([None, ago(hours=1), ago(days=2), ago(days=9)]),
    exchanges_ago=st.sampled_from([None, 1, 12]),
    origin=st.sampled_from([None, "p", "q"]),
    version=st.none(),
)


@given(st.lists(CLAIMS, min_size=1, max_size=7), st.sampled_from(Topic), st.randoms())
def test_neither_order_nor_repetition_changes_a_verdict(claims, topic, random):
    shuffled = random.sample(claims + claims[:1], len(claims) + 1)

    assert judge(shuffled, topic, NOW) == judge(claims, topic, NOW)


def test_supplied_claims_are_judged_alone_and_the_situation_gives_the_topic(desk):
    desk.remember("The retry limit is 9.")
    claims = [{"source": "live", "value": "3"}, {"source": "docs", "value": "5"}]

    assert desk.ask("What is the retry limit right now?", claims=claims)["answer"] == "3"
    assert desk.ask("How does the retry limit work?", claims=claims)["answer"] == "5"
    assert desk.ask("How does the retry limit work?", claims=claims, topic="state")["answer"] == "3"
    assert desk.ask("What is the retry limit?", claims=[])["answer"] is None


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"question": "  "}, "question is blank"),
        ({"cwd": "src"}, "absolute path"),
        ({"claims": [{"source": "rumour", "value": "x"}]}, "must be one of live"),
        ({"claims": [{"source": "docs", "value": "x", "kind": "checkpoint"}]}, "use one of skill, third_party"),
        ({"claims": [{"source": "memory", "value": "x", "at": "2030-01-01T00:00:00"}]}, "timezone"),
        ({"claims": [{"source": "memory", "value": "x", "at": "0001-01-01T00:00:00+05:00"}]}, "plausible time"),
        ({"claims": [{"source": "live", "value": "x", "verifed": True}]}, 'did you mean "verified"'),
    ],
)
def test_a_bad_request_is_told_what_to_change(machine, fields, complaint):
    with pytest.raises(BadInputError, match=complaint):
        machine.ask("/v1/resolve", **{"question": "Which?"} | fields)
