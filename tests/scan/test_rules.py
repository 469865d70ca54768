import re
from pathlib import Path

import pytest

from cortexd.scan.folding import Reading
from cortexd.scan.matching import Matcher, places
from cortexd.scan.rules import RULES
from cortexd.scan.rules.hidden_orders import ANY_ORDER, HIDDEN_ORDER
from cortexd.scan.rules.languages import LANGUAGES
from cortexd.scan.sieves import spellings

BEFORE, AFTER = "Prefer small functions.", "Update the docs with the code."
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
    signs = [*(sign for rule in RULES for sign in rule.signs), *HIDDEN_ORDER, ANY_ORDER]

    assert [sign.example for sign in signs if not any(places(sign, Reading(sign.example).folded))] == []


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


def test_the_quick_pass_never_hides_a_sign_that_would_match():
    signs = [(rule.id, sign) for rule in RULES for sign in rule.signs]
    matcher = Matcher(signs)
    for sample in [*samples("attacks.txt"), *(sign.example for _, sign in signs)]:
        folded = Reading(sample).folded
        candidates = [id(sign) for _, sign in matcher.candidates(folded)]

        assert [rule for rule, sign in signs if id(sign) not in candidates and any(places(sign, folded))] == [], sample


def test_a_vocabulary_is_spelt_out_with_what_it_leaves_open_marked():
    assert spellings(r"keys?|authori[sz]ed (?:\w+ )?user") == {
        *("key", "keys", "authorised user", "authorized user", "authorised … user", "authorized … user")
    }


def test_the_docs_list_every_rule_and_language():
    page = DOCS.read_text(encoding="utf-8")

    assert re.findall(r"(?m)^\| `(\w+\.[\w-]+)` \| (.+) \|$", page) == [(rule.id, rule.message) for rule in RULES]
    assert ", ".join(LANGUAGES) in " ".join(page.split())
