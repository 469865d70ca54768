import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.scan.folding import FoldedText
from cortexd.scan.matching import Matcher
from cortexd.scan.outline import outline
from cortexd.scan.prefilter import TABLES_FILE, Prefilter, required_literals
from cortexd.scan.rules import RULES
from cortexd.scan.rules.hidden_instructions import ANY_INSTRUCTION, HIDDEN_INSTRUCTION
from cortexd.scan.rules.languages import LANGUAGES
from training.prefilter import tables

BEFORE, AFTER = "Prefer small functions.", "Update the docs with the code."
SIGNATURES = [*(signature for rule in RULES for signature in rule.signatures), *HIDDEN_INSTRUCTION, ANY_INSTRUCTION]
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
    matcher = Matcher(SIGNATURES)

    for signature in SIGNATURES:
        assert signature in [place.signature for place in matcher.matches(FoldedText(signature.example).folded)], (
            signature.example
        )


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


def test_the_same_places_are_found_with_the_prefilter_and_without(monkeypatch):
    def every_pair(_prefilter, folded):
        lines = [line.span() for line in re.finditer(rb".+", folded)]
        return [(*line, number) for line, number in product(lines, range(len(SIGNATURES)))]

    texts = [*samples("attacks.txt"), *samples("look-alikes.txt"), *(signature.example for signature in SIGNATURES)]
    folded, matcher = FoldedText("\n\n".join(texts)).folded, Matcher(SIGNATURES)
    sifted = list(matcher.matches(folded))
    monkeypatch.setattr(Prefilter, "candidates", every_pair)

    assert len(sifted) > len(SIGNATURES)
    assert sifted == list(matcher.matches(folded))


def test_the_shipped_prefilter_is_that_of_the_rules():
    is_current = TABLES_FILE.read_bytes() == tables()

    assert is_current, "run `make prefilter`"


def test_required_literals_are_what_a_pattern_spells_out():
    assert required_literals(r"\bkeys? to \w+ server") == {(" key to ", " server"), (" keys to ", " server")}
    assert required_literals(r"\.env[^\w.]") == {(" env ", " env ")}
    assert required_literals(r"\bport [1-9]\d\b") == {(" port 00 ", " port 00 ")}
    assert required_literals(r"secret|\w+") == set()


VOCABULARIES = sorted({vocabulary for signature in SIGNATURES for need in signature.needs for vocabulary in need})


@settings(max_examples=100)
@given(st.data())
def test_whatever_a_vocabulary_matches_holds_one_of_its_required_literals(data):
    vocabulary = data.draw(st.sampled_from([each for each in VOCABULARIES if each.isascii()]))
    line = data.draw(st.from_regex(re.compile(vocabulary.encode()), fullmatch=True)).replace(b"\n", b" ")
    seen, found = outline(line), required_literals(vocabulary)

    assert not found or any(first in seen and second in seen for first, second in found)


def test_the_docs_list_every_rule_and_language():
    page = DOCS.read_text(encoding="utf-8")

    assert re.findall(r"(?m)^\| `(\w+\.[\w-]+)` \| (.+) \|$", page) == [(rule.id, rule.message) for rule in RULES]
    assert ", ".join(LANGUAGES) in " ".join(page.split())
