"""The terms of a question, widened by meaning, and how well a passage matches them: BM25 over soft matches."""

import math
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from cortexd.search.passages import Passage
from cortexd.search.tokens import stem_line
from cortexd.text.folding import is_unspaced, words
from cortexd.text.keywords import Vocabulary, is_common, keywords

MAX_TERMS = 24
MINOR_WEIGHT = 0.4
HEADING_WEIGHT = 2.0
"""A word in a heading or the title counts as this many in the text."""

_NEIGHBOURS = 6
_LEAST_LIKENESS = 0.45
_SYNONYM_WEIGHT, _TRANSLATION_WEIGHT = 0.7, 1.0
_SATURATION, _LENGTH_EFFECT, _USUAL_LENGTH = 1.0, 0.3, 500
_ADJACENT_WEIGHT = 0.3
_COVERAGE_POWER = 0.5
_COMPOUND = re.compile(r"[A-Za-z0-9]++(?:[-_.][A-Za-z0-9]++)+")
_OWN_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    word: str
    """Folded. A compound such as `max_retries` is its words with spaces between them."""
    is_minor: bool = False
    """It only puts the question, so a passage need not have it."""
    neighbours: dict[str, float] = field(default_factory=dict)
    """Words of like meaning, each with the share of a match that it is worth."""
    passages: float = 0
    """How many of the passages searched have it."""

    @property
    def spellings(self) -> dict[str, float]:
        return {**self.neighbours, self.word: 1.0}

    def weight(self, total: int) -> float:
        """Its rarity among `total` passages."""
        rarity = math.log(1 + (max(total - self.passages, 0) + 1) / (self.passages + 1))
        return rarity * (MINOR_WEIGHT if self.is_minor else 1)

    def merged(self, other: "Term") -> "Term":
        """With what another corpus knows of the same word."""
        both = {*self.neighbours, *other.neighbours}
        neighbours = {word: max(self.neighbours.get(word, 0), other.neighbours.get(word, 0)) for word in sorted(both)}
        return replace(self, neighbours=neighbours, passages=self.passages + other.passages)


class Match(NamedTuple):
    score: float
    coverage: float
    """The share of the question that the passage has, from 0 to 1. Rare words count most."""


def terms_of(text: str, minor: Container[str] = ()) -> list[Term]:
    compounds = (" ".join(words(compound)) for compound in _COMPOUND.findall(text))
    return [Term(word, word in minor) for word in dict.fromkeys([*keywords(text), *compounds])][:MAX_TERMS]


def vocabulary_of(found: Iterable[str]) -> Vocabulary:
    """The words, among those given, that the vectors know."""
    return Vocabulary(sorted(word for word in set(found) if word.isalpha() and is_common(word) and keywords(word)))


def widened(terms: Sequence[Term], vocabulary: Vocabulary) -> list[Term]:
    """With each term's nearest words in a corpus. They count for more when the corpus lacks the word itself."""
    if not (terms and vocabulary.words):
        return list(terms)
    found = []
    for term, row in zip(terms, vocabulary.likeness([term.word for term in terms]), strict=True):
        nearest = {vocabulary.words[at]: float(row[at]) for at in (-row).argsort(kind="stable")[: _NEIGHBOURS + 1]}
        weight = _SYNONYM_WEIGHT if nearest.pop(term.word, None) else _TRANSLATION_WEIGHT
        alike = {word: weight * likeness**2 for word, likeness in nearest.items() if likeness >= _LEAST_LIKENESS}
        found.append(replace(term, neighbours=alike))
    return found


@dataclass(frozen=True)
class Ranker:
    terms: Sequence[Term]
    total: int
    """The number of passages searched."""

    def counting(self, passages: Sequence[Passage]) -> "Ranker":
        """With passages that are in no index added to the counts."""
        lines = [stem_line(passage.text) for passage in passages]
        counts = (sum(_strongest(needles, line) for line in lines) for needles in self._needles)
        terms = [replace(term, passages=term.passages + more) for term, more in zip(self.terms, counts, strict=True)]
        return Ranker(terms, self.total + len(passages))

    def match(self, passage: Passage) -> Match:
        body = stem_line(passage.text)
        head = stem_line(" ".join([passage.title, *passage.headings, *_OWN_HEADING.findall(passage.text)]))
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(passage.text) / _USUAL_LENGTH)
        score = covered = 0.0
        for term, needles, weight in zip(self.terms, self._needles, self._weights, strict=True):
            strongest = frequency = 0.0
            for needle, worth in needles:
                if count := body.count(needle) + HEADING_WEIGHT * (needle in head):
                    strongest = strongest or worth
                    frequency += count * worth / strongest
            score += weight * strongest * frequency / (frequency + damping)
            covered += 0 if term.is_minor else weight * strongest
        score += sum(weight for needle, weight in self._adjacent if needle in body)
        coverage = covered / self._whole
        return Match(score * coverage**_COVERAGE_POWER / self._whole, coverage)

    def matched(self, text: str) -> list[str]:
        """The words of `text` that match a term, folded."""
        needles = [needle for needles in self._needles for needle, _ in needles]
        unspaced = [needle for needle in needles if is_unspaced(needle) and needle in text]
        return list(dict.fromkeys([*(word for word in words(text) if stem_line(word) in needles), *unspaced]))

    def excerpt(self, text: str, limit: int) -> str:
        """The run of whole lines, at most `limit` long, that matches best. An ellipsis stands for what is left out."""
        if len(text) <= limit:
            return text
        lines, windows = text.split("\n"), []
        for start in (number for number, line in enumerate(lines) if line.strip()):
            rest = "\n".join(lines[start:])
            cut = rest.rfind("\n", limit // 2, limit - 3)
            shown = rest if len(rest) <= limit - 2 else f"{rest[: cut if cut > 0 else limit - 4].rstrip()} …"
            windows.append(f"… {shown}" if start else shown)
            if shown is rest:
                break
        return max(windows, key=lambda window: round(self.match(Passage(window)).coverage, 2))

    @cached_property
    def _needles(self) -> list[list[tuple[str, float]]]:
        """For each term, what to look for in a `stem_line` and its worth, the best first."""
        found = []
        for term in self.terms:
            weakest_first = sorted(term.spellings.items(), key=lambda pair: pair[1])
            needles = {word if is_unspaced(word) else stem_line(word): worth for word, worth in weakest_first}
            found.append(sorted(needles.items(), key=lambda pair: -pair[1]))
        return found

    @cached_property
    def _weights(self) -> list[float]:
        return [term.weight(self.total) for term in self.terms]

    @cached_property
    def _whole(self) -> float:
        return sum(weight for term, weight in zip(self.terms, self._weights, strict=True) if not term.is_minor) or 1

    @cached_property
    def _adjacent(self) -> list[tuple[str, float]]:
        return [
            (stem_line(f"{one.word} {other.word}"), _ADJACENT_WEIGHT * min(weights))
            for (one, other), weights in zip(pairwise(self.terms), pairwise(self._weights), strict=True)
        ]


def _strongest(needles: list[tuple[str, float]], line: str) -> float:
    return next((worth for needle, worth in needles if needle in line), 0)
