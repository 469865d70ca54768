"""Finding listed words and phrases in a text, whatever its case, accents, punctuation or script.

Phrases are separated by commas or lines, and match whole words:

    a/b   either word
    a*    any word that starts so
    a?    the word may be left out
    _     any one word

A phrase starts with a word, not with `_` or `a?`. In an unspaced script it matches anywhere in a run of letters.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from cortexd.text.folding import is_unspaced, words


def word_line(text: str) -> str:
    """The words of `text`, each between spaces: ` dont stop `. Make it once to search it with several lists."""
    return f" {' '.join(words(text))} "


class WordMatch(NamedTuple):
    """`text` is `line[start:end]`. For a final `a*` it ends where the listed letters end."""

    text: str
    start: int
    end: int


class _Phrase(NamedTuple):
    literal: str
    """What every match starts with."""
    pattern: str | None
    """None if the literal is all of it. It is compiled once the literal has been seen."""


_Entry = tuple[int, str, _Phrase]
"""A phrase, after its place in the listing and its literal."""
_Index = tuple[dict[str, list[_Entry]], list[_Entry]]
"""The phrases that start with a whole word, by that word, and the others."""


class WordList:
    """The listing is parsed on first use, so a list costs nothing to import."""

    def __init__(self, listing: str) -> None:
        self._listing = listing

    def __add__(self, other: "WordList") -> "WordList":
        return _joined(self, other)

    def occurs_in(self, text: str) -> bool:
        return self.occurs_in_line(word_line(text))

    def occurs_in_line(self, line: str) -> bool:
        """`line` is a `word_line`, or a part of one."""
        return bool(present := self._present(line)) and any(_matches(present, line))

    def find(self, line: str) -> Iterator[WordMatch]:
        """Every match in a `word_line`, in the order of the listing. Matches may overlap."""
        return _matches(self._present(line), line)

    def opening(self, line: str, start: int = 1) -> WordMatch | None:
        """The longest match that a `word_line` starts with, or that it has at `start`."""
        return max((one for one in self.find(line) if one.start == start), key=lambda one: one.end, default=None)

    def _present(self, line: str) -> list[_Phrase]:
        """The phrases whose literal is in the line, in the order of the listing."""
        by_word, others = self._ascii_index if line.isascii() else self._index
        found = [entry for entry in others if entry[1] in line]
        for word in by_word.keys() & line.split():
            found += [entry for entry in by_word[word] if entry[1] in line]
        return [phrase for _, _, phrase in sorted(found)] if found else []

    @cached_property
    def _index(self) -> _Index:
        return _index_of(self._phrases)

    @cached_property
    def _ascii_index(self) -> _Index:
        return self._index[0], [entry for entry in self._index[1] if entry[1].isascii()]

    @cached_property
    def _phrases(self) -> tuple[_Phrase, ...]:
        listed = filter(None, map(str.split, re.split("[,\n]", self._listing)))
        return tuple(dict.fromkeys(_phrase(choice, rest) for first, *rest in listed for choice in first.split("/")))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@cache
def _joined(first: WordList, second: WordList) -> WordList:
    """So that a sum inside a function is parsed once."""
    return WordList(f"{first._listing}\n{second._listing}")


PROHIBITIONS = WordList("""
    no, not, never, without, don't, won't, didn't, shouldn't, mustn't
    nunca, jamás, sin, não, sem, ne, pas, sans, jamais, nicht, nie, niemals, ohne, senza, niet, nooit, zonder, nigdy
    не, нельзя, никогда, 不要, 不用, 不必, 不需要, 不能, 无需, 没, 勿, 禁止, ห้าม
""")
"""The negations that, straight before a verb, show that it is not asked for. "I can't delete it" may still ask."""

NEGATIONS = PROHIBITIONS + WordList("""
    neither, nor, cannot, can't, doesn't, isn't, aren't, wasn't, weren't, hasn't, haven't
    tampoco, nem, n'est, n'était, n'a, n'y, n'existe*, aucun/aucune, kein/keine/keinen/keinem/keiner/keines, geen, bez
    нет, без, 不是, 不再, 不在, 不会, ない, ません, なかった, 않, 없, 아니, 아닙, 마세요, ไม่
""")
"""Words that negate, in English, Spanish, Portuguese, French, German, Italian, Dutch, Polish, Russian, Chinese,
Japanese, Korean and Thai. Those of Japanese and Korean follow what they negate. Words that are common with another
meaning are left out: "non" (non-empty), 不 (不同), 别 (特别) and 未 (未来)."""


def _index_of(phrases: tuple[_Phrase, ...]) -> _Index:
    by_word: dict[str, list[_Entry]] = {}
    others: list[_Entry] = []
    for number, phrase in enumerate(phrases):
        word, space, _ = phrase.literal[1:].partition(" ")
        is_whole = space and phrase.literal.startswith(" ")
        (by_word.setdefault(word, []) if is_whole else others).append((number, phrase.literal, phrase))
    return by_word, others


def _matches(phrases: list[_Phrase], line: str) -> Iterator[WordMatch]:
    for literal, pattern in phrases:
        at = -1
        while (at := line.find(literal, at + 1)) >= 0:
            if found := literal if pattern is None else (match := _compiled(pattern).match(line, at)) and match[0]:
                yield WordMatch(found.strip(), at + found.startswith(" "), at + len(found.rstrip()))


def _phrase(first: str, rest: list[str]) -> _Phrase:
    if first.endswith("?") or not words(first):
        raise ValueError(f'the phrase "{" ".join([first, *rest])}" must start with a word')
    before = "" if is_unspaced(words(first)[0]) else " "
    written = " ".join([first, *rest])
    if not re.search(r"[/?_]|\* ", written):
        return _Phrase(before + _literal(written), None)
    parts = [first, *rest]
    pattern = before + "".join(_part(part, is_last=number == len(parts)) for number, part in enumerate(parts, 1))
    return _Phrase(before + _literal(first), pattern)


def _literal(written: str) -> str:
    """Folded, and with a space after it if a word must end there."""
    found = words(written)
    return " ".join(found) + ("" if written.endswith("*") or is_unspaced(found[-1]) else " ")


def _part(part: str, is_last: bool) -> str:
    choices = "|".join(_choice(choice, is_last) for choice in part.removesuffix("?").split("/"))
    return f"(?:{choices}){'?' if part.endswith('?') else ''}"


def _choice(choice: str, is_last: bool) -> str:
    if choice == "_":
        return r"\S++ "
    literal = _literal(choice)
    if is_last or literal.endswith(" "):
        return re.escape(literal)
    return re.escape(literal) + (" ?" if is_unspaced(literal[-1]) else r"\S*+ ")
