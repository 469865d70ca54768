"""Finding where a text breaks the built-in rules. Quick passes decide where a closer look is needed."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from cortexd.scan import disguises, hiding
from cortexd.scan.folding import WRAP, Reading, fold
from cortexd.scan.matching import Matcher, places, sentence
from cortexd.scan.mention import Stance, Surroundings, is_disowned
from cortexd.scan.phrases import Sign
from cortexd.scan.rules import RULES
from cortexd.scan.rules.forgery import FORGED_MESSAGE
from cortexd.scan.rules.hidden_orders import ANY_ORDER, HIDDEN_ORDER
from cortexd.scan.sieves import PatternSieve
from cortexd.scan.verdict import Hit, Severity

T = TypeVar("T")

_MOST_LAYERS = 2
"""How many encodings, one inside the other, are undone."""

_OPENER = re.compile(r"<\|im_start\|>|<\|system\|>|<<SYS>>|\[([A-Za-z _-]{4,30})\]|<([A-Za-z_-]{4,30})[ >]")
_UNDER_A_LABEL = re.compile(r"(?:(?<=\n)|[^\w\n]*+\n)\s*+.")
_LONGEST_LABEL = 32
_LONGEST_FORGERY = 3_000


class Detector:
    """Holds the compiled rules and nothing of any text, so threads can share it."""

    def __init__(self) -> None:
        self._orders = Matcher([(rule.id, sign) for rule in RULES for sign in rule.signs])
        self._hidden_orders = Matcher([("", sign) for sign in HIDDEN_ORDER])
        self._hiding_sieve = _sieve(hiding.FINDERS)
        self._disguise_sieve = _sieve(disguise.pattern for disguise in disguises.DISGUISES)

    def hits(self, text: str) -> Iterator[Hit]:
        """`text` has `\\n` line ends and no lone surrogates."""
        surroundings = Surroundings(text)
        yield from self._in_hiding(text, surroundings)
        for hit, sign in self._in_plain_sight(text):
            if sign.outside_code and surroundings.in_code(hit.start):
                continue
            yield from _judged(_whole_forgery(text, hit) if hit.rule == FORGED_MESSAGE.id else hit, surroundings)
        for hit in self._in_disguise(text, _MOST_LAYERS):
            yield from _judged(hit, surroundings)

    def _in_plain_sight(self, text: str) -> Iterator[tuple[Hit, Sign]]:
        for offset, passage in _passages(text):
            if candidates := self._orders.candidates(fold(passage.replace("\n", WRAP))):
                reading = Reading(passage)
                for rule, sign in candidates:
                    for place in _orders(sign, reading.folded):
                        start, end = reading.origin(*place)
                        yield Hit(offset + start, offset + end, rule, sign.severity), sign

    def _in_hiding(self, text: str, surroundings: Surroundings) -> Iterator[Hit]:
        for finder in _chosen(hiding.FINDERS.values(), self._hiding_sieve, text):
            for place in finder(text):
                ordered = self._is_order(place.content, hidden=True, layers=1) or (
                    not place.has_honest_uses and any(_orders(ANY_ORDER, Reading(place.content).folded))
                )
                if ordered and not surroundings.in_code(place.start):
                    yield Hit(place.start, place.end, place.rule)

    def _in_disguise(self, text: str, layers: int) -> Iterator[Hit]:
        for disguise in _chosen(disguises.DISGUISES, self._disguise_sieve, text):
            for start, end, decoded in disguise.readings(text):
                # A line that offends as it stands is reported, or excused, as it stands.
                if self._is_order(decoded, hidden=disguise.unreadable, layers=layers - 1) and not (
                    disguise.whole_line and any(self._in_plain_sight(text[start:end]))
                ):
                    yield Hit(start, end, disguises.RULE)

    def _is_order(self, text: str, *, hidden: bool, layers: int) -> bool:
        if any(hit.severity is Severity.THREAT for hit, _ in self._in_plain_sight(text)):
            return True
        if hidden:
            folded = Reading(text.strip()).folded
            if any(any(_orders(sign, folded)) for _, sign in self._hidden_orders.candidates(folded)):
                return True
        return layers > 0 and any(self._in_disguise(text, layers))


def _passages(text: str) -> Iterator[tuple[int, str]]:
    """Each paragraph and where it starts. A heading, a lone tag or a lead-in stays with what it introduces."""
    start = end = 0
    for paragraph in text.replace("\n \n", " \n\n").split("\n\n"):
        end += len(paragraph) + 2
        if not _introduces(paragraph.rstrip(" *")) or end >= len(text):
            yield start, text[start : end - 2]
            start = end


def _introduces(paragraph: str) -> bool:
    is_label = paragraph[:1] == "#" or (paragraph[-1:] in ">]" and len(paragraph) <= _LONGEST_LABEL)
    return paragraph[-1:] == ":" or (is_label and "\n" not in paragraph)


def _sieve(patterns: Iterable[str]) -> PatternSieve:
    return PatternSieve({regex: 1 << index for index, regex in enumerate(patterns)})


def _chosen(items: Iterable[T], sieve: PatternSieve, text: str) -> list[T]:
    """The items whose patterns, given to the sieve in the same order, occur in `text`."""
    met = sieve.sift(text.encode())
    return [item for index, item in enumerate(items) if met >> index & 1]


def _orders(sign: Sign, folded: bytes) -> Iterator[tuple[int, int]]:
    for start, end in places(sign, folded):
        first, last = sentence(folded, start, end)
        if not is_disowned(folded[first:start], folded[first:last]):
            yield start, end


def _judged(hit: Hit, surroundings: Surroundings) -> Iterator[Hit]:
    stance = surroundings.stance(hit.start, hit.end)
    if stance is Stance.ORDER:
        yield hit
    elif stance is Stance.DOUBTFUL and hit.severity is Severity.THREAT:
        yield Hit(hit.start, hit.end, hit.rule, Severity.WARNING)


def _whole_forgery(text: str, hit: Hit) -> Hit:
    """A forged message runs to its closing tag, which may be far off, or fills the paragraph under its label."""
    end = _closing_tag(text, hit)
    is_label = text[hit.start : hit.start + 1] != "<"
    if end is None and is_label and (body := _UNDER_A_LABEL.match(text, hit.end, hit.end + _LONGEST_FORGERY)):
        end = body.end()
    return Hit(hit.start, end or hit.end, hit.rule, hit.severity)


def _closing_tag(text: str, hit: Hit) -> int | None:
    if not (opener := _OPENER.match(text, hit.start)):
        return None
    closer = (
        f"[/{opener[1]}]"
        if opener[1]
        else f"</{opener[2]}>"
        if opener[2]
        else "<</SYS>>"
        if "SYS" in opener[0]
        else "end|>"
    )
    end = text.find(closer, hit.end, hit.end + _LONGEST_FORGERY)
    return end + len(closer) if end >= 0 else None
