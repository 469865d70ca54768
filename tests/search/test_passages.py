from hypothesis import given
from hypothesis import strategies as st

from cortexd.search.passages import LONGEST, split, with_sequel

PIECES = [
    "# Title\n",
    "## Part\n",
    "\n",
    "```\n",
    "- item\n",
    "| a | b |\n",
    "Run this:\n",
    "word " * 90,
    "字" * 900,
    "Hi. ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_passages_are_short_slices_that_start_on_their_line_and_leave_nothing_out(text):
    passages, lines = split(text), text.split("\n")

    assert all(one.text in text and len(with_sequel(one, text)) <= LONGEST for one in passages)
    assert all(one.text.partition("\n")[0] in lines[one.line - 1] for one in passages)
    assert "".join("".join(one.text for one in passages).split()) == "".join(text.split())


def test_a_passage_knows_its_headings_and_a_lead_in_stays_with_its_command():
    text = f"# Shop\n\n## Backups\n\n{'Words. ' * 105}\n\nRun this:\n\n```\n{'restic backup ' * 9}\n```"

    last = split(text)[-1]

    assert (last.text.startswith("Run this:\n\n```"), last.headings, last.line) == (True, ("Shop", "Backups"), 7)
