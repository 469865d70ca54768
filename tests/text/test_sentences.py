import pytest
from hypothesis import given
from hypothesis import strategies as st

from cortexd.text.sentences import sentences


def split(text, **options):
    return [sentence.text for sentence in sentences(text, **options)]


@pytest.mark.parametrize(
    "marked",
    [
        "It runs. |does it? |Yes!",
        "One; |two\n|three\r\n\r\n|four",
        "Wait... |what?! |No",
        'He said "stop." |Then (he left.) |**Done.** |Good',
        "端口是8080。|真的吗？|「是的！」|好；|行?|行",
        "Tu viens ? |Oui !",
        "यह है। |वह नहीं",
        "Use 3.11.2. |See ~/a.b/c.md. |Or https://example.com/a. |Done",
        "Logs, caches, etc. |They can go",
        "It is in /etc/ca. |Look",
        "1. Build it\n|2. Wait for 2. |Go",
    ],
)
def test_a_text_is_split_at_each_bar(marked):
    assert split(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    "text",
    [
        "Use a linter, e.g. Ruff, i.e. not a formatter",
        "Ein Editor, z. B. Vim",
        "Logs, caches, etc. can go",
        "Run git add . and cd ../.. first",
        "Open https://example.com/文档?a=1;b=2!c now",
        "node v22.3.0 is in ./bin/node.exe",
    ],
)
def test_a_stop_inside_a_sentence_does_not_end_it(text):
    assert split(text) == [text]


def test_semicolons_and_line_breaks_can_be_passed_over():
    assert split("a; b\nc. d", at_semicolons=False) == ["a; b", "c.", "d"]
    assert split("a; b\nc. d", at_line_breaks=False) == ["a;", "b\nc.", "d"]


@given(st.text(' \n.;!?。)"aeg1/:文'))
def test_spans_point_into_the_text_and_lose_only_white_space(text):
    found = list(sentences(text))

    assert all(
        sentence.text == text[sentence.start : sentence.end] == sentence.text.strip() != "" for sentence in found
    )
    assert "".join("".join(sentence.text for sentence in found).split()) == "".join(text.split())


@pytest.mark.parametrize("unit", [".", " ", ".)", ")", "://", "://.", "e.g.", "1"])
def test_a_long_run_without_an_end_is_one_sentence(unit):
    text = f"a{unit * 200_000}a"

    assert split(text) == [text]
