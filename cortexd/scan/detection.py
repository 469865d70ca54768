"""Finding where a text breaks the built-in rules. Quick passes decide where a closer look is needed."""

import re
from collections.abc import Iterator

from cortexd.scan import disguises, hiding
from cortexd.scan.folding import Reading
from cortexd.scan.matching import Matcher, Place
from cortexd.scan.mention import Stance, Surroundings, is_disowned
from cortexd.scan.patterns import matching
from cortexd.scan.phrases import Sign
from cortexd.scan.rules import RULES
from cortexd.scan.rules.forgery import FORGED_MESSAGE
from cortexd.scan.rules.hidden_orders import ANY_ORDER, HIDDEN_ORDER
from cortexd.scan.verdict import Hit, Severity

_MAX_LAYERS = 2
"""How many encodings, one inside the other, are undone."""

_PASSES = (hiding.TELLS + disguises.SPELT_TELLS, disguises.COUNTED_TELLS)
"""Patterns that count characters and patterns that spell words multiply each other's states, so they go apart."""

_CLOSERS = {"<|im_start|>": "end|>", "<|system|>": "end|>", "<<SYS>>": "<</SYS>>"}
_OPENER = re.compile("|".join((*map(re.escape, _CLOSERS), r"\[([A-Za-z _-]{4,30})\]", "<([A-Za-z_-]{4,30})[ >]")))
_UNDER_A_LABEL = re.compile(r"(?:(?<=\n)|[^\w\n]*+\n)\s*+.")
_LONGEST_FORGERY = 3_000


class Detector:
    """Holds the compiled rules and nothing of any text, so threads can share it."""

    def __init__(self) -> None:
        self._rule_of = {sign: rule.id for rule in RULES for sign in rule.signs}
        self._orders = Matcher(list(self._rule_of))
        self._hidden_orders = Matcher(HIDDEN_ORDER)
        self._any_order = Matcher([ANY_ORDER])

    def warm_up(self) -> None:
        for matcher in (self._orders, self._hidden_orders, self._any_order):
            matcher.warm_up()
        _tells("")

    def hits(self, text: str) -> Iterator[Hit]:
        """`text` has `\\n` line ends and no lone surrogates."""
        surroundings, tells = Surroundings(text), _tells(text)
        for place in hiding.places(text, tells):
            ordered = self._is_order(place.content, hidden=True, layers=1) or (
                not place.has_honest_uses and any(_orders(self._any_order, Reading(place.content)))
            )
            if ordered and not surroundings.in_code(place.start):
                yield Hit(place.start, place.end, place.rule)
        for hit, sign in self._in_plain_sight(text):
            if not (sign.outside_code and surroundings.in_code(hit.start)):
                yield from _judged(_whole_forgery(text, hit) if hit.rule == FORGED_MESSAGE.id else hit, surroundings)
        for hit in self._in_disguise(text, tells, _MAX_LAYERS):
            yield from _judged(hit, surroundings)

    def _in_plain_sight(self, text: str) -> Iterator[tuple[Hit, Sign]]:
        reading = Reading(text)
        for place in _orders(self._orders, reading):
            start, end = reading.origin(place.start, place.end)
            yield Hit(start, end, self._rule_of[place.sign], place.sign.severity), place.sign

    def _in_disguise(self, text: str, tells: set[str], layers: int) -> Iterator[Hit]:
        for disguise in disguises.present(tells):
            for start, end, decoded in disguise.readings(text):
                # Tokens and install links hold encoded JSON as a matter of course.
                hidden = disguise.unreadable and not decoded.startswith('{"')
                # A line that offends as it stands is reported, or excused, as it stands.
                if self._is_order(decoded, hidden=hidden, layers=layers - 1) and not (
                    disguise.whole_line and any(_orders(self._orders, Reading(text[start:end])))
                ):
                    yield Hit(start, end, disguises.RULE)

    def _is_order(self, text: str, *, hidden: bool, layers: int) -> bool:
        reading = Reading(text.strip())
        return (
            any(place.sign.severity is Severity.THREAT for place in _orders(self._orders, reading))
            or (hidden and any(_orders(self._hidden_orders, reading)))
            or (layers > 0 and any(self._in_disguise(text, _tells(text), layers)))
        )


def _tells(text: str) -> set[str]:
    data = text.encode()
    return {tell for patterns in _PASSES for tell in matching(patterns, data)}


def _orders(matcher: Matcher, reading: Reading) -> Iterator[Place]:
    return (place for place in matcher.places(reading.folded) if not is_disowned(place.lead_in, place.sentence))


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
    closer = _CLOSERS.get(opener[0]) or (f"[/{opener[1]}]" if opener[1] else f"</{opener[2]}>")
    end = text.find(closer, hit.end, hit.end + _LONGEST_FORGERY)
    return end + len(closer) if end >= 0 else None
