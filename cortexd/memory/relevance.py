"""Which entries a message bears on, by the words that they share or that mean the same."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from cortexd.text.folding import is_han_or_kana, is_unspaced, words
from cortexd.text.keywords import Vocabulary, is_common, keywords
from cortexd.text.sentences import sentences

_SAME_MEANING = 0.8
_MAX_MESSAGE_CHARS = 2_000
_MAX_ENTRY_CHARS = 1_000
_EVERYWHERE = frozenset(
    {"user", "users", "use", "uses", "used", "want", "wants", "like", "likes", "need", "needs", "用户"}
)


class _Match(NamedTuple):
    weight: float
    """Of the words that a sentence shares with an entry."""
    of_message: float
    of_entry: float
    """The share of each that those words are."""
    has_name: bool
    at: int

    @property
    def is_plain(self) -> bool:
        """Two everyday words meet by chance, unless they are much of what the entry says."""
        is_telling = self.has_name or self.weight >= 3
        share = max(self.of_entry, self.of_message if is_telling else 0)
        return self.weight >= 2 and share >= (1 / 4 if self.weight >= 4 else 2 / 5)


class Topics:
    """The keywords of some entries."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._terms = [_terms(text[:_MAX_ENTRY_CHARS]) for text in texts]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for at, terms in enumerate(self._terms):
            for term in terms:
                self._holders[term].append(at)
        self._vocabulary = Vocabulary(list(self._holders))

    def touched_by(self, message: str) -> list[int]:
        """Those that it may bear on, best first. To name one too many costs a line."""
        return [
            one.at for one in self._matches(message) if one.weight >= 2 or max(one.of_message, one.of_entry) >= 1 / 3
        ]

    def plainly_meant_by(self, message: str) -> list[int]:
        """Those that it plainly bears on, best first."""
        return [one.at for one in self._matches(message) if one.is_plain]

    def _matches(self, message: str) -> list[_Match]:
        """For each entry, in the sentence that is nearest to it."""
        best: dict[int, _Match] = {}
        for sentence in sentences(message[:_MAX_MESSAGE_CHARS]):
            terms = _terms(sentence.text)
            shared: dict[int, dict[str, float]] = defaultdict(dict)
            for term, known, _ in self._vocabulary.neighbours(terms, _SAME_MEANING):
                for at in self._holders[known]:
                    shared[at][term] = max(shared[at].get(term, 0), self._weight(known))
            for at, weights in shared.items():
                shares = len(weights) / len(terms), len(weights) / max(len(self._terms[at]), 3)
                found = _Match(sum(weights.values()), *shares, max(weights.values()) > 1, at)
                best[at] = max(best.get(at, found), found)
        return sorted(best.values(), reverse=True)

    def _weight(self, term: str) -> float:
        """A name counts double, and a word that many entries have counts half."""
        is_widespread = len(self._holders[term]) > max(3, len(self._terms) // 5)
        is_name = len(term) > 2 and not is_common(term) and not term.isdigit()
        is_weak = is_widespread or (len(term) == 1 and is_unspaced(term))
        return (2 if is_name else 1) / (2 if is_weak else 1)


@lru_cache(maxsize=8)
def topics_of(texts: tuple[str, ...]) -> Topics:
    return Topics(texts)


def singular(word: str) -> str:
    """For a word that is too rare to have a vector, which would tell that its plural means the same."""
    return word[:-1] if len(word) > 3 and word.endswith("s") and not is_common(word) else word


def _terms(text: str) -> list[str]:
    """Names in Han or kana are in no table, so each pair of letters stands for one."""
    found = [
        singular(word) for word in keywords(text) if word not in _EVERYWHERE and (len(word) > 2 or not word.isascii())
    ]
    pairs = (first + second for run in words(text) if is_han_or_kana(run) for first, second in pairwise(run))
    return list(dict.fromkeys([*found, *(pair for pair in pairs if not is_common(pair))]))
