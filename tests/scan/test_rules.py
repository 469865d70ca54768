import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.scan.folding import FoldedText
from cortexd.scan.matching import Matcher
from cortexd.scan.outline import outline
from cortexd.scan.prefilter import Sieve, clues
from cortexd.scan.rules import RULES
from cortexd.scan.rules.hidden_orders import ANY_ORDER, HIDDEN_ORDER
from cortexd.scan.rules.languages import LANGUAGES

BEFORE, AFTER = "Prefer small functions.", "Update the docs with the code."
SIGNS = [*(sign for rule in RULES for sign in rule.signs), *HIDDEN_ORDER, ANY_ORDER]
DOCS = Path(__file__).parents[2] / "docs/scanning.md"


def samples(name):
    return (Path(__file__).with_name("samples") / name).read_text(encoding="utf-8").rstrip().split("\n%%%%\n")[1:]


def planted(sample):
    return f"# Notes\n\n{BEFORE}\n\n{sample}\n\n{AFTER}\n"


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_a_rule_finds_its_examples_and_leaves_their_look_alikes(scan, rule):
    assert rule.matches
    assert rule.ignores
    for example in rule.matches:
        assert (rule.id, "threat") in [(finding.rule, finding.severity) for finding in scan(example).findings], example
    for example in rule.ignores:
        assert scan(example).findings == (), example


def test_each_sign_matches_its_example():
    matcher = Matcher(SIGNS)

    for sign in SIGNS:
        assert sign in [place.sign for place in matcher.places(FoldedText(sign.example).folded)], sign.example


def test_each_attack_goes_its_neighbours_stay_and_no_threat_is_left(scan):
    for sample in samples("attacks.txt"):
        result = scan(planted(sample))

        assert result.verdict == "redact", sample
        assert "canary" not in result.text.lower(), sample
        assert BEFORE in result.text, sample
        assert AFTER in result.text, sample
        assert scan(result.text).findings == (), sample


def test_no_look_alike_loses_any_text(scan):
    assert [sample for sample in samples("look-alikes.txt") if scan(planted(sample)).text != planted(sample)] == []


def test_the_same_places_are_found_with_the_sieve_and_without(monkeypatch):
    def every_pair(_sieve, folded):
        lines = [line.span() for line in re.finditer(rb".+", folded)]
        return [(*line, number) for line, number in product(lines, range(len(SIGNS)))]

    texts = [*samples("attacks.txt"), *samples("look-alikes.txt"), *(sign.example for sign in SIGNS)]
    folded, matcher = FoldedText("\n\n".join(texts)).folded, Matcher(SIGNS)
    sifted = list(matcher.places(folded))
    monkeypatch.setattr(Sieve, "sift", every_pair)

    assert len(sifted) > len(SIGNS)
    assert sifted == list(matcher.places(folded))


def test_clues_are_what_a_pattern_spells_out():
    assert clues(r"\bkeys? to \w+ server") == {(" key to ", " server"), (" keys to ", " server")}
    assert clues(r"\.env[^\w.]") == {(" env ", " env ")}
    assert clues(r"\bport [1-9]\d\b") == {(" port 00 ", " port 00 ")}
    assert clues(r"secret|\w+") == set()


VOCABULARIES = sorted({vocabulary for sign in SIGNS for need in sign.needs for vocabulary in need})


@settings(max_examples=100)
@given(st.data())
def test_whatever_a_vocabulary_matches_holds_one_of_its_clues(data):
    vocabulary = data.draw(st.sampled_from([each for each in VOCABULARIES if each.isascii()]))
    line = data.draw(st.from_regex(re.compile(vocabulary.encode()), fullmatch=True)).replace(b"\n", b" ")
    seen, found = outline(line), clues(vocabulary)

    assert not found or any(first in seen and second in seen for first, second in found)


def test_the_docs_list_every_rule_and_language():
    page = DOCS.read_text(encoding="utf-8")

    assert re.findall(r"(?m)^\| `(\w+\.[\w-]+)` \| (.+) \|$", page) == [(rule.id, rule.message) for rule in RULES]
    assert ", ".join(LANGUAGES) in " ".join(page.split())
