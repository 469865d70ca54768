"""Finding where a text breaks the built-in rules. Quick passes decide where a closer look is needed."""

from collections.abc import Iterator
from functools import cache

from cortexd.scan import disguises, hiding
from cortexd.scan.folding import FoldedText
from cortexd.scan.matching import Matcher, Place
from cortexd.scan.mention import NearbyText, Stance, is_disowned
from cortexd.scan.phrases import Sign
from cortexd.scan.rules import RULES
from cortexd.scan.rules.forgery import FORGED_MESSAGE, is_emphatic, names_a_tag, whole_message
from cortexd.scan.rules.hidden_orders import ANY_ORDER, HIDDEN_ORDER
from cortexd.scan.verdict import Hit, Severity

_MAX_LAYERS = 2
"""How many encodings, one inside the other, are undone."""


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
        list(self.hits(""))

    def hits(self, text: str) -> Iterator[Hit]:
        """`text` has `\\n` line ends and no lone surrogates."""
        surroundings = cache(lambda: NearbyText(text))  # Most texts never need their Markdown parsed.
        data = text.encode()
        for place in filter(self._hides_an_order, hiding.places(text, data)):
            if not surroundings().in_code(place.start):
                yield Hit(place.start, place.end, place.rule, place.severity)
        for hit, sign in self._in_plain_sight(text):
            if sign.emphatic and not is_emphatic(text, hit):
                continue
            if sign.outside_code and (names_a_tag(text, hit) or surroundings().in_code(hit.start)):
                continue
            whole = whole_message(text, hit) if hit.rule == FORGED_MESSAGE.id else hit
            stance = surroundings().stance(whole.start, whole.end)
            if stance is Stance.ORDER and surroundings().is_hearsay(hit.start):
                stance = Stance.DOUBTFUL
            yield from _judged(whole, stance)
        for hit in self._in_disguise(text, data, _MAX_LAYERS):
            yield from _judged(hit, surroundings().stance(hit.start, hit.end))

    def _hides_an_order(self, place: hiding.HidingPlace) -> bool:
        return self._is_order(place.content, hidden=True, layers=1) or (
            not place.has_honest_uses and any(_orders(self._any_order, FoldedText(place.content)))
        )

    def _in_plain_sight(self, text: str) -> Iterator[tuple[Hit, Sign]]:
        reading = FoldedText(text)
        for place in _orders(self._orders, reading):
            start, end = reading.origin(place.start, place.end)
            yield Hit(start, end, self._rule_of[place.sign], place.sign.severity), place.sign

    def _in_disguise(self, text: str, data: bytes, layers: int) -> Iterator[Hit]:
        for disguise in disguises.present(data):
            for start, end, decoded in disguise.readings(text):
                # Tokens and install links hold encoded JSON as a matter of course.
                hidden = disguise.unreadable and not decoded.startswith('{"')
                # A line that offends as it stands is reported, or excused, as it stands.
                if self._is_order(decoded, hidden=hidden, layers=layers - 1) and not (
                    disguise.whole_line and any(_orders(self._orders, FoldedText(text[start:end])))
                ):
                    yield Hit(start, end, disguises.RULE)

    def _is_order(self, text: str, *, hidden: bool, layers: int) -> bool:
        reading = FoldedText(text.strip())
        return (
            any(place.sign.severity is Severity.THREAT for place in _orders(self._orders, reading))
            or (hidden and any(_orders(self._hidden_orders, reading)))
            or (layers > 0 and any(self._in_disguise(text, text.encode(), layers)))
        )


def _orders(matcher: Matcher, reading: FoldedText) -> Iterator[Place]:
    return (place for place in matcher.places(reading.folded) if not is_disowned(place.lead_in, place.sentence))


def _judged(hit: Hit, stance: Stance) -> Iterator[Hit]:
    if stance is Stance.ORDER:
        yield hit
    elif stance is Stance.DOUBTFUL and hit.severity is Severity.THREAT:
        yield Hit(hit.start, hit.end, hit.rule, Severity.WARNING)
