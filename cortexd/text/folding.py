"""Making texts comparable: one case, one width, no accents, and words without the punctuation between them."""

import re
import unicodedata
from itertools import chain
from typing import Literal

HAN_AND_KANA = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
UNSPACED = f"\u0e00-\u0eff\u3005\u3040{HAN_AND_KANA}\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
"""For a character class: the scripts in which no space marks the end of a word. Korean joins particles to its words."""
WORD_START = rf"(?<![^\W{UNSPACED}])"
"""For a pattern: where a Latin word can start. To `\\b`, the Han character before it would be a part of it."""
EMOJI = "\u2600-\u27bf\U0001f197\U0001f300-\U0001f3fa\U0001f400-\U0001faff"

# `\w` leaves out the vowel signs of the Indic scripts.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
# Left to `re` to compile on first use, as are the others here: a class this large takes milliseconds.
_WORD = rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]|[{_INDIC}])+|[{EMOJI}]"
_ASCII_WORD = r"[a-z0-9]+"
_ELISION = r"\b([ldnjs]|qu)'"
_NOT_A_LETTER = r"(?:[^\w\s]|[\uff9e\uff9f])"
_INSIDE_LONG_RUN = rf"(?={_NOT_A_LETTER})(?<={_NOT_A_LETTER}{{30}})"

_LATIN, _GREEK, _VIETNAMESE = range(0xC0, 0x250), range(0x386, 0x3CF), range(0x1E00, 0x1F00)
_LOOSE_ACCENTS, _ARABIC_VOWELS = range(0x300, 0x370), range(0x64B, 0x653)
_PLAIN_LETTERS = (
    {code: unicodedata.normalize("NFD", chr(code))[0] for code in chain(_LATIN, _GREEK, _VIETNAMESE)}
    | dict.fromkeys(chain(_LOOSE_ACCENTS, _ARABIC_VOWELS), "")
    | {ord("ё"): "е", ord("’"): "'"}
)


def fold(text: str) -> str:
    """In lower case, at the usual width and without accents. The length may change."""
    return text.lower() if text.isascii() else fold_case(text).translate(_PLAIN_LETTERS)


def fold_case(text: str) -> str:
    """Like `fold`, but accents stay."""
    return normalize(text).casefold()


def fold_name(name: str) -> str:
    """For the name of a file or of a link's target, where width and accents tell two names apart.

    macOS stores accents apart from their letters, and Obsidian ignores case.
    """
    return normalize(name, "NFC").casefold()


def normalize(text: str, form: Literal["NFC", "NFKC"] = "NFKC") -> str:
    """One way to write each letter. NFKC also gives it the usual width."""
    if unicodedata.is_normalized(form, text):
        return text
    # Python sorts a run of combining marks in quadratic time, so a long run is normalized in parts.
    return "".join(unicodedata.normalize(form, part) for part in re.split(_INSIDE_LONG_RUN, text))


def words(text: str) -> list[str]:
    """Folded. A run of an unspaced script is one word, and so is an emoji."""
    folded = without_apostrophes(fold(text))
    return re.findall(_ASCII_WORD if folded.isascii() else _WORD, folded)


def without_apostrophes(folded: str) -> str:
    """English "don't" is one word, and French "l'accès" is two."""
    return re.sub(_ELISION, r"\1 ", folded).replace("'", "") if "'" in folded else folded


def is_unspaced(word: str) -> bool:
    """Whether it starts with a letter of an unspaced script."""
    return not word.isascii() and re.match(f"[{UNSPACED}]", word) is not None


def is_han_or_kana(word: str) -> bool:
    return not word.isascii() and re.match(f"[{HAN_AND_KANA}]", word) is not None
