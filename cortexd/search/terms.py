"""The terms of a question, and the other words of a corpus that may stand for each."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from os.path import commonprefix

from cortexd.search.tokens import stem
from cortexd.text.folding import words
from cortexd.text.keywords import content_words, is_common, significance

MAX_TERMS = 24

_MINOR_WEIGHT = 0.5
_NEIGHBOURS = 10
_LEAST_LIKENESS, _LIKENESS_POWER, _SYNONYM_WORTH = 0.45, 3, 0.7
_SHORTEST_ROOT, _LEAST_SHARED, _MAX_COGNATES = 4, 0.7, 200
_COMPOUND = re.compile(r"[A-Za-z0-9]++(?:[-_.][A-Za-z0-9]++)+")


@dataclass(frozen=True)
class Term:
    word: str
    """Folded. A compound such as `max_retries` is its words with spaces between them."""
    is_minor: bool = False
    """It only puts the question, so a passage need not have it."""
    neighbours: dict[str, float] = field(default_factory=dict)
    """Words of like meaning or spelling, each with the share of a match that it is worth."""
    passages: float = 0
    """How many of the passages searched have it."""

    @property
    def spellings(self) -> dict[str, float]:
        return {**self.neighbours, self.word: 1.0}

    def weight(self, total: int) -> float:
        """Mostly its rarity among `total` passages."""
        rarity = math.log(1 + (max(total - self.passages, 0) + 1) / (self.passages + 1))
        return rarity * significance(self.word) * (_MINOR_WEIGHT if self.is_minor else 1)

    def merged(self, other: "Term") -> "Term":
        """With what another corpus knows of the same word."""
        both = {*self.neighbours, *other.neighbours}
        neighbours = {word: max(self.neighbours.get(word, 0), other.neighbours.get(word, 0)) for word in sorted(both)}
        return replace(self, neighbours=neighbours, passages=self.passages + other.passages)


def terms_of(text: str, minor: Container[str] = ()) -> list[Term]:
    """If there are too many, those that say least make way."""
    compounds = (" ".join(words(compound)) for compound in _COMPOUND.findall(text))
    joined = defaultdict[str, dict[str, float]](dict)
    for first, second in pairwise(words(text)):
        if f"{first}{second}".isascii() and is_common(first + second) and content_words(first):  # `set up`, `setup`.
            joined[first][first + second] = joined[second][first + second] = 1
    terms = [Term(word, word in minor, joined[word]) for word in dict.fromkeys([*content_words(text), *compounds])]
    return terms if len(terms) <= MAX_TERMS else sorted(terms, key=lambda term: -term.weight(0))[:MAX_TERMS]


class Lexicon:
    """The words of a corpus."""

    def __init__(self, found: Iterable[str]) -> None:
        from cortexd.search.meaning import Neighbourhood

        self._words = sorted({word for word in found if word.isalpha()})
        self._neighbourhood = Neighbourhood(self._words)

    def widened(self, term: Term) -> Term:
        """Where the corpus has the word, its neighbours are synonyms, and worth less than a translation would be."""
        word = term.word
        if not word.isalpha():
            return term
        alike = self._beginning_with(word[:_SHORTEST_ROOT])
        is_present = stem(word) in map(stem, alike)
        worth = _SYNONYM_WORTH if is_present and significance(word) == 1 else 1
        nearest = self._neighbourhood.nearest(word, _NEIGHBOURS) if is_common(word) or not is_present else {}
        found = {one: worth * near**_LIKENESS_POWER for one, near in nearest.items() if near >= _LEAST_LIKENESS}
        # A word that the corpus lacks may be misspelt, or be another language's form of one that it has.
        for one in alike if len(word) > _SHORTEST_ROOT and not is_present else ():
            if (shared := 2 * len(commonprefix([one, word])) / len(one + word)) >= _LEAST_SHARED:  # noqa: RUF071 - not paths.
                found[one] = max(found.get(one, 0), shared**2)
        halves = ((word[:at], word[at:]) for at in range(_SHORTEST_ROOT, len(word) - _SHORTEST_ROOT + 1))
        found |= {" ".join(parts): 1 for parts in halves if all(map(self._has, parts))} | term.neighbours
        by_stem = {stem(one): one for one in sorted(found, key=found.__getitem__) if stem(one) != stem(word)}
        return replace(term, neighbours={one: found[one] for one in by_stem.values()})

    def _has(self, word: str) -> bool:
        at = bisect_left(self._words, word)
        return self._words[at : at + 1] == [word]

    def _beginning_with(self, root: str) -> list[str]:
        start = bisect_left(self._words, root)
        return [*takewhile(lambda word: word.startswith(root), self._words[start : start + _MAX_COGNATES])]
