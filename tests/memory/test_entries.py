"""Extraction, probes and checks together, on the labelled entries."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.memory.extraction import mentions
from cortexd.memory.extraction.doubts import DOUBTS
from cortexd.memory.extraction.note import MAX_CHARS, note_of
from cortexd.memory.extraction.vetoes import VETOES
from tests.memory import changes, world

SETS = sorted(Path(__file__).with_name("entries").glob("*.txt"))


def test_at_first_sight_most_false_entries_are_caught_and_few_others_raise_an_alarm(machine):
    """Most of the others were written to look like claims."""
    results = world.results(SETS, world.build(machine.home))

    def share(wanted, among):
        labelled = [got for _, right, got in results if among(right)]
        return labelled.count(wanted) / len(labelled)

    assert share("contradicted", lambda right: "contradicted" not in right) <= 0.02
    assert share("contradicted", lambda right: right == {"contradicted"}) >= 0.85
    assert share("confirmed", lambda right: right == {"confirmed"}) >= 0.95


def test_most_changes_are_caught_and_few_harmless_ones_raise_an_alarm(tmp_path):
    counts = changes.outcomes(tmp_path)

    assert (counts["false"], counts["harmless"], counts["early_alarms"]) == (100, 50, 0)
    assert (counts["caught"] >= 90, counts["caught_at_first_sight"] >= 30) == (True, True)
    assert (counts["confirmed"] <= 5, counts["late_alarms"] <= 5) == (True, True)


def applies(rule, example):
    start, end, text = example.index("«"), example.index("»") - 1, example.replace("«", "").replace("»", "")
    found = [one for one in mentions(text) if start <= one.span[0] < end]
    return rule.applies(note_of(text).around(found[0].span), found[0].claim)


@pytest.mark.parametrize("rule", [*VETOES, *DOUBTS], ids=lambda rule: rule.id)
def test_each_rule_keeps_to_its_examples(rule):
    assert [one for one in (*rule.matches, *rule.ignores) if applies(rule, one)] == list(rule.matches)


@pytest.mark.parametrize(
    ("entry", "excuse"),
    [
        ("The notes used to be in ~/notes.", "it is about the past"),
        ("On the VPS the notes are in ~/notes.", "it is about another machine"),
        ("User wants the notes in ~/notes.", "it is a wish or a plan"),
        ("Use full paths, for example ~/notes.", "it is an example"),
        ("Maybe they are in ~/notes.", "it is a condition or a guess"),
        ("They are not in ~/notes.", "it is not asserted"),
        ("They are in ~/notes/<year>.", "it is a pattern or a placeholder"),
    ],
)
def test_what_is_not_claimed_of_this_machine_now_is_not_confirmed_either(memory, entry, excuse):
    (memory.machine.home / "notes").mkdir()

    found = memory.one(entry)

    assert (found["status"], found["claims"][0]["observed"]) == ("unchecked", excuse)


def test_a_sentence_is_never_read_without_its_end():
    assert mentions("Fine. " * (MAX_CHARS // 6 - 4) + "It is in ~/notes and so forth, on the VPS.") == ()


PIECES = (
    '~/a ~/a.yml /etc/x ` " ( ) : = . , ; \n - git 1.2 port 8080 localhost:80 is not in branch main k ★ 在 İ \ue000'
)


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*PIECES.split(" "), " ", " ", " "]), max_size=20).map("".join))
def test_any_text_gives_mentions_that_lie_inside_it(text):
    for mention in mentions(text):
        assert 0 <= mention.span[0] < mention.span[1] <= len(text)
