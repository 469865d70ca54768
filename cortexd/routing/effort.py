"""How hard the model thinks, and the kinds of message and of offer that the router's model tells apart."""

from collections.abc import Mapping
from enum import StrEnum


class Effort(StrEnum):
    """Ordered from least to most, not by the alphabet. Any case is accepted, and `ultra` means `max`."""

    NONE = "none"
    MINIMAL = "minimal"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    XHIGH = "xhigh"
    MAX = "max"

    @classmethod
    def _missing_(cls, value: object) -> "Effort | None":
        name = value.strip().upper() if isinstance(value, str) else ""
        return cls.MAX if name == "ULTRA" else cls.__members__.get(name)

    def __lt__(self, other: str) -> bool:
        return _RANK[self] < _RANK[other]

    def __le__(self, other: str) -> bool:
        return _RANK[self] <= _RANK[other]

    def __gt__(self, other: str) -> bool:
        return _RANK[self] > _RANK[other]

    def __ge__(self, other: str) -> bool:
        return _RANK[self] >= _RANK[other]


_RANK: dict[str, int] = {effort: rank for rank, effort in enumerate(Effort)}


class MessageKind(StrEnum):
    CHATTER = "chatter"
    FACT = "fact"
    APPROVAL = "approval"
    REFUSAL = "refusal"
    FOLLOW_UP = "follow_up"
    CHORE = "chore"
    INSPECTION = "inspection"
    EXPLANATION = "explanation"
    WRITING = "writing"
    IMPLEMENTATION = "implementation"
    DEBUGGING = "debugging"
    OPERATIONS = "operations"
    REASONING = "reasoning"
    ARCHITECTURE = "architecture"
    SECURITY = "security"
    DESTRUCTIVE = "destructive"


class Offer(StrEnum):
    NONE = "no_offer"
    BARE = "bare_offer"  # "Shall I proceed?": what it is about was said before.
    LIGHT = "light_offer"
    WORK = "work_offer"
    RISKY = "risky_offer"


# Each kind's effort where the conversation adds nothing, and how a reason names it.
KINDS = {
    MessageKind.CHATTER: (Effort.LOW, "chatter"),
    MessageKind.FACT: (Effort.LOW, "a tiny factual question"),
    MessageKind.APPROVAL: (Effort.LOW, "an approval, with nothing pending"),
    MessageKind.REFUSAL: (Effort.LOW, "a refusal"),
    MessageKind.FOLLOW_UP: (Effort.MEDIUM, "a follow-up, with no hard task in hand"),
    MessageKind.CHORE: (Effort.MEDIUM, "a small chore, or a detail"),
    MessageKind.INSPECTION: (Effort.MEDIUM, "a look at files, logs or status"),
    MessageKind.EXPLANATION: (Effort.MEDIUM, "research or an explanation"),
    MessageKind.WRITING: (Effort.MEDIUM, "short writing or an errand"),
    MessageKind.IMPLEMENTATION: (Effort.HIGH, "implementation"),
    MessageKind.DEBUGGING: (Effort.HIGH, "debugging"),
    MessageKind.OPERATIONS: (Effort.HIGH, "configuration or operations"),
    MessageKind.REASONING: (Effort.HIGH, "hard thinking"),
    MessageKind.ARCHITECTURE: (Effort.XHIGH, "architecture or a change across systems"),
    MessageKind.SECURITY: (Effort.XHIGH, "security or access"),
    MessageKind.DESTRUCTIVE: (Effort.XHIGH, "something irreversible"),
}
KINDS_OF = {effort: tuple(kind for kind in MessageKind if KINDS[kind][0] is effort) for effort in Effort}
RISKY_KINDS = (MessageKind.SECURITY, MessageKind.DESTRUCTIVE)


def odds_of(effort: Effort, odds: Mapping[MessageKind, float]) -> float:
    """The odds that a message needs `effort`, from the odds of its kinds."""
    return sum(map(odds.__getitem__, KINDS_OF[effort]))
