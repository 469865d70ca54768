"""A small notation for the ways in which people put a thing, so that the tables of cues read as English.

Phrases are separated by commas or lines. `a/b` is either word, `a*` is any word that starts so, `a?` may be left
out, `_` is any one word, `...` is any number of words, and `^` and `$` are the ends of the text.
"""

import re
import unicodedata
from functools import cached_property

import re2

_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ENDINGS = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'d": " did", "'m": " am", "'s": ""}
_CONTRACTION = re.compile(
    r"\b(?:(what|where|when|who|how|why|it|that|there)'?s|can'?t|cannot|won't)\b|n't\b|'[a-z]{1,2}\b"
)
_CHAT_SPELLINGS = {
    **{f"{verb}nt": f"{verb} not" for verb in ("is", "are", "was", "do", "does", "did", "has", "have")},
    "u": "you",
    "ur": "your",
    "r": "are",
    "rn": "right now",
    "atm": "right now",
    "wat": "what",
    "ver": "version",
}


def words(text: str) -> list[str]:
    """In lower case, without accents or punctuation, and with contractions spelt out."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold().replace("’", "'")))
    found = _WORD.findall(_CONTRACTION.sub(_spelt_out, folded))
    return " ".join(_CHAT_SPELLINGS.get(word, word) for word in found).split()


def _spelt_out(match: re.Match[str]) -> str:
    if match[0] == "its":
        return "its"
    if match[1]:
        return f"{match[1]} is"
    return {"c": "can not", "w": "will not"}.get(match[0][0]) or _ENDINGS.get(match[0], match[0])


class Phrases:
    def __init__(self, listing: str) -> None:
        self._listing = listing

    def occur_in(self, said: list[str]) -> bool:
        return self._pattern.search(f" {' '.join(said)} ".encode(errors="replace")) is not None

    @cached_property
    def _pattern(self) -> "re2._Regexp":
        phrases = filter(None, map(str.split, re.split("[,\n]", self._listing)))
        return re2.compile("|".join(map(_expression, phrases)).encode())


def _expression(phrase: list[str]) -> str:
    start = "^ " if phrase[0] == "^" else " "
    return start + "".join(_part(part) for part in phrase if part != "^")


def _part(part: str) -> str:
    if special := {"...": r"(?:\S+ )*", "$": "$"}.get(part):
        return special
    choices = part.removesuffix("?").replace("/", "|").replace("*", r"\S*").replace("_", r"\S+")
    return f"(?:(?:{choices}) ){'?' if part.endswith('?') else ''}"
