"""Finding where a text breaks the built-in rules."""

from collections.abc import Iterator

import re2

from cortexd.scan.folding import Reading
from cortexd.scan.rules import RULES
from cortexd.scan.verdict import Hit


class Detector:
    def __init__(self) -> None:
        self._patterns = {rule.id: re2.compile(rule.pattern) for rule in RULES if rule.pattern}

    def hits(self, text: str) -> Iterator[Hit]:
        reading = Reading(text)
        for rule, pattern in self._patterns.items():
            for match in pattern.finditer(reading.folded):
                yield Hit(*reading.origin(*match.span()), rule)
