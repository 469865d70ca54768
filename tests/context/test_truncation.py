import re

from hypothesis import given
from hypothesis import strategies as st

from cortexd.context import truncation

SECTIONS = "\n\n".join(f"## Topic {n}\n\nFirst line of {n},\nand the second of {n}." for n in range(100))


def truncate(text, limit, original):
    return truncation.truncate(text, limit, truncation.Excerpt(original), " Read them in /a/AGENTS.md.")


def test_a_cut_falls_between_blocks_and_names_what_it_left_out():
    text, cut = truncate(SECTIONS, 2_000, SECTIONS)

    head, first, last, tail = re.fullmatch(
        r"(.*)\n\n\[cortexd omitted lines (\d+)-(\d+) [^\n]*]\n\n(.*)", text, re.DOTALL
    ).groups()
    lines = SECTIONS.split("\n")
    assert head == "\n".join(lines[: int(first) - 1]).strip()
    assert tail == "\n".join(lines[int(last) :]).strip()
    assert (lines[int(first) - 2], lines[int(last)]) == ("", "")
    assert next(line[3:] for line in lines[int(first) - 1 :] if line.startswith("## ")) in cut.notice
    assert 1_700 < len(text) <= 2_000


def test_the_notice_counts_lines_as_the_file_does():
    shifted = truncate(SECTIONS, 2_000, f"---\na: b\n---\n{SECTIONS}")[1]
    plain = truncate(SECTIONS, 2_000, SECTIONS)[1]

    assert shifted.first_line == plain.first_line + 3


def test_a_cut_inside_one_huge_code_block_leaves_no_fence_open():
    code = "````sh\n" + "echo hello\n" * 1_000 + "````"

    head, _, tail = truncate(code, 1_000, code)[0].split("\n\n")

    assert head.endswith("echo hello\n````")
    assert tail.startswith("````\necho hello")


def test_one_long_line_is_cut_between_words():
    line = "word " * 1_000 + "end"

    head, _, tail = truncate(line, 1_000, line)[0].split("\n\n")

    assert (set(head.split()), set(tail.split())) == ({"word"}, {"word", "end"})


PIECES = st.sampled_from(
    ["# Title\n", "\n", "word ", "```\n", "- item\n", "x" * 300, "> quote\n", "~" * 30 + "\n", "語" * 40]
)


@given(st.lists(PIECES, min_size=20, max_size=200), st.integers(200, 2_000))
def test_the_limit_holds_with_the_notice(pieces, limit):
    whole = f"Start.\n{''.join(pieces)}\nEnd."

    text, cut = truncate(whole, limit, whole)

    assert len(text) <= limit
    assert text.startswith("Start.")
    assert text.endswith("End.")
    assert (cut is None) == (text == whole)


def test_room_that_a_large_block_denies_the_tail_goes_to_the_head():
    whole = f"{SECTIONS}\n\n{'long ' * 200}\n\nEnd."

    assert len(truncate(whole, 2_000, whole)[0]) > 1_750
