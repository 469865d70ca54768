"""What the model tells apart: kinds of message, and kinds of sentence in the assistant's response."""

from collections.abc import Mapping
from enum import StrEnum

from cortexd.routing.effort import Effort


class Kind(StrEnum):
    CHATTER = "chatter"
    FACT = "fact"
    APPROVAL = "approval"
    REFUSAL = "refusal"
    FOLLOW_UP = "follow_up"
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
    Kind.CHATTER: (Effort.LOW, "chatter"),
    Kind.FACT: (Effort.LOW, "a tiny factual question"),
    Kind.APPROVAL: (Effort.LOW, "an approval, with nothing pending"),
    Kind.REFUSAL: (Effort.LOW, "a refusal"),
    Kind.FOLLOW_UP: (Effort.MEDIUM, "a follow-up, with no hard task in hand"),
    Kind.INSPECTION: (Effort.MEDIUM, "a look at files, logs or status"),
    Kind.EXPLANATION: (Effort.MEDIUM, "research or an explanation"),
    Kind.WRITING: (Effort.MEDIUM, "short writing or an errand"),
    Kind.IMPLEMENTATION: (Effort.HIGH, "implementation"),
    Kind.DEBUGGING: (Effort.HIGH, "debugging"),
    Kind.OPERATIONS: (Effort.HIGH, "configuration or operations"),
    Kind.REASONING: (Effort.HIGH, "hard thinking"),
    Kind.ARCHITECTURE: (Effort.XHIGH, "architecture or a change across systems"),
    Kind.SECURITY: (Effort.XHIGH, "security or access"),
    Kind.DESTRUCTIVE: (Effort.XHIGH, "something irreversible"),
}
KINDS_OF = {effort: tuple(kind for kind in Kind if KINDS[kind][0] is effort) for effort in Effort}
RISKY_KINDS = (Kind.SECURITY, Kind.DESTRUCTIVE)


def odds_of(effort: Effort, odds: Mapping[Kind, float]) -> float:
    """The odds that a message needs `effort`, from the odds of its kinds."""
    return sum(map(odds.__getitem__, KINDS_OF[effort]))
