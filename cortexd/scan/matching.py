"""Finding signs in folded text: one pass to see which vocabularies occur, then only the patterns that could match."""

from collections.abc import Iterator, Sequence
from functools import cache

import re2

from cortexd.scan.phrases import Phrase, Sign

_LONGEST_SENTENCE = 400
_CLOSE_BY = 300
_SENTENCE_ENDS = (b"\n", b". ", b".\t", b"! ", b"!\t", b"? ", b"?\t")
_ABBREVIATIONS = (b"e.g.", b"i.e.")
_AUTOMATON_MEMORY = 24 << 20


class Sieve:
    """Says which of many patterns occur in a text, in one pass."""

    def __init__(self, regexes: Sequence[str]) -> None:
        options = re2.Options()
        options.max_mem = _AUTOMATON_MEMORY
        self._set = re2.Set.SearchSet(options)
        for regex in regexes:
            self._set.Add(regex)
        # RE2 reports running out of memory as no match. One pattern that always matches tells the two apart.
        self._always = self._set.Add("^")
        self._set.Compile()

    def found(self, text: bytes) -> Sequence[int]:
        found: list[int] | None = self._set.Match(text)
        if not found:
            return range(self._always)
        found.remove(self._always)
        return found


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
        meets: dict[str, int] = {}
        for column, groups in enumerate(needs):
            for row in self._rows[len(groups) :]:
                self._met_already |= 1 << row + column
            for row, group in zip(self._rows, groups, strict=False):
                for vocabulary in group:
                    meets[vocabulary] = meets.get(vocabulary, 0) | 1 << row + column
        self._meets = list(meets.values())
        self._sieve = Sieve(list(meets))

    def candidates(self, folded: bytes) -> list[tuple[str, Sign]]:
        """The signs whose vocabularies are all present."""
        met = self._met_already
        for vocabulary in self._sieve.found(folded):
            met |= self._meets[vocabulary]
        columns = met
        for row in self._rows:
            columns &= met >> row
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
