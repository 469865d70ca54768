"""From the model's odds to an effort: the one whose likely error costs least."""

from collections.abc import Mapping
from operator import mul

from cortexd.routing.decision import Proposal, RouteSource
from cortexd.routing.effort import Effort
from cortexd.routing.kinds import KINDS, KINDS_OF, RISKY_KINDS, MessageKind, odds_of
from cortexd.routing.model import Prediction
from cortexd.routing.reading import Reading
from cortexd.routing.settings import RouterSettings

# What it costs to give the effort on the left to a message that needs low, medium, high and xhigh.
_COSTS = {
    Effort.LOW: (0.0, 1.0, 1.8, 4.0),
    Effort.MEDIUM: (1.0, 0.0, 1.2, 3.0),
    Effort.HIGH: (1.3, 1.0, 0.0, 0.9),
    Effort.XHIGH: (1.6, 1.3, 0.9, 0.0),
}
_EVEN, _SURE = 0.5, 0.6
_RISKY_GROUPS = frozenset({"architecture", "security", "destructive"})
# With worse odds than these, the default decides. A guess at hard work stands, as the default could be too little.
_LEAST_ODDS = {Effort.LOW: 0.4, Effort.MEDIUM: _SURE}


def by_meaning(reading: Reading, judgement: Prediction, groups: tuple[str, ...], settings: RouterSettings) -> Proposal:
    """The effort for a message that no rule has decided."""
    if not judgement.understood:
        return _default(settings, "no_words", "has no words of its own to go by")
    effort = cheapest_effort(judgement.odds)
    odds, kind = odds_of(effort, judgement.odds), _likeliest(effort, judgement)
    # A weak guess at architecture gives way to the work that the message names: "debug this gateway issue".
    if kind is MessageKind.ARCHITECTURE and odds < _EVEN and groups and _RISKY_GROUPS.isdisjoint(groups):
        effort, kind = Effort.HIGH, _likeliest(Effort.HIGH, judgement)
    if effort is Effort.HIGH and max(len(groups), 1) >= settings.xhigh_high_match_threshold:
        reason = f"spans several kinds of demanding work: {', '.join(groups or [kind])}"
        return Proposal(Effort.XHIGH, RouteSource.THRESHOLD, "many_groups", reason, judgement.evidence(kind))
    if odds < _LEAST_ODDS.get(effort, 0):
        return _default(settings, "unsure", "does not clearly read as any one kind of message")
    if effort is Effort.LOW and odds < _SURE and len(reading.words) > settings.low_char_limit:
        return _default(settings, "unsure", "may be chatter, but is too long to take that on trust")
    return Proposal(effort, RouteSource.MODEL, kind.value, f"reads as {KINDS[kind][1]}", judgement.evidence(kind))


def cheapest_effort(kind_odds: Mapping[MessageKind, float]) -> Effort:
    odds = [odds_of(needed, kind_odds) for needed in _COSTS]
    return min(_COSTS, key=lambda given: sum(map(mul, odds, _COSTS[given])))


def is_sure(judgement: Prediction) -> bool:
    return judgement.understood and odds_of(cheapest_effort(judgement.odds), judgement.odds) >= _SURE


def is_plainly_risky(judgement: Prediction) -> bool:
    return sum(judgement.odds[kind] for kind in RISKY_KINDS) >= _SURE


def _likeliest(effort: Effort, judgement: Prediction) -> MessageKind:
    return max(KINDS_OF[effort], key=judgement.odds.__getitem__)


def _default(settings: RouterSettings, detail: str, reason: str) -> Proposal:
    return Proposal(settings.default, RouteSource.DEFAULT, detail, reason)
