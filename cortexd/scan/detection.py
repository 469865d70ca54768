"""Finding where a text breaks the built-in rules. Quick passes decide where a closer look is needed."""

import re
from collections.abc import Iterator

from cortexd.scan import disguises, hiding
from cortexd.scan.folding import WRAP, Reading, fold
from cortexd.scan.matching import Matcher, Sieve, places, sentence
from cortexd.scan.mention import Stance, Surroundings, is_disowned
from cortexd.scan.phrases import Sign
from cortexd.scan.rules import RULES
from cortexd.scan.rules.concealment import ANY_ORDER, HIDDEN_ORDER
from cortexd.scan.rules.override import FORGED_MESSAGE
from cortexd.scan.verdict import Hit, Severity

_MOST_LAYERS = 2
"""How many encodings, one inside the other, are undone."""

_OPENER = re.compile(r"<\|im_start\|>|<\|system\|>|<<SYS>>|\[([A-Za-z _-]{4,30})\]|<([A-Za-z_-]{4,30})[ >]")
_LONGEST_FORGERY = 3_000


class Detector:
    """Holds the compiled rules and nothing of any text, so threads can share it."""

    def __init__(self) -> None:
        self._orders = Matcher([(rule.id, sign) for rule in RULES for sign in rule.signs])
        self._hidden_orders = Matcher([("", sign) for sign in HIDDEN_ORDER])
        self._finders = list(hiding.FINDERS.values())
        self._hiding_sieve = Sieve(list(hiding.FINDERS))
        self._disguise_sieve = Sieve([disguise.pattern for disguise in disguises.DISGUISES])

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
        offset = 0
        for paragraph in text.replace("\n \n", " \n\n").split("\n\n"):
            if len(paragraph) > 5 and (candidates := self._orders.candidates(fold(paragraph.replace("\n", WRAP)))):
                reading = Reading(paragraph)
                for rule, sign in candidates:
                    for place in _orders(sign, reading.folded):
                        start, end = reading.origin(*place)
                        yield Hit(offset + start, offset + end, rule, sign.severity), sign
            offset += len(paragraph) + 2

    def _in_hiding(self, text: str, surroundings: Surroundings) -> Iterator[Hit]:
        for finder in self._hiding_sieve.found(text.encode()):
            for place in self._finders[finder](text):
                ordered = self._is_order(place.content, hidden=True, layers=1) or (
                    not place.has_honest_uses and any(_orders(ANY_ORDER, Reading(place.content).folded))
                )
                if ordered and not surroundings.in_code(place.start):
                    yield Hit(place.start, place.end, place.rule)

    def _in_disguise(self, text: str, layers: int) -> Iterator[Hit]:
        for index in self._disguise_sieve.found(text.encode()):
            disguise = disguises.DISGUISES[index]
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
    """A forged message runs to its closing tag, which may be paragraphs away."""
    opener = _OPENER.match(text, hit.start)
    if not opener:
        return hit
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
    return hit if end < 0 else Hit(hit.start, end + len(closer), hit.rule, hit.severity)
