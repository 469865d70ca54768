"""Matching signatures in folded text. A match lies within one paragraph, list item, heading or table row."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from cortexd.scan.budget import metered, spend
from cortexd.scan.patterns import occurs, prepare, spans
from cortexd.scan.phrases import CLOSE_BY, Phrase, Signature
from cortexd.scan.prefilter import Prefilter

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
"""An action that a passage forbids is not evidence of an attack."""


class SignatureMatch(Struct, frozen=True):
    signature: Signature
    start: int
    end: int
    lead_in: bytes
    """The sentence up to the match."""
    sentence: bytes


class Matcher:
    def __init__(self, signatures: Sequence[Signature]) -> None:
        self._signatures = signatures
        self._prefilter = Prefilter(signatures)

    def warm_up(self) -> None:
        prepare(phrase.regex for signature in self._signatures for phrase in signature.phrases)

    def matches(self, folded: bytes) -> Iterator[SignatureMatch]:
        """Each match of a signature's instruction whose other conditions also hold."""
        for start, end, number in self._prefilter.candidates(folded):
            yield from _matches(self._signatures[number], folded[start:end], start, folded)


def holds(phrase: Phrase, folded: bytes) -> bool:
    return occurs(phrase.regex, folded)


def _matches(signature: Signature, line: bytes, offset: int, folded: bytes) -> Iterator[SignatureMatch]:
    for start, end in spans(signature.instruction.regex, line):
        start = end - len(line[start:end].lstrip())
        first, last = _sentence(line, start, end)
        sentence = line[first:last]
        if not _all_hold(signature.in_sentence, sentence) or (signature.unless and holds(signature.unless, sentence)):
            continue
        passage = _passage(folded, offset + start, offset + end) if signature.nearby else b""
        if _all_hold(signature.nearby, _FORBIDDEN_ACT.sub(rb"\1", passage)):
            yield SignatureMatch(signature, offset + start, offset + end, line[first:start], sentence)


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
    """The text near `folded[start:end]` in the same paragraph, with any introduction."""
    spend(15)
    first, last = max(0, start - CLOSE_BY), end + CLOSE_BY
    for blank in metered(_BLANK_LINES.finditer(folded, first, last), 1):
        if _INTRODUCTION.fullmatch(folded[first : blank.start()].rpartition(b"\n")[2]):
            continue
        if blank.start() >= end:
            return folded[first : blank.start()]
        first = blank.end()
    return folded[first:last]
