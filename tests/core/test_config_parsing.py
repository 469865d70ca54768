import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cortexd.config import Config
from cortexd.core.config_parsing import parse

EXAMPLE = Path(__file__).parents[2] / "config/cortexd.example.yaml"


def keys_of(section, prefix=""):
    for name, value in msgspec.structs.asdict(section).items():
        yield prefix + name
        if isinstance(value, msgspec.Struct):
            yield from keys_of(value, f"{prefix}{name}.")


def test_the_example_has_every_key_at_its_default():
    parsed = parse(EXAMPLE.read_text(), Config())

    assert (parsed.problems, parsed.value) == ([], Config())
    assert parsed.lines.keys() == set(keys_of(Config()))


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("shadow_mode: on", "shadow_mode", True),
        ("enabled: 'No'", "enabled", False),
        ("max: High", "max", "high"),
        ("max: ULTRA", "max", "max"),
        ("default: none", "default", "none"),
        ("semantic_classifier_model: 3.10", "semantic_classifier_model", "3.10"),
        ("semantic_classifier_model: off", "semantic_classifier_model", "off"),
        ("enabled_platforms: discord, cli", "enabled_platforms", ("discord", "cli")),
        ("low_char_limit: 1,000", "low_char_limit", 1_000),
        ("low_char_limit: 010", "low_char_limit", 10),
        ("low_char_limit:", "low_char_limit", 80),
    ],
)
def test_a_value_means_what_the_person_meant(line, key, value):
    parsed = parse(f"router:\n  {line}", Config())

    assert (parsed.problems, getattr(parsed.value.router, key)) == ([], value)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("router:\n  shadow_mod: on", 2, 'unknown key "shadow_mod" under router; did you mean "shadow_mode"?'),
        ("\nshadow_mode: on", 2, 'it belongs under "router"'),
        ("router:\n  max: hihg", 2, 'did you mean "high"?'),
        ("router:\n  max: low\n  max: high", 3, "set twice"),
        ("watch:\n  enabled: maybe", 2, "use true or false"),
        ("context:\n  max_chars: 5", 2, "context.max_chars is out of range"),
        ("context:\n  max_chars: [1]", 2, "takes a single value"),
        ("router:\n  semantic_classifier_timeout_seconds: .inf", 2, "use a number"),
        ("router:\n  semantic_classifier_timeout_seconds: nan", 2, "use a number"),
        ("log_level: info\nprojects: [code/app]", 2, "relative path"),
        ("scan:\n  rules:\n    - id: mine", 3, "lacks pattern"),
        ("router:\n  max: [\n", 2, "not valid YAML"),
        ("router:\n\tmax: low", 2, "spaces, not tabs"),
        ("---\nlog_level: info\n---\n", 3, "remove the --- line"),
        ("- a list", 1, "key: value"),
        ("a: " + "[" * 5_000, 1, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_problem_names_its_line_and_its_fix(text, line, message):
    [problem] = parse(text, Config()).problems

    assert problem.line == line
    assert message in problem.message


def test_aliases_cannot_multiply_without_end():
    bomb = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}*k{n}]\n" for n in range(30))

    assert "single value" in parse(f"k0: &k0 [x]\n{bomb}projects: *k30", Config()).problems[-1].message


def test_a_problem_never_quotes_a_key():
    key = "sk-" + "a1B2" * 8

    for text in (f'router:\n  semantic_classifier_api_key: "{key}', f"router:\n  max: {key}", f"{key}: 1"):
        assert key not in parse(text, Config()).problems[0].message


WORDS = st.sampled_from(
    [*re.findall(r"\w+:", EXAMPLE.read_text()), *"[]{},-\n'\"?|", "\n  ", " ", "&a", "*a", "!!int", "1e999", "\\ud800"]
)


@given(st.lists(WORDS | st.text(max_size=3), max_size=25).map(" ".join))
def test_any_text_gives_settings_or_problems(text):
    parsed = parse(text, Config())

    assert isinstance(parsed.value, Config)
    assert all(problem.line >= 1 and "\n" not in problem.message for problem in parsed.problems)
