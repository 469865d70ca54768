import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cortexd.text.markdown import BlockKind, blocks

REFERENCE = MarkdownIt("commonmark").enable("table")
REFERENCE_KINDS = {
    "paragraph_open": BlockKind.PARAGRAPH,
    "heading_open": BlockKind.HEADING,
    "fence": BlockKind.CODE,
    "code_block": BlockKind.CODE,
    "html_block": BlockKind.HTML,
    "tr_open": BlockKind.TABLE_ROW,
    "hr": BlockKind.RULE,
}
PARTS = [
    *("# Title", "Title\n===", "One\ntwo", "***", "- a\n- b\n  c\nlazy", "1. a\n\n   ```\n   b\n\n   ```\n2. c"),
    *(
        "> a\nlazy\n> - b\n>\n> c",
        "````\n```\n\n# no\n````",
        "~~~\na\n~~~",
        "Text\n\n    a\n\n\tb",
        "- a\n  - b\n\n    c",
    ),
    *("<!-- a\n\nb -->", "<div>\n# no\n</div>", "<b>a</b> b", "a | b\n--|:-:\nc | d\ne | f", "Text\n2. not a list"),
]


@given(st.lists(st.sampled_from(PARTS), max_size=6).map("\n\n".join))
def test_blocks_start_where_a_commonmark_parser_says(text):
    tokens = [token for token in REFERENCE.parse(text) if token.type in REFERENCE_KINDS]

    assert [(block.kind, block.start) for block in blocks(text)] == [
        (REFERENCE_KINDS[token.type], token.map[0]) for token in tokens
    ]


@given(st.text("a -*>#`|<!=1.[]:\t\n", max_size=60))
def test_blocks_are_in_order_and_hold_every_line_with_a_word(text):
    covered = [line for block in blocks(text) for line in range(block.start, block.end)]

    assert covered == sorted(set(covered))
    assert {number for number, line in enumerate(text.split("\n")) if "a" in line} <= set(covered)


@pytest.mark.parametrize("marker", ["> ", "- "])
def test_deep_nesting_loses_nothing(marker):
    assert [(block.start, block.end) for block in blocks(f"{marker * 5_000}deep\n\nafter")] == [(0, 1), (2, 3)]
