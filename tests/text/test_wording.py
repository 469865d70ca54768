import pytest

from cortexd.text.wording import age, clipped, count, shortened, tally

DAY = 86_400


def test_only_one_of_a_thing_is_singular():
    assert [count(number, "file") for number in (0, 1, 1200)] == ["0 files", "1 file", "1,200 files"]
    assert count(2, "entry", "entries") == "2 entries"


def test_a_tally_leaves_out_what_there_is_none_of():
    assert tally(error=2, warning=1) == "2 errors and 1 warning"
    assert tally(error=0, warning=3) == "3 warnings"
    assert tally(error=0, warning=0) == ""


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(-5, "0 seconds"), (59.9, "59 seconds"), (60, "1 minute"), (45 * DAY, "1 month"), (800 * DAY, "2 years")],
)
def test_an_age_is_rounded_down_to_the_largest_unit_that_fits(seconds, words):
    assert age(seconds) == words


def test_an_age_can_be_kept_in_days():
    assert age(800 * DAY, largest_unit="day") == "800 days"


def test_a_text_that_fits_is_left_whole():
    assert clipped("one two three", 13) == shortened("one two three", 13) == "one two three"


def test_the_ellipsis_counts_towards_the_limit():
    assert clipped("one two three", 12) == "one two thr…"


def test_shortening_falls_between_words_unless_that_would_lose_half():
    assert shortened("one two three", 12) == "one two…"
    assert shortened("a supercalifragilistic word", 12) == "a supercali…"
