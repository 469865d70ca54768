import pytest

from cortexd.wiki.page import parse_page


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("A cache; it is fast.", " cortexd uses it."),
        ("Ada K. Moss joined the U.S. Navy.", " She left."),
        ("A store, e.g. Redis 7.2.", " It is fast."),
        ("缓存很快。", "它在内存里。"),
    ],
)
def test_a_summary_is_the_first_sentence(first, rest):
    assert parse_page("concepts/a.md", first + rest).summary == first
