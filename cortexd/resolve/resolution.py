"""The answer to a question, with how it was reached."""

from collections.abc import Callable, Sequence
from datetime import datetime
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from cortexd.confidence import Action, Claim, Source, Topic, action_for, citation
from cortexd.resolve.conflicts import Conflict, Judgement, judge
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question

LEAD_CONFIDENCE = 60
"""The most that a lead gets, which keeps its action at `verify`."""


class Ending(StrEnum):
    """Why a chain stopped: a live check or the user answered, confidence reached 90, or no source was left."""

    LIVE = "live"
    USER = "user"
    CONFIDENCE = "confidence"
    EXHAUSTED = "exhausted"


_FIRST_HAND = {Source.LIVE: Ending.LIVE, Source.USER: Ending.USER}
_ADVICE = {
    Action.VERIFY: "Verify it with a live check before acting on it.",
    Action.DISCARD: "Do not rely on it. Check it directly, or ask the user.",
}


class Bearing(StrEnum):
    """How evidence bears on the question: it answers it, points toward an answer, or is background."""

    ANSWER = "answer"
    LEAD = "lead"
    NOTE = "note"


class Candidate(Struct, frozen=True, kw_only=True):
    """A passage or a live check. `warning` says what speaks against it, and `matched` has the words that matched."""

    text: str
    source: Source
    citation: str
    confidence: int
    where: str
    line: int | None
    section: str | None
    at: datetime | None
    age_days: int | None
    warning: str | None
    """What speaks against it."""
    matched: tuple[str, ...]


class Hop(Struct, frozen=True):
    """One source consulted, and the best that it gave. Without a `bearing` it gave nothing, and `found` may say why."""

    source: Source
    citation: str
    where: str | None = None
    found: str | None = None
    bearing: Bearing | None = None


class Resolution(Struct, frozen=True, kw_only=True):
    """`next_step` says what to check or ask when the answer is missing or unsure.

    `recorded` is what an earlier chain for the same question concluded. It is never evidence.
    """

    id: str = ""
    situation: Situation
    primary: Source
    fallback: Source
    answer: str | None = None
    source: Source | None = None
    confidence: int = 0
    action: Action = Action.DISCARD
    citation: str | None = None
    candidates: tuple[Candidate, ...] = ()
    """Up to five, best first."""
    chain: tuple[Hop, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    terminated_by: Ending = Ending.EXHAUSTED
    next_step: str | None = None
    """What to check or ask when the answer is missing or unsure, and what a search left out."""
    recorded: str | None = None
    """What an earlier chain concluded about this question, in the same chat and project."""

    def also_saying(self, remark: str) -> "Resolution":
        return replace(self, next_step=f"{self.next_step or ''} {remark}".strip() or None)

    def cleaned(self, clean: Callable[[str], str]) -> "Resolution":
        """With `clean` applied to every text that came from a source."""

        def each(text: str | None) -> str | None:
            return text and clean(text)

        chain = [
            replace(hop, citation=clean(hop.citation), where=each(hop.where), found=each(hop.found))
            for hop in self.chain
        ]
        conflicts = []
        for conflict in self.conflicts:
            winner, loser = (
                replace(side, value=clean(side.value), citation=clean(side.citation))
                for side in (conflict.winner, conflict.loser)
            )
            conflicts.append(replace(conflict, winner=winner, loser=loser))
        candidates = [
            replace(
                one,
                text=clean(one.text) if one.source is Source.LIVE else one.text,  # A passage was scanned with its file.
                citation=clean(one.citation),
                where=clean(one.where),
                warning=each(one.warning),
            )
            for one in self.candidates
        ]
        texts = {name: each(getattr(self, name)) for name in ("answer", "citation", "next_step", "recorded")}
        return replace(self, chain=tuple(chain), conflicts=tuple(conflicts), candidates=tuple(candidates), **texts)


def unanswered(question: Question) -> Resolution:
    row = question.row
    return Resolution(situation=question.situation, primary=row.primary, fallback=row.fallback, next_step=row.advice)


def answered(question: Question, judgement: Judgement, answer: str) -> Resolution:
    source, action = judgement.winner.source, action_for(judgement.confidence)
    return replace(
        unanswered(question),
        answer=answer,
        source=source,
        confidence=judgement.confidence,
        action=action,
        citation=judgement.citation,
        conflicts=judgement.conflicts,
        terminated_by=_FIRST_HAND.get(source, Ending.CONFIDENCE if action is Action.ACT else Ending.EXHAUSTED),
        next_step=_ADVICE.get(action),
    )


def as_lead(resolution: Resolution, question: Question, doubt: str) -> Resolution:
    confidence = min(resolution.confidence, LEAD_CONFIDENCE)
    return replace(
        resolution,
        confidence=confidence,
        action=action_for(confidence),
        terminated_by=Ending.EXHAUSTED,
        next_step=f"This is only a lead: {doubt}. {question.row.advice}",
    )


def from_claims(question: Question, claims: Sequence[Claim], topic: Topic, now: datetime) -> Resolution:
    """Judges the claims alone. The chain has one hop for each source that made any."""
    if not claims:
        return unanswered(question)
    judgement = judge(claims, topic, now)
    by_source = [[claim for claim in claims if claim.source is source] for source in Source]
    best = [judge(own, topic, now).winner for own in by_source if own]
    chain = tuple(Hop(one.source, citation(one), one.origin, one.value, Bearing.ANSWER) for one in best)
    return replace(answered(question, judgement, judgement.winner.value), chain=chain)
