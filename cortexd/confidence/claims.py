"""A claim is one source's answer to a question, with what is known of its freshness."""

from datetime import MAXYEAR, MINYEAR, datetime
from enum import StrEnum
from typing import Annotated

import msgspec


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
