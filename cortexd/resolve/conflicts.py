"""Weighing claims against each other: the conflict rules, consensus, and who wins.

Every step is a comparison of the claims' contents, so their order never matters.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product

import msgspec

from cortexd.confidence import (
    CONSENSUS,
    LIVE_OVERRODE_MEMORY,
    LIVE_VERIFIED_MEMORY,
    PER_DISSENTING_SOURCE,
    Action,
    Claim,
    Source,
    Topic,
    action_for,
    citation,
    clamp,
    confidence_of,
)


@dataclass(frozen=True, slots=True)
class ConflictRule:
    id: str
    between: tuple[Source, Source]
    ruling: str
    first_wins: Callable[[Claim, Claim, Topic], bool]
    """Takes the claims in the order of `between`."""


def _is_newer(one: Claim, other: Claim) -> bool:
    return one.at is not None and (other.at is None or one.at > other.at)


def _was_said_later(one: Claim, other: Claim) -> bool:
    if one.exchanges_ago is None or other.exchanges_ago is None or one.exchanges_ago == other.exchanges_ago:
        return _is_newer(one, other)
    return one.exchanges_ago < other.exchanges_ago


RULES = (
    ConflictRule("live-memory", (Source.LIVE, Source.MEMORY), "Live always wins.", lambda *_: True),
    ConflictRule(
        "live-docs",
        (Source.LIVE, Source.DOCS),
        "Live wins, except that docs win about behavior and design.",
        lambda _live, _docs, topic: topic is not Topic.BEHAVIOR,
    ),
    ConflictRule(
        "session-memory",
        (Source.SESSION, Source.MEMORY),
        "Memory wins if it was written after the event; otherwise the session does.",
        lambda said, written, _: said.at is None or not _is_newer(written, said),
    ),
    ConflictRule(
        "memory-memory", (Source.MEMORY, Source.MEMORY), "The newer entry wins.", lambda a, b, _: _is_newer(a, b)
    ),
    ConflictRule(
        "memory-docs",
        (Source.MEMORY, Source.DOCS),
        "Memory wins, except that docs win about default behavior.",
        lambda _memory, _docs, topic: topic is not Topic.BEHAVIOR,
    ),
    ConflictRule(
        "session-session",
        (Source.SESSION, Source.SESSION),
        "The later statement wins.",
        lambda a, b, _: _was_said_later(a, b),
    ),
    ConflictRule("user-memory", (Source.USER, Source.MEMORY), "The user always wins.", lambda *_: True),
    ConflictRule(
        "live-user",
        (Source.LIVE, Source.USER),
        "Live wins about the machine's state; otherwise the user does.",
        lambda _live, _user, topic: topic is Topic.STATE,
    ),
)
_RULE_BETWEEN = {frozenset(rule.between): rule for rule in RULES}
_RANK = {source: rank for rank, source in enumerate(Source)}


class Position(msgspec.Struct, frozen=True):
    """One side of a conflict."""

    source: Source
    value: str
    citation: str
    confidence: int
    action: Action


class Conflict(msgspec.Struct, frozen=True):
    """A claim that was set aside, the one that stands, and the rule that decided."""

    winner: Position
    loser: Position
    rule: str
    ruling: str


@dataclass(frozen=True, slots=True)
class Judgement:
    winner: Claim
    confidence: int
    citation: str
    conflicts: tuple[Conflict, ...]


def judge(claims: Sequence[Claim], topic: Topic, now: datetime) -> Judgement:
    """The claim that loses least wins, then priority decides. `claims` is not empty."""
    ranked = sorted(set(claims), key=lambda claim: _precedence(claim, now))
    losses = {claim: independent_sources(_beating(claim, ranked, topic)) for claim in ranked}
    winner = min(ranked, key=losses.__getitem__)
    agreeing = [claim for claim in ranked if claim.value == winner.value]
    losers = [claim for claim in ranked if claim.value != winner.value]

    score = max(confidence_of(claim, now) for claim in agreeing)
    score += CONSENSUS.get(min(independent_sources(agreeing), max(CONSENSUS)), 0)
    if winner.source not in (Source.LIVE, Source.USER):
        score += PER_DISSENTING_SOURCE * independent_sources(losers)
    score = clamp(score)

    stands = Position(winner.source, winner.value, citation(winner), score, action_for(score))
    conflicts = []
    for loser in losers:
        remaining = confidence_of(loser, now, beaten_by=losses[loser])
        fallen = Position(loser.source, loser.value, citation(loser), remaining, Action.DISCARD)
        conflicts.append(Conflict(stands, fallen, *_grounds(winner, loser, topic)))
    return Judgement(winner, score, _citation(winner, agreeing, losers), tuple(conflicts))


def independent_sources(claims: Iterable[Claim]) -> int:
    """The most claims that can be picked with no source and no origin picked twice."""
    origins: dict[Source, set[str | Source]] = defaultdict(set)
    for claim in claims:
        if len(origins[claim.source]) < len(Source):  # With that many, one is always free.
            origins[claim.source].add(f"origin {claim.origin}" if claim.origin else claim.source)
    return max(len(set(picked)) for picked in product(*origins.values()))


def _precedence(claim: Claim, now: datetime) -> tuple[int, float, int, bytes]:
    age = (now - claim.at).total_seconds() if claim.at else float("inf")
    return _RANK[claim.source], age, -confidence_of(claim, now), repr(claim).encode()


def _beating(claim: Claim, ranked: Sequence[Claim], topic: Topic) -> Iterable[Claim]:
    place = ranked.index(claim)
    for other_place, other in enumerate(ranked):
        if other.value != claim.value:
            ruled = _ruled_winner(claim, other, topic)
            if ruled is other or (ruled is None and other_place < place):
                yield other


def _ruled_winner(one: Claim, other: Claim, topic: Topic) -> Claim | None:
    """None when no rule covers the pair, or the rule cannot tell them apart."""
    rule = _RULE_BETWEEN.get(frozenset((one.source, other.source)))
    if rule is None:
        return None
    first, second = (one, other) if one.source is rule.between[0] else (other, one)
    if rule.first_wins(first, second, topic):
        return first
    return second if first.source is not second.source or rule.first_wins(second, first, topic) else None


def _grounds(winner: Claim, loser: Claim, topic: Topic) -> tuple[str, str]:
    ruled = _ruled_winner(winner, loser, topic)
    if ruled is winner:
        rule = _RULE_BETWEEN[frozenset((winner.source, loser.source))]
        return rule.id, rule.ruling
    if ruled is None and _RANK[winner.source] <= _RANK[loser.source]:
        return "priority", "The source of higher priority wins; within one source, the newer claim, then the surer."
    return "fewest-losses", "Of three or more, the claim that loses least wins, then priority decides."


def _citation(winner: Claim, agreeing: Sequence[Claim], losers: Sequence[Claim]) -> str:
    if winner.source is Source.LIVE:
        if any(claim.source is Source.MEMORY for claim in losers):
            return LIVE_OVERRODE_MEMORY
        if any(claim.source is Source.MEMORY for claim in agreeing):
            return LIVE_VERIFIED_MEMORY
    return citation(winner)
