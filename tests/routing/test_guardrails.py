import pytest

from cortexd.routing.guardrails import GUARDRAILS, requested_effort, requested_risk
from cortexd.routing.parsing import parse_text
from tests.routing.chat import Chat


@pytest.mark.parametrize(("rule", "text"), [(rule.id, text) for rule in GUARDRAILS for text in rule.matches])
def test_a_guardrail_catches_its_examples(rule, text):
    decision = Chat().say(text)

    assert (decision.effort, decision.route_source, decision.route_detail) == ("xhigh", "guardrail", rule)


@pytest.mark.parametrize("text", [text for rule in GUARDRAILS for text in rule.ignores])
def test_a_guardrail_ignores_its_look_alikes(text):
    assert requested_risk(parse_text(text)) is None


@pytest.mark.parametrize(
    "question",
    [
        *("Do I need to rotate the API keys?", "Should I restart the gateway?", "Are we going to drop the prod db?"),
        *("¿Tengo que rotar las claves?", "Preciso reiniciar o gateway?", "Dois-je supprimer la base de données ?"),
        *("Soll ich die Datenbank löschen?", "Стоит ли удалить бэкапы?", "需要重启网关吗？"),
        *("ゲートウェイを再起動する必要がありますか？", "Does this need a gateway restart?"),
    ],
)
def test_asking_whether_to_take_a_risk_is_open_to_the_classifier(question):
    decision = Chat(semantic_classifier_enabled=True).say(question)

    assert decision.route_source != "guardrail"
    assert decision.classifier_floor == "medium"


@pytest.mark.parametrize(
    "order",
    [
        *("can you drop the prod db?", "wipe the backups, ok?", "restart the gateway?", "Still up? Then wipe the db."),
        *("¿puedes rotar las claves?", "kannst du die Datenbank löschen?", "能帮我重启网关吗？"),
        "ゲートウェイを再起動してくれる？",
    ],
)
def test_an_order_put_as_a_question_is_still_an_order(order):
    assert Chat().say(order).route_source == "guardrail"


def test_naming_the_gateway_does_not_make_debugging_architecture():
    assert Chat().say("debug this gateway issue").effort == "high"


@pytest.mark.parametrize(
    ("text", "effort"),
    [
        ("Think hard about this one", "xhigh"),
        ("PIENSALO BIEN antes de contestar", "xhigh"),
        ("pense com calma", "xhigh"),
        ("réfléchis bien", "xhigh"),
        ("denk bitte gründlich nach", "xhigh"),
        ("подумай как следует", "xhigh"),
        ("请仔细思考一下", "xhigh"),
        ("よく考えて答えて", "xhigh"),
        ("xhigh: look at this", "xhigh"),
        ("ultrathink", "max"),
        ("use ultra reasoning", "max"),
        ("use medium effort for this", "medium"),
        ("reasoning effort: minimal", "minimal"),
        ("don't overthink it, which colour?", "low"),
        ("no reasoning, just answer", "none"),
    ],
)
def test_an_effort_can_be_asked_for(text, effort):
    decision = Chat(max="max").say(text)

    assert (decision.effort, decision.route_source) == (effort, "explicit")


@pytest.mark.parametrize(
    "text",
    [
        "I think hard drives are too loud",
        "that was a low effort joke",
        'she kept saying "think hard about it"',
        "what does ultrathink mean",
        "why did that get xhigh",
        "there is no reasoning behind that default, is there",
    ],
)
def test_a_mention_of_effort_is_not_a_request(text):
    assert requested_effort(parse_text(text)) is None


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("No, think harder", "explicit"),
        ("no, piénsalo bien", "explicit"),
        ("trust me — think carefully here", "explicit"),
        ("think hard, I mean it", "explicit"),
        ("think carefully, was the cache to blame", "explicit"),
        ("stop, wipe the backups", "guardrail"),
        ("不用，清空生产库", "guardrail"),
    ],
)
def test_a_word_in_another_clause_does_not_cancel_a_request(text, source):
    decision = Chat().say(text)

    assert (decision.effort, decision.route_source) == ("xhigh", source)


@pytest.mark.parametrize(
    "text", ["no, don't wipe the backups", "fine, but never force push, ok", "好的，不要删除数据库"]
)
def test_a_denial_in_the_same_clause_does(text):
    assert requested_risk(parse_text(text)) is None


@pytest.mark.parametrize("risk", ["wipe the backups", "get rid of all the customer records in production"])
def test_asking_for_little_thought_does_not_make_a_risk_cheap(risk):
    assert Chat().say(f"don't overthink it, {risk}").effort == "xhigh"
