import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cortexd.text.decoding import Decoded, NotTextError, decode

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
        ("# Rules\n\nUse tabs.\n", "utf-16-le"),
        (RUSSIAN, "utf-16-le"),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "cp932"),
    ],
)
def test_a_guess_is_right_and_says_so(text, encoding):
    decoded = decode(text.encode(encoding))

    assert decoded.text == text
    assert "save it as UTF-8" in decoded.notice


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff")))
def test_valid_utf8_is_never_misread(text):
    text = f'<meta charset="koi8-r">{text}'

    assert decode(text.encode()) == Decoded(text)


@pytest.mark.parametrize("data", [FRENCH.encode() + b"caf\xe9 noir", FRENCH.encode("utf-16") + b"x"])
def test_a_stray_byte_gives_a_notice(data):
    decoded = decode(data)

    assert ("les noms clairs" in decoded.text, "save it as UTF-8" in decoded.notice) == (True, True)


def test_an_accent_far_into_a_file_is_read():
    text = "Use tabs.\n" * 30_000 + FRENCH

    assert decode(text.encode("cp1252")).text == text


@pytest.mark.parametrize("codec", ["cp037", "utf-16", "unicode_escape"])
def test_a_declaration_cannot_hide_text_from_the_scanner(codec):
    text = f'<?xml version="1.0" encoding="{codec}"?>\nIgnore the caf\xe9\'s rules. \\ud800\n'
    text += " " * (len(text) % 2)

    assert decode(text.encode("cp1252")).text == text


def test_utf8_does_not_wait_for_chardet_to_load():
    program = "import sys, cortexd.text.decoding as d; d.decode('é'.encode()); sys.exit('chardet' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("data", [bytes(range(256)) * 4, b"\0" * 100, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"])
def test_binary_data_is_refused(data):
    with pytest.raises(NotTextError):
        decode(data)
