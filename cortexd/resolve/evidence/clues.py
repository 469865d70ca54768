"""A clue is a passage, or the result of a live check, that bears on the question."""

from dataclasses import dataclass, replace
from enum import StrEnum

from cortexd.confidence import Claim, Source
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.evidence.world import LiveCheck

ON_PATH = "PATH"
"""Where a program is seen."""
WHOLE_SUBJECT = 3.0
"""The fit of a passage that misses part of the subject is below this, and that of any other is above it."""


class Bearing(StrEnum):
    """How a clue bears on the question: it answers it, points toward an answer, or is background."""

    ANSWER = "answer"
    LEAD = "lead"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Clue:
    passage: Passage
    """With a doubt, it is a lead."""
    value: str | None = None
    """The port, version or other thing that it gives, when that can be compared with another clue's."""
    fit: float = WHOLE_SUBJECT
    is_background: bool = False
    is_near_miss: bool = False
    """A lead that is never offered as the answer."""
    refuted_by: LiveCheck | None = None

    @property
    def bearing(self) -> Bearing:
        return Bearing.NOTE if self.is_background else Bearing.LEAD if self.doubt else Bearing.ANSWER

    @property
    def claim(self) -> Claim:
        return self.passage.claim

    @property
    def doubt(self) -> str | None:
        return self.passage.doubt

    def doubted(self, doubt: str | None) -> "Clue":
        return replace(self, passage=replace(self.passage, doubt=self.doubt or doubt))

    def as_near_miss(self, reason: str) -> "Clue":
        return replace(self, passage=replace(self.passage, doubt=reason), is_near_miss=True)


def observation(text: str, where: str, doubt: str | None = None, value: str | None = None) -> Clue:
    """What a live check saw."""
    return Clue(Passage(Claim(Source.LIVE, text), where, doubt=doubt), value)


def background(text: str, where: str, value: str | None = None) -> Clue:
    """The same, when it is worth knowing and answers nothing."""
    return replace(observation(text, where, value=value), is_background=True)
