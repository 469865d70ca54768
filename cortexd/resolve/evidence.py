"""A passage, or the result of a live check, that bears on a question."""

from dataclasses import dataclass, replace

from msgspec import structs

from cortexd.confidence import Claim, Source
from cortexd.resolve.question import Question
from cortexd.search.ranking import Relevance

NOT_EXACT = "it is the passage that ranks first, and it may not say what was asked"
WHOLE = Relevance(1, 1)
LEAST_COVERAGE = 0.5
"""A passage with less of the question is a candidate, and not the answer."""


class UnobservableError(Exception):
    """A look did not work, or is not the caller's to take. The message says why."""


@dataclass(frozen=True, slots=True)
class LiveCheck:
    """One thing that a memory entry says of the machine, checked."""

    about: str
    """The kind of thing and its name, such as `version node`."""
    said: str
    holds: bool
    observed: str
    moved_to: str | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    claim: Claim
    """Its value is the text, scanned and masked."""
    where: str
    line: int | None = None
    section: str | None = None
    match: Relevance = WHOLE
    doubt: str | None = None
    """Why it is only a lead. None for exact evidence."""
    warning: str | None = None
    """What speaks against it, whatever the question."""
    is_background: bool = False
    """It is worth showing, and is never the answer."""
    value: str | None = None
    """The port, figure or choice that it gives, when that can be compared with another's."""
    checks: tuple[LiveCheck, ...] = ()
    """Of a memory entry."""
    about: tuple[str, ...] = ()
    """Of a live check: the `LiveCheck.about` that would be the very same fact, then those that it can also refute."""

    @property
    def text(self) -> str:
        return self.claim.value

    @property
    def source(self) -> Source:
        return self.claim.source

    @property
    def objections(self) -> list[LiveCheck]:
        return [check for check in self.checks if not check.holds]

    @property
    def is_partial_check(self) -> bool:
        return self.source is Source.LIVE and self.match.coverage < 1

    def doubted(self, doubt: str | None) -> "Evidence":
        return replace(self, doubt=self.doubt or doubt)

    def claiming(self, **fields: object) -> "Evidence":
        return replace(self, claim=structs.replace(self.claim, **fields))


def observation(text: str, where: str, doubt: str | None = None, value: str | None = None) -> Evidence:
    return Evidence(Claim(Source.LIVE, text), where, doubt=doubt, value=value)


def background(text: str, where: str) -> Evidence:
    return Evidence(Claim(Source.LIVE, text), where, is_background=True)


def accounting_for(found: Evidence, question: Question, unaccounted: list[str]) -> Evidence:
    """A check is sure only if no word of the question is left over, since any one may change what was asked."""
    if not unaccounted:
        return found
    coverage = max(1 - len(unaccounted) / max(len(question.terms), 1), 0)
    return replace(found, match=Relevance(coverage, coverage), doubt=f"it does not account for {either(unaccounted)}")


def either(words: list[str]) -> str:
    return " or ".join(f'"{word}"' for word in words[:3])
