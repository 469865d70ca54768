"""Extraction, probes and checks together, on the labelled entries."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.memory.extraction import MAX_CHARS, mentions
from tests.memory import world

SETS = sorted(Path(__file__).with_name("entries").glob("*.txt"))


@pytest.mark.parametrize("entries", SETS, ids=lambda path: path.stem)
def test_false_entries_are_caught_and_no_other_raises_an_alarm(machine, entries):
    results = world.results([entries], world.build(machine.home))

    assert [text for text, right, got in results if got == "contradicted" and got not in right] == []
    for wanted in ("contradicted", "confirmed"):
        labelled = [(text, got) for text, right, got in results if right == {wanted}]
        missed = [text for text, got in labelled if got != wanted]
        assert len(missed) <= 0.1 * len(labelled), missed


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

    (claim,) = memory.one(entry)["claims"]

    assert (claim["status"], claim["observed"]) == ("unchecked", excuse)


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
