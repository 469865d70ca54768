import pytest

from cortexd.text.decoding import NotTextError, decode

FRENCH = "# Règles\n\nPréférez les noms clairs – c’est la règle de l’équipe.\n"
RUSSIAN = "# Правила\n\nВсегда запускайте тесты перед тем, как отправить изменения в основную ветку проекта.\n"
JAPANESE = "# ルール\n\n変更を送る前に、必ずすべてのテストを実行してください。名前は分かりやすく付けます。\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_declared_encoding_needs_no_notice(encoding, line_end):
    decoded = decode(FRENCH.replace("\n", line_end).encode(encoding))

    assert (decoded.text, decoded.notice) == (FRENCH, None)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FRENCH, "cp1252"),
        (FRENCH, "utf-16-le"),
        (FRENCH, "utf-16-be"),
        (RUSSIAN, "utf-16-le"),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "cp932"),
    ],
)
def test_a_guess_is_right_and_says_so(text, encoding):
    decoded = decode(text.encode(encoding))

    assert decoded.text == text
    assert "save it as UTF-8" in decoded.notice


def test_one_pasted_byte_does_not_garble_a_utf8_file():
    assert decode(FRENCH.encode() + b"caf\xe9").text == f"{FRENCH}café"


@pytest.mark.parametrize("data", [bytes(range(256)) * 4, b"\0" * 100, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"])
def test_binary_data_is_refused(data):
    with pytest.raises(NotTextError):
        decode(data)
