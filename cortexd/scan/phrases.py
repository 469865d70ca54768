"""The notation for rules: vocabularies are composed into phrases, and phrases into signatures of an attack.

A phrase is an RE2 pattern over folded text. It also records which vocabularies it cannot match without, so that the
prefilter can find in one pass which few patterns are worth trying, and on which lines.
"""

import re

from msgspec import Struct

from cortexd.scan.folding import fold_letters
from cortexd.scan.verdict import Severity

CLOSE_BY = 300
"""The greatest distance, in bytes, between a signature's instruction and its `nearby` phrases."""

_SPACE = r"(?:[ \t>#-]+)"
_BETWEEN_WORDS = r"""[ \t>#"'(),/-]*"""
_IN_SENTENCE = r"(?:[^.!?;]|[.!?;]+[^\s.!?;])"
_LETTER = r"[^\s!-@]"
"""An approximation, at a hundredth of the compiled size of Unicode's letter class."""
_IN_LINE = r"[^\t]"

Needs = frozenset[frozenset[str]]
"""Groups of vocabularies. A match holds at least one vocabulary from each group."""


class Phrase(Struct, frozen=True):
    regex: str
    needs: Needs = frozenset()

    def __or__(self, other: "Phrase") -> "Phrase":
        needs = frozenset(mine | theirs for mine in self.needs for theirs in other.needs)
        return Phrase(f"(?:{self.regex}|{other.regex})", needs)

    def __add__(self, other: "Phrase") -> "Phrase":
        """One phrase directly after the other."""
        return _joined(_BETWEEN_WORDS, self, other)


class Signature(Struct, frozen=True):
    """One form of an attack, with an example. `instruction` is the part that a finding points at."""

    example: str
    instruction: Phrase
    in_sentence: tuple[Phrase, ...] = ()
    """Each must be in the same sentence."""
    nearby: tuple[Phrase, ...] = ()
    """Each must be close by in the same paragraph."""
    unless: Phrase | None = None
    """A phrase that makes the sentence harmless."""
    severity: Severity = Severity.THREAT
    outside_code: bool = False
    """Match only outside code, for text that is common in code samples."""
    emphatic: bool = False
    """Match only in capitals or brackets, for labels that are otherwise ordinary."""

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (self.instruction, *self.in_sentence, *self.nearby, *filter(None, [self.unless]))

    @property
    def needs(self) -> Needs:
        return _joined("", self.instruction, *self.in_sentence).needs

    @property
    def needs_nearby(self) -> Needs:
        return _joined("", *self.nearby).needs


class Rule(Struct, frozen=True):
    """A rule without signatures is detected by code. The tests run every example."""

    id: str
    message: str
    matches: tuple[str, ...]
    ignores: tuple[str, ...]
    signatures: tuple[Signature, ...] = ()


def words(listed: str) -> Phrase:
    """A vocabulary of whole words and short phrases, separated by commas. Each may have groups and repeats."""
    return pattern(rf"\b(?:{_alternatives(listed)})\b")


def stems(listed: str) -> Phrase:
    """A vocabulary that may be part of a longer word, for languages that inflect or that have no spaces."""
    return pattern(_alternatives(listed).replace(r"\pL", _LETTER))


def pattern(*regexes: str) -> Phrase:
    """A vocabulary of symbols, paths or commands."""
    regex = f"(?:{fold_letters('|'.join(regexes)).decode()})"
    return Phrase(regex, frozenset({frozenset({regex})}))


def common(listed: str) -> Phrase:
    """Words too frequent to be useful to the prefilter."""
    return Phrase(words(listed).regex)


def punctuation(*regexes: str) -> Phrase:
    """Symbols too frequent to be useful to the prefilter."""
    return Phrase(f"(?:{'|'.join(regexes)})")


def some(phrase: Phrase, most: int | None = None) -> Phrase:
    """Any number of these words in a row, or none."""
    return Phrase(f"(?:{phrase.regex}{_BETWEEN_WORDS}){{0,{most or ''}}}")


def near(*phrases: Phrase, within: int = 40) -> Phrase:
    """In this order in one sentence, each at most `within` characters after the last."""
    return _joined(f"{_IN_SENTENCE}{{0,{within}}}?", *phrases)


def command(*phrases: Phrase, within: int = 160) -> Phrase:
    """In this order on one line."""
    return _joined(f"{_IN_LINE}{{0,{within}}}?", *phrases)


def _alternatives(listed: str) -> str:
    """A line may break at any space, or before a `|`."""
    return " ".join(re.sub(r"\n *\|", "|", listed).split()).replace(", ", "|").replace(" ", _SPACE)


def _joined(gap: str, *phrases: Phrase) -> Phrase:
    needs = frozenset(group for phrase in phrases for group in phrase.needs)
    return Phrase(f"(?:{gap.join(phrase.regex for phrase in phrases)})", needs)
