"""Two quick ways to ask which of many vocabularies might occur in a text. Neither misses one that does.

One automaton for everything would be simpler, but thousands of phrases give it more states than are worth keeping,
and building them costs more than scanning. So words are looked up in a table, and only symbols go to an automaton.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product

import re2

_AUTOMATON_MEMORY = 16 << 20
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789"
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))

_UNKNOWN = "…"
_TOKEN = re.compile(r"(\(\?:|\)|\||\[[a-z]+\]|\\.|[a-z0-9]+(?![?*+{])|[^\[])([?*+]|\{\d,\d\})?")


class PatternSieve:
    """Gives the union of the bit masks of the patterns that match."""

    def __init__(self, masks: Mapping[str, int]) -> None:
        options = re2.Options()
        options.max_mem = _AUTOMATON_MEMORY
        self._set = re2.Set.SearchSet(options)
        # RE2 reports running out of memory as no match. One pattern that always matches tells the two apart.
        for regex in (*masks, "^"):
            self._set.Add(regex)
        self._set.Compile()
        self._masks = [*masks.values(), 0]

    def sift(self, text: bytes) -> int:
        met = 0
        for index in self._set.Match(text) or range(len(self._masks)):
            met |= self._masks[index]
        return met


class WordSieve:
    """Gives the union of the bit masks of the vocabularies that have a phrase with all its words in the text."""

    def __init__(self, masks: Mapping[str, int]) -> None:
        phrases: dict[frozenset[bytes], int] = defaultdict(int)
        for vocabulary, mask in masks.items():
            for known in _telling_words(vocabulary):
                phrases[known] |= mask
        # A phrase is filed under its longest word, which is usually its rarest.
        self._phrases: dict[bytes, list[tuple[frozenset[bytes], int]]] = {}
        for known, mask in phrases.items():
            self._phrases.setdefault(max(sorted(known), key=len), []).append((known, mask))
        self._known = frozenset[bytes]().union(*phrases)

    def sift(self, folded: bytes) -> int:
        met, present = 0, self._known.intersection(folded.translate(_ONLY_WORDS).split())
        for key in present:
            for known, mask in self._phrases.get(key, ()):
                if known <= present:
                    met |= mask
        return met


def _telling_words(vocabulary: str) -> list[frozenset[bytes]]:
    """The whole words of each phrase, leaving out a phrase that holds all the words of a shorter one."""
    phrases = {
        frozenset(word.encode() for word in each.split() if _UNKNOWN not in word) for each in spellings(vocabulary)
    }
    if frozenset() in phrases:
        raise ValueError(f"a phrase in {vocabulary!r} has no whole word to look for; make it a pattern")
    shortest: list[frozenset[bytes]] = []
    for phrase in sorted(phrases, key=len):
        if not any(map(phrase.issuperset, shortest)):
            shortest.append(phrase)
    return shortest


def spellings(vocabulary: str) -> set[str]:
    """Each way to spell out a vocabulary's pattern, with a space for punctuation and `…` for what it leaves open."""
    return _alternatives(_TOKEN.finditer(f"{vocabulary})"))


def _alternatives(tokens: Iterator[re.Match[str]]) -> set[str]:
    """Reads to the end of the group."""
    finished: set[str] = set()
    current = {""}
    for token in tokens:
        atom, repeat = token.groups()
        if atom == ")":
            return _repeated(finished | current, repeat)
        if atom == "|":
            finished, current = finished | current, {""}
        else:
            endings = _alternatives(tokens) if atom == "(?:" else _repeated(_letters(atom), repeat)
            current = {start + ending for start, ending in product(current, endings)}
    raise ValueError("a vocabulary has an unclosed group")


def _letters(atom: str) -> set[str]:
    if atom.startswith("["):
        return set(atom[1:-1])
    if atom in (r"\w", r"\S", "."):
        return {_UNKNOWN}
    return {atom if atom.isalnum() else " "}


def _repeated(options: set[str], repeat: str | None) -> set[str]:
    if repeat is None:
        return options
    are_whole_words = all(option.endswith(" ") for option in options)
    once = options if repeat == "?" else {" " if are_whole_words else _UNKNOWN}
    optional = repeat in "?*" or repeat.startswith("{0")
    return once | {""} if optional else once
