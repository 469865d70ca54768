"""How well a passage matches a question: BM25 over soft matches, scaled by how alike the two are in meaning."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cortexd.search.passages import Passage
from cortexd.search.terms import Term
from cortexd.search.tokens import spoken_words, stem
from cortexd.text.folding import is_unspaced
from cortexd.text.keywords import significance

if TYPE_CHECKING:
    from cortexd.text.vectors import Floats

_LEAST_RELEVANT = 0.12
"""A passage with less of the question does not match at all."""
_SATURATION, _LENGTH_EFFECT, _USUAL_WORDS = 1.5, 0.3, 80
_HEADING_COUNT = 2
"""A word in a heading or the title counts as this many in the text."""
_BY_MEANING, _BY_HEADING = 1.5, 0.55
_OPENING_WEIGHT = 1.2
_GOOD_MATCH = 0.65
_OWN_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)


class Relevance(NamedTuple):
    score: float
    coverage: float
    """The share of the question that the passage has, from 0 to 1. Rare words count most."""

    def scaled(self, factor: float) -> "Relevance":
        return Relevance(self.score * factor, self.coverage)


@dataclass(frozen=True)
class _Bag:
    words: list[str]
    stems: Counter[str]
    line: str
    """The stems, each between spaces."""

    @cached_property
    def direction(self) -> "Floats":
        from cortexd.search import meaning

        return meaning.of_text(self.words)

    def count(self, needle: str) -> int:
        return self.stems.get(needle, 0) if needle.isascii() and needle[0] != " " else self.line.count(needle)


@dataclass(frozen=True)
class Ranker:
    terms: Sequence[Term]
    total: int
    """The number of passages searched."""

    def counting(self, passages: Sequence[Passage]) -> "Ranker":
        """With passages that are in no index added to the counts."""
        bags = [_bag(passage.text) for passage in passages]
        counts = (sum(_strongest(needles, bag) for bag in bags) for needles in self._needles)
        terms = [replace(term, passages=term.passages + more) for term, more in zip(self.terms, counts, strict=True)]
        return Ranker(terms, self.total + len(passages))

    def match(self, passage: Passage) -> Relevance:
        above = () if passage.text.startswith("#") else passage.headings[-1:]
        heading = " ".join([*above, *_OWN_HEADING.findall(passage.text)])
        body, head = _bag(passage.text), _bag(" ".join([passage.title, *passage.headings, heading]))
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(body.words) / _USUAL_WORDS)
        score = covered = 0.0
        for term, needles, weight in zip(self.terms, self._needles, self._weights, strict=True):
            strongest = frequency = 0.0
            for needle, worth in needles:
                if count := body.count(needle) + _HEADING_COUNT * bool(head.count(needle)):
                    strongest = strongest or worth
                    frequency += count * worth / strongest
            score += weight * strongest * frequency / (frequency + damping)
            covered += 0 if term.is_minor else weight * min(strongest / _GOOD_MATCH, 1)
        if covered < _LEAST_RELEVANT * self._whole:
            return Relevance(0, 0)
        meaning = _BY_MEANING * self.likeness(passage.text) + _BY_HEADING * self.likeness(heading)
        score *= math.exp(meaning) * (_OPENING_WEIGHT if passage.line == 1 else 1)
        return Relevance(score / self._whole, covered / self._whole)

    def likeness(self, text: str) -> float:
        """In meaning, to the whole question: from -1 to 1."""
        return float(self._direction @ _bag(text).direction)

    def matched(self, text: str) -> list[str]:
        """The words of `text` that match a term well, folded."""
        needles = {needle for needles in self._needles for needle, worth in needles if worth >= _GOOD_MATCH / 2}
        unspaced = sorted(needle for needle in needles if is_unspaced(needle) and needle in text)
        return list(dict.fromkeys([*(word for word in _bag(text).words if stem(word) in needles), *unspaced]))

    def missed(self, text: str) -> list[str]:
        """The terms, other than minor or slight ones, for which `text` has no good match."""
        bag, found = _bag(text), zip(self.terms, self._needles, strict=True)
        missed = (term for term, needles in found if _strongest(needles, bag) < _GOOD_MATCH / 2)
        return [term.word for term in missed if not term.is_minor and significance(term.word) == 1]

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

        def covered(window: str) -> float:
            found = zip(self._needles, self._weights, strict=True)
            share = sum(weight * _strongest(needles, _bag(window)) for needles, weight in found) / self._whole
            return round(share * 5)  # Of windows that are about as good, the first reads best.

        return max(windows, key=covered)

    @cached_property
    def _needles(self) -> list[list[tuple[str, float]]]:
        """For each term, what to look for in a `_Bag` and its worth, the best first."""
        found, asked = [], {_needle(term.word) for term in self.terms}
        for term in self.terms:
            needles = {_needle(word): worth for word, worth in sorted(term.neighbours.items(), key=lambda one: one[1])}
            # In "android app", the one word does not stand for the other.
            others = sorted((pair for pair in needles.items() if pair[0] not in asked), key=lambda pair: -pair[1])
            found.append([(_needle(term.word), 1.0), *others])
        return found

    @cached_property
    def _weights(self) -> list[float]:
        """However rare a minor word is, it counts for no more than the subject does."""
        weights = [(term, term.weight(self.total)) for term in self.terms]
        most = max((weight for term, weight in weights if not term.is_minor), default=math.inf)
        return [min(weight, most) for _, weight in weights]

    @cached_property
    def _whole(self) -> float:
        return sum(weight for term, weight in zip(self.terms, self._weights, strict=True) if not term.is_minor) or 1

    @cached_property
    def _direction(self) -> "Floats":
        from cortexd.search import meaning

        return meaning.of_query(term.word for term in self.terms)


def shared_wording(one: str, other: str) -> float:
    """From 0 to 1. Near 1, one text was copied from the other."""
    own, theirs = _bag(one).stems.keys(), _bag(other).stems.keys()
    return len(own & theirs) / max(len(own | theirs), 1)


def words_of(text: str) -> list[str]:
    """As a ranker reads them."""
    return _bag(text).words


@lru_cache(maxsize=320)
def _bag(text: str) -> _Bag:
    found = spoken_words(text)
    stems = [*map(stem, found)]
    return _Bag(found, Counter(stems), f" {' '.join(stems)} ")


def _needle(word: str) -> str:
    """A word of an unspaced script is looked for inside runs, and any other between spaces."""
    if is_unspaced(word) or (word.isascii() and " " not in word):
        return stem(word)
    return f" {' '.join(map(stem, word.split()))} "


def _strongest(needles: list[tuple[str, float]], bag: _Bag) -> float:
    return next((worth for needle, worth in needles if bag.count(needle)), 0)
