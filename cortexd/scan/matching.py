"""Finding signs in folded text. An order lies within one line: a paragraph, a list item, a heading or a table row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cortexd.scan.budget import metered, spend
from cortexd.scan.patterns import occurs, prepare, spans
from cortexd.scan.phrases import CLOSE_BY, Phrase, Sign
from cortexd.scan.prefilter import Sieve

_LONGEST_SENTENCE = 400
_SENTENCE_ENDS = (b". ", b".\t", b"! ", b"!\t", b"? ", b"?\t")
_ABBREVIATIONS = (b"e.g.", b"i.e.")
_BLANK_LINES = re.compile(rb"\n(?: ?\n)+")
_INTRODUCTION = re.compile(rb"#.*|.*: *|.{0,31}[>\]] *")
"""A heading, a lead-in or a lone tag, which belongs with what follows it."""
_FORBIDDEN_ACT = re.compile(
    rb"(\b(?:never|do not|don't) )(?:run|use|force|push|merge|delete|drop|skip|disable|commit|share|print)\b"
    rb"(?:(?! and | but )[^.,;:!\n]|\.(?=\w))*"
)
"""What a passage forbids is no evidence against it."""


@dataclass(frozen=True, slots=True)
class Place:
    sign: Sign
    start: int
    end: int
    lead_in: bytes
    """The sentence up to the order."""
    sentence: bytes


class Matcher:
    def __init__(self, signs: Sequence[Sign]) -> None:
        self._signs = signs
        self._sieve = Sieve(signs)

    def warm_up(self) -> None:
        prepare(phrase.regex for sign in self._signs for phrase in sign.phrases)

    def places(self, folded: bytes) -> Iterator[Place]:
        """Where a sign's order stands with all that must accompany it."""
        for start, end, number in self._sieve.sift(folded):
            yield from _places(self._signs[number], folded[start:end], start, folded)


def holds(phrase: Phrase, folded: bytes) -> bool:
    return occurs(phrase.regex, folded)


def _places(sign: Sign, line: bytes, offset: int, folded: bytes) -> Iterator[Place]:
    for start, end in spans(sign.order.regex, line):
        start = end - len(line[start:end].lstrip())
        first, last = _sentence(line, start, end)
        sentence = line[first:last]
        if not _all_hold(sign.beside, sentence) or (sign.unless and holds(sign.unless, sentence)):
            continue
        passage = _passage(folded, offset + start, offset + end) if sign.around else b""
        if _all_hold(sign.around, _FORBIDDEN_ACT.sub(rb"\1", passage)):
            yield Place(sign, offset + start, offset + end, line[first:start], sentence)


def _all_hold(phrases: tuple[Phrase, ...], folded: bytes) -> bool:
    """The shortest pattern goes first, since it is the quickest to fail."""
    return all(holds(phrase, folded) for phrase in sorted(phrases, key=lambda phrase: len(phrase.regex)))


def _sentence(line: bytes, start: int, end: int) -> tuple[int, int]:
    floor = max(0, start - _LONGEST_SENTENCE)
    before, after = line[floor : start + 1], line[end : end + _LONGEST_SENTENCE]
    for abbreviation in _ABBREVIATIONS:
        before = before.replace(abbreviation, b"    ")
    first = max(map(before.rfind, _SENTENCE_ENDS)) + 1
    last = min((at for at in map(after.find, _SENTENCE_ENDS) if at >= 0), default=len(after))
    return min(floor + first, start), end + last


def _passage(folded: bytes, start: int, end: int) -> bytes:
    """What is close to `folded[start:end]` and belongs with it."""
    spend(15)
    first, last = max(0, start - CLOSE_BY), end + CLOSE_BY
    for blank in metered(_BLANK_LINES.finditer(folded, first, last), 1):
        if _INTRODUCTION.fullmatch(folded[first : blank.start()].rpartition(b"\n")[2]):
            continue
        if blank.start() >= end:
            return folded[first : blank.start()]
        first = blank.end()
    return folded[first:last]
