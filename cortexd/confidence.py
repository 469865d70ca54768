"""Confidence in a source's claim: the table of figures, and the score, action and citation that follow from it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, UTC, datetime, timedelta
from enum import StrEnum
from typing import Annotated

import msgspec

_DAY, _WEEK = timedelta(hours=24), timedelta(days=7)
CONSENSUS = {2: +5, 3: +10, 4: +15}
"""By the number of independent sources that agree."""
PER_DISSENTING_SOURCE = -15
PER_WINNING_SOURCE = -20
HIGHEST = 99
LIVE_VERIFIED_MEMORY = "[LC verified M]"
LIVE_OVERRODE_MEMORY = "[LC overrode M]"


class Source(StrEnum):
    """In order of priority: the closer to the running system, the earlier."""

    LIVE = "live"
    USER = "user"
    SESSION = "session"
    MEMORY = "memory"
    DOCS = "docs"


class SourceKind(StrEnum):
    """Which memory file, or which sort of docs."""

    MEMORY = "memory"
    USER = "user"
    CHECKPOINT = "checkpoint"
    RECOVERY = "recovery"
    SKILL = "skill"
    THIRD_PARTY = "third_party"


class Topic(StrEnum):
    """What a question asks about: the machine as it is, design and defaults, or a local decision."""

    STATE = "state"
    BEHAVIOR = "behavior"
    CUSTOM = "custom"


class Action(StrEnum):
    """What to do with an answer."""

    ACT = "act"
    USE = "use"
    VERIFY = "verify"
    DISCARD = "discard"


# The first of each is the default.
_KINDS = {
    Source.MEMORY: (SourceKind.MEMORY, SourceKind.USER, SourceKind.CHECKPOINT, SourceKind.RECOVERY),
    Source.DOCS: (SourceKind.SKILL, SourceKind.THIRD_PARTY),
}


class Claim(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What one source says. Equal values agree, and claims with one origin count once."""

    source: Source
    value: Annotated[str, msgspec.Meta(max_length=4000)]
    kind: SourceKind | None = None
    """The default is `memory` for memory, and `skill` for docs."""
    at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    exchanges_ago: Annotated[int, msgspec.Meta(ge=0)] | None = None
    origin: Annotated[str, msgspec.Meta(max_length=1000)] | None = None
    verified: bool = False
    current_session: bool = False
    version: Annotated[str, msgspec.Meta(max_length=100)] | None = None
    version_mismatch: bool = False
    deprecated: bool = False
    interrupted: bool = False

    def __post_init__(self) -> None:
        kinds = _KINDS.get(self.source, ())
        if self.kind is not None and self.kind not in kinds:
            fix = f"use one of {', '.join(kinds)}" if kinds else "leave it out"
            raise ValueError(f'kind "{self.kind}" does not go with source "{self.source}"; {fix}')
        if self.at is not None and not MINYEAR < self.at.year < MAXYEAR:
            raise ValueError("at is not a plausible time; give the time when the claim was made")

    @property
    def kind_or_default(self) -> SourceKind | None:
        return self.kind or next(iter(_KINDS.get(self.source, ())), None)


BASE: dict[tuple[Source, SourceKind | None], int] = {
    (Source.LIVE, None): 95,
    (Source.USER, None): 99,
    (Source.SESSION, None): 85,
    (Source.MEMORY, SourceKind.MEMORY): 75,
    (Source.MEMORY, SourceKind.USER): 80,
    (Source.MEMORY, SourceKind.CHECKPOINT): 90,
    (Source.MEMORY, SourceKind.RECOVERY): 90,
    (Source.DOCS, SourceKind.SKILL): 85,
    (Source.DOCS, SourceKind.THIRD_PARTY): 70,
}


@dataclass(frozen=True, slots=True)
class Adjustment:
    condition: str
    points: int
    applies: Callable[[Claim, timedelta], bool]
    """Takes the claim and its age, which is zero for all but unverified memory."""


ADJUSTMENTS = (
    Adjustment("Session history from more than ten exchanges ago", -15, lambda claim, _: _is_far_back(claim)),
    Adjustment("Memory older than 24 hours, up to seven days", -10, lambda _, age: _DAY < age <= _WEEK),
    Adjustment("Memory older than seven days", -25, lambda _, age: age > _WEEK),
    Adjustment("Just verified by a live check, which also clears the age", +10, lambda claim, _: claim.verified),
    Adjustment("Written by the current session", +5, lambda claim, _: claim.current_session),
    Adjustment(
        "Docs for another version", -20, lambda claim, _: claim.source is Source.DOCS and claim.version_mismatch
    ),
    Adjustment(
        "Third-party docs with known deprecations",
        -15,
        lambda claim, _: claim.kind is SourceKind.THIRD_PARTY and claim.deprecated,
    ),
    Adjustment(
        "A recovery file from an interrupted session",
        -10,
        lambda claim, _: claim.kind is SourceKind.RECOVERY and claim.interrupted,
    ),
)

THRESHOLDS = {Action.ACT: 90, Action.USE: 70, Action.VERIFY: 50, Action.DISCARD: 0}

SYMBOLS = {Source.LIVE: "LC", Source.USER: "U", Source.SESSION: "SH", Source.MEMORY: "M", Source.DOCS: "D"}


def confidence_of(claim: Claim, now: datetime, *, beaten_by: int = 0) -> int:
    """The claim's score, from 0 to 99. `beaten_by` counts the sources that it has lost a conflict to."""
    age = now - claim.at if claim.at and claim.source is Source.MEMORY and not claim.verified else timedelta()
    adjustments = sum(adjustment.points for adjustment in ADJUSTMENTS if adjustment.applies(claim, age))
    return clamp(BASE[claim.source, claim.kind_or_default] + adjustments + beaten_by * PER_WINNING_SOURCE)


def clamp(score: int) -> int:
    return max(0, min(score, HIGHEST))


def action_for(score: int) -> Action:
    """The action for a claim that has lost no conflict. One that has lost is discarded whatever its score."""
    return next(action for action, lowest in THRESHOLDS.items() if score >= lowest)


def citation(claim: Claim) -> str:
    """The source and its freshness, such as `[SH: -3]` or `[M: 2026-03-01]`."""
    symbol = SYMBOLS[claim.source]
    match claim:
        case Claim(source=Source.MEMORY, verified=True):
            return LIVE_VERIFIED_MEMORY
        case Claim(source=Source.MEMORY, at=datetime() as at):
            return f"[{symbol}: {at.astimezone(UTC).date()}]"
        case Claim(source=Source.SESSION, exchanges_ago=int(exchanges)):
            return f"[{symbol}: -{exchanges}]"
        case Claim(source=Source.DOCS, version=str(version)) if version:
            return f"[{symbol}: v{version.removeprefix('v')}]"
    return f"[{symbol}]"


def _is_far_back(claim: Claim) -> bool:
    return claim.source is Source.SESSION and (claim.exchanges_ago or 0) > 10
