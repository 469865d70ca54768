import pytest

from cortexd.text.folding import fold, fold_case, fold_name, is_unspaced, normalize, words


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Café Ünï", "cafe uni"),
        ("Cafe\u0301", "cafe"),
        ("STRAẞE", "strasse"),
        ("ＡＰＩ ｶﾞｽ", "api ガス"),
        ("İzmir", "izmir"),
        ("Tiếng Việt", "tieng viet"),
        ("οδός", "οδοσ"),
        ("Ёж мой", "еж мой"),
        ("it’s ~/A.md", "it's ~/a.md"),
        ("한글", "한글"),
    ],
)
def test_case_width_and_accents_are_folded(text, folded):
    assert fold(text) == folded


def test_names_differ_by_accents_and_width_but_not_by_case():
    assert fold_name("CAFE\u0301 x²") == "café x²"


def test_folding_the_case_keeps_accents():
    assert fold_case("ＣAFE\u0301") == "café"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't drop_table, v2!", "dont drop table v2"),
        ("L’accès n'est pas", "l acces n est pas"),
        ("API监听8080端口。", "api 监听 8080 端口"),
        ("8080에서 실행", "8080 에서 실행"),
        ("ห้ามลบfile", "ห้ามลบ file"),
        ("यह नहीं है।", "यह नहीं है"),
        ("ok👍🏽", "ok 👍"),
        ("…", ""),
    ],
)
def test_words_are_found_in_any_script(text, expected):
    assert words(text) == expected.split()


def test_unspaced_words_are_told_from_others():
    assert [is_unspaced(word) for word in ("端口", "ห้าม", "실행", "port", "порт", "")] == [True] * 3 + [False] * 3


def test_normalizing_keeps_case_and_joins_an_accent_to_its_letter():
    assert normalize("Ｃafe\u0301" + "-" * 40) == "Café" + "-" * 40


def test_very_many_accents_on_one_letter_are_folded():
    assert fold("a" + "\u0301\u0316" * 200_000) == "a"
