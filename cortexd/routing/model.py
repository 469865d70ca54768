"""The learned layer: the odds that a text is of each kind, and the words behind them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from cortexd.routing.effort import Effort
from cortexd.routing.features import features_of
from cortexd.routing.kinds import MessageKind, Offer, odds_of
from cortexd.routing.reading import Reading

if TYPE_CHECKING:
    from cortexd.routing.network import Network, Scores

MODEL_FILE = "model.npz"
# The network's labels are the kinds, then the offers.
KIND_LABELS = slice(0, len(MessageKind))
OFFER_LABELS = slice(len(MessageKind), None)
# Names for the odds that rules compare with.
POSSIBLY, LIKELY, PROBABLY, PLAINLY = 0.3, 0.5, 0.7, 0.85
_KINDS = tuple(MessageKind)
_MAX_EVIDENCE = 5


@dataclass(frozen=True)
class Prediction:
    """`odds` take the text as a user's message, `offer_odds` as a sentence of the assistant's."""

    understood: bool
    """The table has a row for some piece of the text."""
    odds: dict[MessageKind, float]
    scores: "Scores"

    @property
    def offer_odds(self) -> dict[Offer, float]:
        return dict(zip(Offer, self.scores.odds(OFFER_LABELS), strict=True))

    @property
    def work_odds(self) -> float:
        """That the message needs `high` or more."""
        return odds_of(Effort.HIGH, self.odds) + odds_of(Effort.XHIGH, self.odds)

    def evidence(self, kind: MessageKind) -> tuple[str, ...]:
        """The phrases and shapes that spoke most for `kind`."""
        support: dict[str, float] = defaultdict(float)
        for name, share in zip(self.scores.names, self.scores.support(_KINDS.index(kind), KIND_LABELS), strict=True):
            support[name] += share
        ranked = sorted(support, key=support.__getitem__, reverse=True)
        strongest = [name for name in ranked[:_MAX_EVIDENCE] if name and support[name] > 0]
        # A phrase that is part of another adds nothing.
        return tuple(name for name in strongest if sum(name in other for other in strongest) == 1)


class Model:
    def __init__(self, network: "Network") -> None:
        self._network = network
        self._pieces = network.pieces

    def judge(self, reading: Reading) -> Prediction:
        features = features_of(reading, self._pieces)
        scores = self._network.score(features)
        return Prediction(bool(features.rows), dict(zip(_KINDS, scores.odds(KIND_LABELS), strict=True)), scores)


@cache
def shipped_model() -> Model:
    """It is read on first use."""
    from cortexd.routing.network import Network

    with files("cortexd.routing").joinpath(MODEL_FILE).open("rb") as file:
        return Model(Network.load(file))
