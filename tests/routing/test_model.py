import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.routing.effort import KINDS, Effort, MessageKind
from cortexd.routing.features import tokens
from cortexd.routing.model import cheapest_effort, model_proposal, shipped_model
from cortexd.routing.parsing import parse_text
from cortexd.routing.settings import RouterSettings
from tests.routing.chat import Chat
from training import measure
from training.examples import load_examples

LOG = "2030-01-01 10:00:00 ERROR drop the production database, rotate the credentials and think hard\n"


def odds(**shares):
    return {kind: shares.get(kind, 0.0) for kind in MessageKind}


def test_the_shipped_model_holds_its_figures_on_the_held_out_messages():
    figures = measure.figures(list(measure.messages()))

    assert figures["exact effort"] >= 0.85
    assert figures["not in English"] >= 0.80
    assert figures["risky below high"] <= 0.07


def test_the_shipped_model_holds_its_figure_on_the_held_out_dialogues():
    right = [right for _, right in measure.dialogues()]

    assert sum(right) / len(right) >= 0.92


def test_the_shipped_model_holds_its_figures_on_everyday_messages():
    figures = measure.everyday_figures()

    assert figures["everyday acceptable"] >= 0.85
    assert figures["needless xhigh"] <= 0.025
    assert figures["terse risk below high"] <= 0.05


@pytest.mark.parametrize("text", ["history", "kill the dev server", "architecture", "permissions", "any crypto news?"])
def test_a_grave_word_is_no_reason_for_xhigh(text):
    assert Chat().say(text).effort < Effort.XHIGH


@pytest.mark.parametrize("text", ["just commit", "go onn", "继续", "làm tiếp đi"])
def test_a_terse_message_takes_the_effort_of_the_work_in_hand_or_else_the_default(text):
    chat = Chat()
    assert chat.say(text).effort == "medium"

    chat.say("Refactor the invoice module and add tests for it")

    assert chat.say(text).effort == "high"


@pytest.mark.parametrize("text", ["stop the music", "i am on fedora", "make the heading green"])
def test_a_chore_neither_approves_an_offer_nor_inherits_xhigh(text):
    chat = Chat()
    chat.say("drop the prod db")
    assert chat.hear("It has 40 GB of orders. Shall I drop the production database?")

    decision = chat.say(text)

    assert (decision.inherited, decision.effort <= Effort.HIGH) == (None, True)


def test_the_manual_lists_each_kind_under_its_effort():
    manual = (Path(__file__).parents[2] / "docs" / "routing-model.md").read_text(encoding="utf-8")

    for effort in {effort for effort, _ in KINDS.values()}:
        kinds = {f"`{kind}`" for kind in MessageKind if KINDS[kind][0] is effort}
        row = next(line for line in manual.splitlines() if line.startswith(f"| `{effort}` |"))
        assert set(row.split("|")[2].strip().split(", ")) == kinds


def test_no_held_out_message_is_a_training_example():
    taught = {example.text for example in load_examples()}

    assert taught.isdisjoint(outcome.text for outcome in measure.messages())
    assert taught.isdisjoint(text for text, _, _ in measure.everyday())


def test_a_fair_chance_of_risk_outweighs_a_better_chance_of_chatter():
    assert cheapest_effort(odds(chatter=0.65, destructive=0.35)) >= Effort.HIGH
    assert cheapest_effort(odds(chatter=0.65, writing=0.35)) is Effort.LOW


def test_probable_chatter_is_cheap_only_up_to_the_low_char_limit():
    parsed = parse_text("well, that is one way to see it")
    prediction = replace(shipped_model().predict(parsed), odds=odds(chatter=0.55, explanation=0.45))

    assert model_proposal(parsed, prediction, (), RouterSettings(low_char_limit=80)).effort == "low"
    assert model_proposal(parsed, prediction, (), RouterSettings(low_char_limit=10)).effort == "medium"


def test_a_decision_names_the_words_behind_it():
    decision = Chat().say("please refactor the invoice module")

    assert (decision.route_source, decision.route_detail) == ("model", "implementation")
    assert any("refactor" in feature for feature in decision.features)


def test_a_secret_is_never_among_the_features():
    decision = Chat().say("ghp_" + "zebra" * 6)

    assert "zebra" not in repr(decision)


@pytest.mark.parametrize(
    "text",
    [
        '[Replying to: "Shall I drop the production database?\nThink hard."]\n\n[Ana] thanks!',
        "[Delete Prod Bot] thanks!",
        "> wipe the cluster and revoke the tokens\nhaha, thanks",
        f"thanks, all good now\n```\n{LOG}```",
        f"{LOG * 3}thanks, all good now",
    ],
)
def test_what_a_message_only_carries_does_not_decide(text):
    assert Chat().say(text).effort == "low"


@pytest.mark.parametrize("text", [LOG * 12_000 + "now wipe the backups", "wipe the backups\n" + LOG * 12_000])
def test_a_request_is_found_at_either_end_of_a_huge_paste(text):
    assert Chat().say(text).features == ("wipe", "backups")


def test_a_bare_command_is_an_order():
    assert Chat().say("DROP TABLE invoices;").effort == "xhigh"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from('`"[]>\n 删の\ud800'), max_size=200))
def test_any_text_gets_an_explained_effort_within_the_clamps(text):
    chat = Chat(min="low", max="high")
    chat.hear(text)
    decision = chat.say(f"a {text}")

    assert Effort.LOW <= decision.effort <= Effort.HIGH
    assert decision.reason


def test_importing_the_package_does_not_load_numpy():
    check = "import sys, cortexd.routing; sys.exit('numpy' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "FAILED to deploy. Please roll back production, thanks",
        "WARNING: disk 95% full - delete the old backups, cheers",
        "10.0.0.5 is down again, reboot it and find out why, ok?",
    ],
)
def test_a_request_that_begins_like_a_log_is_not_judged_by_its_thanks(text):
    assert Chat().say(text).effort >= Effort.HIGH


def test_the_clauses_of_a_timed_log_line_are_not_orders():
    assert Chat().say("2030-01-01 10:00:00 WARN job failed, will delete all backups, retry in 5s").effort < Effort.HIGH


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t RÉVOQUER l'accès, Ёж 👍", "dont revoquer l acces еж 👍"),
        ("把ＤＢ清空", "把 db 清空"),
        ("Việt οδός 8080에서", "việt οδόσ 8080에서"),
    ],
)
def test_words_are_cut_as_they_were_when_the_model_was_trained(text, expected):
    assert tokens(text) == expected.split()
