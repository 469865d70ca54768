import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faults.length import times
from tests.faults.parsers import PARSERS

AWKWARD = [
    "\n",
    "\n---\n",
    "\t",
    ": ",
    "- ",
    "[",
    "]]",
    "{",
    '"',
    "\\",
    "&a ",
    "*a",
    "!!",
    "`",
    "²",
    "9" * 5_000,
    "[a," * 3_000,
]


@st.composite
def edits_of(draw, text):
    """Random text never gets past a parser's first check. A good one with a few slips in it does."""
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        slip = draw(st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=4))
        text = text[:start] + slip + text[start + draw(st.integers(0, 8)) :]
    return text


@pytest.mark.parametrize("name", PARSERS)
def test_any_text_gives_a_sound_result_or_a_refusal(name):
    holds, seed = PARSERS[name]

    settings(max_examples=times(30, soak=500))(given(edits_of(seed))(holds))()
