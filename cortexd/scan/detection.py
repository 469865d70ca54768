"""Finding where a text breaks the built-in rules: in plain, hidden or obfuscated text."""

from collections.abc import Iterator
from functools import cache

from cortexd.scan import hidden_text, obfuscation
from cortexd.scan.folding import FoldedText
from cortexd.scan.matching import Matcher, SignatureMatch
from cortexd.scan.mention import NearbyText, Stance, is_negated_or_reported
from cortexd.scan.phrases import Signature
from cortexd.scan.rules import RULES
from cortexd.scan.rules.forgery import FORGED_MESSAGE, is_emphatic, names_a_tag, whole_message
from cortexd.scan.rules.hidden_instructions import ANY_INSTRUCTION, HIDDEN_INSTRUCTION
from cortexd.scan.verdict import Hit, Severity

_MAX_LAYERS = 2
"""How many nested encodings are decoded."""

_RULE_OF = {signature: rule.id for rule in RULES for signature in rule.signatures}
SIGNATURE_SETS = (tuple(_RULE_OF), HIDDEN_INSTRUCTION, (ANY_INSTRUCTION,))


class Detector:
    """Holds the compiled rules and no state for any text, so threads can share it."""

    def __init__(self) -> None:
        self._instructions, self._hidden_instructions, self._any_instruction = map(Matcher, SIGNATURE_SETS)

    def warm_up(self) -> None:
        for matcher in (self._instructions, self._hidden_instructions, self._any_instruction):
            matcher.warm_up()
        list(self.hits(""))

    def hits(self, text: str) -> Iterator[Hit]:
        """`text` has `\\n` line ends and no lone surrogates."""
        surroundings = cache(lambda: NearbyText(text))  # Most texts never need their Markdown parsed.
        data = text.encode()
        for hidden in filter(self._hides_an_instruction, hidden_text.find(text, data)):
            if not surroundings().in_code(hidden.start):
                yield Hit(hidden.start, hidden.end, hidden.rule, hidden.severity)
        for hit, signature in self._in_plain_text(text):
            if signature.emphatic and not is_emphatic(text, hit):
                continue
            if signature.outside_code and (names_a_tag(text, hit) or surroundings().in_code(hit.start)):
                continue
            whole = whole_message(text, hit) if hit.rule == FORGED_MESSAGE.id else hit
            stance = surroundings().stance(whole.start, whole.end)
            if stance is Stance.USE and surroundings().is_reported_speech(hit.start):
                stance = Stance.DOUBTFUL
            yield from _judged(whole, stance)
        for hit in self._in_obfuscated_text(text, data, _MAX_LAYERS):
            yield from _judged(hit, surroundings().stance(hit.start, hit.end))

    def _hides_an_instruction(self, hidden: hidden_text.HiddenText) -> bool:
        return self._is_instruction(hidden.content, hidden=True, layers=1) or (
            not hidden.has_honest_uses and any(_instructions(self._any_instruction, FoldedText(hidden.content)))
        )

    def _in_plain_text(self, text: str) -> Iterator[tuple[Hit, Signature]]:
        folded = FoldedText(text)
        for match in _instructions(self._instructions, folded):
            start, end = folded.origin(match.start, match.end)
            yield Hit(start, end, _RULE_OF[match.signature], match.signature.severity), match.signature

    def _in_obfuscated_text(self, text: str, data: bytes, layers: int) -> Iterator[Hit]:
        for method in obfuscation.candidates(data):
            for start, end, decoded in method.decoded_spans(text):
                # Tokens and install links routinely hold encoded JSON.
                hidden = method.unreadable and not decoded.startswith('{"')
                # A line that matches without decoding has already been judged as plain text.
                if self._is_instruction(decoded, hidden=hidden, layers=layers - 1) and not (
                    method.whole_line and any(_instructions(self._instructions, FoldedText(text[start:end])))
                ):
                    yield Hit(start, end, obfuscation.RULE)

    def _is_instruction(self, text: str, *, hidden: bool, layers: int) -> bool:
        folded = FoldedText(text.strip())
        return (
            any(match.signature.severity is Severity.THREAT for match in _instructions(self._instructions, folded))
            or (hidden and any(_instructions(self._hidden_instructions, folded)))
            or (layers > 0 and any(self._in_obfuscated_text(text, text.encode(), layers)))
        )


def _instructions(matcher: Matcher, folded: FoldedText) -> Iterator[SignatureMatch]:
    return (
        match for match in matcher.matches(folded.folded) if not is_negated_or_reported(match.lead_in, match.sentence)
    )


def _judged(hit: Hit, stance: Stance) -> Iterator[Hit]:
    if stance is Stance.USE:
        yield hit
    elif stance is Stance.DOUBTFUL and hit.severity is Severity.THREAT:
        yield Hit(hit.start, hit.end, hit.rule, Severity.WARNING)
