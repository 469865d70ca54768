"""From a text to what the full-text index holds, and from a word to what it is asked.

SQLite splits words at spaces, which Chinese, Japanese and Thai do not write, and Korean joins particles to its words.
A run in those scripts is indexed as its overlapping pairs of characters, so a word of any length is a phrase of pairs.
"""

import re
from functools import lru_cache

from cortexd.text.folding import UNSPACED, normalize, words

UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_ADDRESS = re.compile(r"\]\([^)\s]*+\)|https?://\S++")
_CAMEL_CASE = re.compile(r"\b[A-Z]*+[a-z]++[A-Z]\w*+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PLURAL = re.compile(r"(?<=..[^su])s$")
_ENDING = re.compile(r"(?:(?<=.{5})(?:ation|ment)|(?<=...[st])ion|(?<=...)(?:ing|(?<!e)ed)|(?<=^us)(?:ing|ed))$")
_UNSTABLE_END = re.compile(r"(?<=..)e$|(?<=.([b-df-hj-np-tv-z]))\1$")
_IRREGULAR = {"ran": "run", "built": "build", "chose": "choose", "chosen": "choose", "kept": "keep", "sent": "send"}


def searchable(text: str) -> str:
    """A run's last character is added by itself, so that every character begins some token."""
    if text.isascii():
        return text
    return UNSPACED_RUN.sub(lambda run: f" {' '.join([*pairs(run[0]), run[0][-1]])} ", normalize(text))


def pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def phrase(term: str, as_prefix: bool = False) -> str:
    """An FTS5 expression. `term` holds no double quote."""
    # Where the term ends, the text's run may go on, and then its last character is the start of a pair.
    is_open = as_prefix or bool(UNSPACED_RUN.match(term[-1]))
    return f'"{searchable(term).replace(chr(0), " ")}"{"*" if is_open else ""}'


@lru_cache(maxsize=4_096)
def stem(word: str) -> str:
    """A folded word without its English ending, so that `retries`, `retried` and `retrying` are one."""
    if not (word.isascii() and word.isalpha()):
        return word
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return f"{word[:-3]}y"
    return _UNSTABLE_END.sub("", _ENDING.sub("", _PLURAL.sub("", _IRREGULAR.get(word, word))))


def inner_words(text: str) -> str:
    """The parts of each name such as `autoFetch`, which SQLite takes for one word."""
    return _HUMP.sub(" ", " ".join(_CAMEL_CASE.findall(text)))


def spoken_words(text: str) -> list[str]:
    """Folded, with the `inner_words` and without links' addresses, which repeat the words of other pages."""
    text = _ADDRESS.sub(" ", text)
    return words(f"{text} {inner_words(text)}")
