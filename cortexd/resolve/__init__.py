"""Which source do we believe?

Only the weighing of claims is exported here, so that importing it stays cheap. Answering from a question alone
starts in `cortexd.resolve.chains`.
"""

from cortexd.resolve.claims import Action, Claim, Kind, Source, Topic
from cortexd.resolve.scoring import LIVE_OVERRODE_MEMORY, action_for, citation, confidence

__all__ = [
    "LIVE_OVERRODE_MEMORY",
    "Action",
    "Claim",
    "Kind",
    "Source",
    "Topic",
    "action_for",
    "citation",
    "confidence",
]
