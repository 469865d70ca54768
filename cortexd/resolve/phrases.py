"""A small notation for the ways in which people put a thing, so that the tables of cues read as English.

Phrases are separated by commas or lines. `a/b` is either word, `a*` is any word that starts so, `a?` may be left
out, `_` is any one word, `...` is any number of words, and `^` and `$` are the ends of the text.
"""

import re
from functools import cached_property

import re2

from cortexd.text.folding import fold, words

_ENDINGS = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'d": " did", "'m": " am", "'s": ""}
_TAKES_IS = ("what", "where", "when", "who", "how", "why", "that", "there")
_CONTRACTIONS = {
    **{f"{word}{s}": f"{word} is" for word in _TAKES_IS for s in ("'s", "s")},
    "it's": "it is",
    "can't": "can not",
    "cant": "can not",
    "cannot": "can not",
    "won't": "will not",
}
_CONTRACTION = re.compile(rf"\b(?:{'|'.join(_CONTRACTIONS)})\b|(?:{'|'.join(_ENDINGS)})\b")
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


def spelt_out(text: str) -> list[str]:
    """In lower case, without accents or punctuation, and with contractions spelt out."""
    found = words(_CONTRACTION.sub(lambda short: _CONTRACTIONS.get(short[0]) or _ENDINGS[short[0]], fold(text)))
    return " ".join(_CHAT_SPELLINGS.get(word, word) for word in found).split()


class Phrases:
    def __init__(self, listing: str) -> None:
        self._listing = listing

    def occur_in(self, text: str) -> bool:
        return self.occur_among(spelt_out(text))

    def occur_among(self, said: list[str]) -> bool:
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
