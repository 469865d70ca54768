import pytest

from cortexd.text.word_lists import NEGATIONS, PROHIBITIONS, WordList, word_line


@pytest.mark.parametrize(
    ("listing", "matching", "other"),
    [
        ("drop, wipe\nerase", "ERASE it", "a dropdown"),
        ("tear down", "Tear-down!", "tear it down"),
        ("détruire", "DETRUIRE", "détruirez"),
        ("don't", "I dont", "don it"),
        ("удал*", "Удалите это", "неудалый"),
        ("mov* to", "it moved to Bonn", "it moved, not to Bonn"),
        ("is/are gone/missing", "they are missing", "they are here"),
        ("not yet? there", "not there", "not quite there"),
        ("if _ _? exists", "if the file exists", "if exists"),
        ("删除", "请删除它", "删了除"),
        ("root权限", "给他root权限吧", "chroot权限"),
        ("ห้าม", "กรุณาห้ามลบ", "หาม"),
        ("삭제", "파일을 삭제했다", "파일"),
        ("👍", "ok👍", "ok"),
    ],
)
def test_the_notation(listing, matching, other):
    assert WordList(listing).occurs_in(matching)
    assert not WordList(listing).occurs_in(other)


def test_every_match_is_found_with_its_place():
    line = word_line("No, no need to 删除 it")
    found = list(WordList("no, no need/reason, 删除").find(line))

    assert [match.text for match in found] == ["no", "no", "no need", "删除"]
    assert all(line[match.start : match.end] == match.text for match in found)


def test_the_opening_is_the_longest_match_at_the_start():
    answers = WordList("yes, yes but")

    assert answers.opening(word_line("Yes, but wait")).text == "yes but"
    assert answers.opening(word_line("Well, yes")) is None


def test_lists_add_up():
    both = WordList("one") + WordList("two")

    assert both.occurs_in("one")
    assert both.occurs_in("two")


@pytest.mark.parametrize("listing", ["_ exists", "the? file", "--"])
def test_a_phrase_must_start_with_a_word(listing):
    with pytest.raises(ValueError, match="must start with a word"):
        WordList(listing).occurs_in("anything")


@pytest.mark.parametrize(
    "text",
    ["It isn’t there", "Ce n'est plus là", "kein Zugriff", "больше не нужен", "没有安装", "ありません", "없습니다"],
)
def test_negations_are_found_in_many_languages(text):
    assert NEGATIONS.occurs_in(text)


@pytest.mark.parametrize("text", ["A note on nodes", "a non-empty list", "特别是不同的端口", "안녕하세요"])
def test_look_alikes_are_not_negations(text):
    assert not NEGATIONS.occurs_in(text)


def test_being_unable_is_a_negation_but_no_prohibition():
    assert [words.occurs_in("never drop it") for words in (NEGATIONS, PROHIBITIONS)] == [True, True]
    assert [words.occurs_in("I can't drop it") for words in (NEGATIONS, PROHIBITIONS)] == [True, False]
