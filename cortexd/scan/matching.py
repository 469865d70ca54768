"""Finding signs in folded text: one pass to see which vocabularies occur, then only the patterns that could match."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import re2

from cortexd.scan.phrases import Phrase, Sign, Vocabulary
from cortexd.scan.sieves import PatternSieve, WordSieve

_LONGEST_SENTENCE = 400
_CLOSE_BY = 300
_SENTENCE_ENDS = (b"\n", b". ", b".\t", b"! ", b"!\t", b"? ", b"?\t")
_ABBREVIATIONS = (b"e.g.", b"i.e.")


class Matcher:
    """Finds the signs of a table, each given with the id of its rule."""

    def __init__(self, signs: Sequence[tuple[str, Sign]]) -> None:
        self._signs = signs
        needs = [
            [group for part in (sign.order, *sign.beside, *sign.around) for group in part.needs] for _, sign in signs
        ]
        # One bit for each need of each sign: a row for first needs, a row for second needs, and so on.
        self._rows = range(0, max(map(len, needs)) * len(signs), len(signs))
        self._met_already = 0
        masks: dict[Vocabulary, int] = defaultdict(int)
        for column, groups in enumerate(needs):
            for row in self._rows[len(groups) :]:
                self._met_already |= 1 << row + column
            for row, group in zip(self._rows, groups, strict=False):
                for vocabulary in group:
                    masks[vocabulary] |= 1 << row + column
        self._words = WordSieve({each.source: mask for each, mask in masks.items() if each.of_words})
        self._symbols = PatternSieve({each.source: mask for each, mask in masks.items() if not each.of_words})

    def candidates(self, folded: bytes) -> list[tuple[str, Sign]]:
        """The signs whose vocabularies are all present."""
        met = self._met_already | self._words.sift(folded) | self._symbols.sift(folded)
        columns = met
        for row in self._rows:
            if not (columns := columns & met >> row):
                return []
        chosen = []
        while columns:
            column = columns.bit_length() - 1
            chosen.append(self._signs[column])
            columns ^= 1 << column
        return chosen


def places(sign: Sign, folded: bytes) -> Iterator[tuple[int, int]]:
    """Where the sign's order stands with all that must accompany it."""
    for match in _compiled(sign.order.regex).finditer(folded):
        start, end = match.span()
        first, last = sentence(folded, start, end)
        if not all(holds(part, folded[first:last]) for part in sign.beside):
            continue
        if sign.unless and holds(sign.unless, folded[first:last]):
            continue
        if all(holds(part, folded[max(0, start - _CLOSE_BY) : end + _CLOSE_BY]) for part in sign.around):
            yield end - len(match[0].lstrip()), end


def holds(phrase: Phrase, folded: bytes) -> bool:
    return _compiled(phrase.regex).search(folded) is not None


def sentence(folded: bytes, start: int, end: int) -> tuple[int, int]:
    """The bounds of the sentence, list item or table row around `folded[start:end]`."""
    floor = max(0, start - _LONGEST_SENTENCE)
    before, after = folded[floor : start + 1], folded[end : end + _LONGEST_SENTENCE]
    for abbreviation in _ABBREVIATIONS:
        before = before.replace(abbreviation, b"    ")
    first = max(before.rfind(mark) for mark in _SENTENCE_ENDS) + 1
    last = min((at for mark in _SENTENCE_ENDS if (at := after.find(mark)) >= 0), default=len(after))
    return min(floor + first, start), end + last


@cache
def _compiled(regex: str) -> "re2._Regexp":
    """On first use: most patterns are never needed."""
    options = re2.Options()
    options.never_capture = True
    options.log_errors = False
    return re2.compile(regex.encode(), options)
