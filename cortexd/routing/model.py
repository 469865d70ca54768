"""The trained model: how likely a text is to be of each kind, and the effort with the least expected cost."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from operator import mul
from typing import TYPE_CHECKING

from cortexd.routing.decision import Proposal, RouteSource
from cortexd.routing.effort import KINDS, KINDS_OF, RISKY_KINDS, Effort, MessageKind, Offer, odds_of
from cortexd.routing.features import features_of, width
from cortexd.routing.parsing import ParsedText
from cortexd.routing.settings import RouterSettings

if TYPE_CHECKING:
    from cortexd.routing.network import Network, Scores
    from cortexd.text.vectors import Vectors

MODEL_FILE = "model.npz"
# The network's labels are the kinds, then the offers.
KIND_LABELS = slice(0, len(MessageKind))
OFFER_LABELS = slice(len(MessageKind), None)
# Thresholds that rules compare the odds with.
POSSIBLE, LIKELY, PROBABLE, NEAR_CERTAIN = 0.3, 0.5, 0.7, 0.85
_KINDS = tuple(MessageKind)
_MAX_EVIDENCE = 5


# What it costs to give the effort on the left to a message that needs low, medium, high and xhigh.
_COSTS = {
    Effort.LOW: (0.0, 1.0, 1.8, 4.0),
    Effort.MEDIUM: (1.0, 0.0, 1.2, 3.0),
    Effort.HIGH: (1.3, 1.0, 0.0, 0.9),
    Effort.XHIGH: (1.6, 1.3, 0.9, 0.0),
}
_CONFIDENT = 0.6
_SURE_OF_XHIGH = 0.65
# Too little thought on risky work is the costly error, so these odds of it are enough to give an order `high`.
_HINT_OF_RISK = 0.12
# With worse odds than these, the default decides.
_LEAST_ODDS = {Effort.LOW: 0.4, Effort.MEDIUM: _CONFIDENT}


@dataclass(frozen=True)
class Prediction:
    """`odds` take the text as a user's message, `offer_odds` as a sentence of the assistant's."""

    has_known_words: bool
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

    @property
    def risk_odds(self) -> float:
        return sum(self.odds[kind] for kind in RISKY_KINDS)

    def evidence(self, kind: MessageKind) -> tuple[str, ...]:
        """The phrases and shapes that contributed most to `kind`."""
        support: dict[str, float] = defaultdict(float)
        for name, share in zip(self.scores.names, self.scores.support(_KINDS.index(kind), KIND_LABELS), strict=True):
            support[name] += share
        ranked = sorted(support, key=support.__getitem__, reverse=True)
        strongest = [name for name in ranked[:_MAX_EVIDENCE] if name and support[name] > 0]
        # A phrase that is part of another adds nothing.
        return tuple(name for name in strongest if sum(name in other for other in strongest) == 1)


class Model:
    def __init__(self, network: "Network", vectors: "Vectors") -> None:
        self._network = network
        self._vectors = vectors

    def predict(self, parsed: ParsedText) -> Prediction:
        features = features_of(parsed, self._vectors.pieces)
        scores = self._network.score(features, self._vectors)
        return Prediction(bool(features.rows), dict(zip(_KINDS, scores.odds(KIND_LABELS), strict=True)), scores)


@cache
def shipped_model() -> Model:
    """It is read on first use."""
    from cortexd.routing.network import Network
    from cortexd.text.vectors import shipped_vectors

    with files("cortexd.routing").joinpath(MODEL_FILE).open("rb") as file:
        return Model(Network.load(file), shipped_vectors())


def model_proposal(
    parsed: ParsedText, prediction: Prediction, groups: tuple[str, ...], settings: RouterSettings
) -> Proposal:
    """The effort for a message that no rule has decided."""
    if not prediction.has_known_words:
        return _default(settings, "no_words", "has no words of its own to go by")
    effort = cheapest_effort(prediction.odds)
    odds, kind = odds_of(effort, prediction.odds), _likeliest(effort, prediction)
    is_work = effort >= Effort.HIGH and prediction.work_odds >= LIKELY
    if _is_lone_word(parsed) and not groups and odds_of(Effort.XHIGH, prediction.odds) >= POSSIBLE:
        return _default(settings, "unsure", "is one word, which names a subject and asks for nothing")
    if not is_work and prediction.risk_odds >= (POSSIBLE if parsed.is_question else _HINT_OF_RISK):
        evidence = prediction.evidence(max(RISKY_KINDS, key=prediction.odds.__getitem__))
        return Proposal(Effort.HIGH, RouteSource.MODEL, "possible_risk", "may involve some risk", evidence)
    if effort >= Effort.HIGH and not is_work:
        return _default(settings, "unsure", "does not clearly read as any one kind of message")
    if effort is Effort.XHIGH and (odds < _SURE_OF_XHIGH or _is_lone_word(parsed)):
        reason = f"may be {KINDS[kind][1]}"
        return Proposal(Effort.HIGH, RouteSource.MODEL, kind.value, reason, prediction.evidence(kind))
    if kind is MessageKind.APPROVAL and len(parsed.word_line.split()) > 1:
        return _default(settings, "unsure", "says to go ahead, but no offer is known")
    if effort is Effort.HIGH and max(len(groups), 1) >= settings.xhigh_high_match_threshold:
        reason = f"spans several kinds of demanding work: {', '.join(groups or [kind])}"
        return Proposal(Effort.XHIGH, RouteSource.THRESHOLD, "many_groups", reason, prediction.evidence(kind))
    if odds < _LEAST_ODDS.get(effort, 0):
        return _default(settings, "unsure", "does not clearly read as any one kind of message")
    if effort is Effort.LOW and odds < _CONFIDENT and len(parsed.words) > settings.low_char_limit:
        return _default(settings, "unsure", "may be chatter, but is too long to take that on trust")
    return Proposal(effort, RouteSource.MODEL, kind.value, f"reads as {KINDS[kind][1]}", prediction.evidence(kind))


def cheapest_effort(kind_odds: Mapping[MessageKind, float]) -> Effort:
    odds = [odds_of(needed, kind_odds) for needed in _COSTS]
    return min(_COSTS, key=lambda given: sum(map(mul, odds, _COSTS[given])))


def is_confident(prediction: Prediction) -> bool:
    return prediction.has_known_words and odds_of(cheapest_effort(prediction.odds), prediction.odds) >= _CONFIDENT


def is_likely_risky(prediction: Prediction) -> bool:
    return prediction.risk_odds >= _CONFIDENT


def _is_lone_word(parsed: ParsedText) -> bool:
    """Han and kana have no spaces, so there it may be a whole order."""
    word = parsed.words.strip(" .!?")
    return word.isalpha() and width(word) == len(word)


def _likeliest(effort: Effort, prediction: Prediction) -> MessageKind:
    return max(KINDS_OF[effort], key=prediction.odds.__getitem__)


def _default(settings: RouterSettings, detail: str, reason: str) -> Proposal:
    return Proposal(settings.default, RouteSource.DEFAULT, detail, reason)
