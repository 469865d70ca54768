"""Whether to change to the effort that a message wants, when the change would lose the prompt cache.

Costs are in uncached input tokens. An effort that is kept against a message's wish runs up a debt: the price of the
thought that was wasted, or that the message went without. The effort changes once the debt would pay for the loss.
"""

import re

from msgspec import Struct
from msgspec.structs import replace

from cortexd.routing.cache import ModelCall, WarmCache
from cortexd.routing.decision import Decision
from cortexd.routing.effort import Effort
from cortexd.routing.settings import RouterSettings

# A token is written again at 1.25, where it would have been read at 0.1.
_LOSS_PRICE = 1.15
_OUTPUT_PRICE = 5
# Assumed: the output of a turn at `medium`, and each effort's as a multiple of it.
_TURN_OUTPUT_TOKENS = 1_000
_OUTPUT = dict(zip(Effort, (0.6, 0.6, 0.6, 1.0, 1.5, 2.7, 2.7), strict=True))
# A change is often followed by a change back.
_CHANGES = 2


class Hold(Struct, frozen=True, omit_defaults=True):
    """A session that runs at another effort than its last message wanted."""

    effort: Effort
    wanted: Effort
    debt: float = 0
    """Above 0 for too much thought, and below for too little."""
    spared_tokens: int = 0
    """What the change would have re-read, until the turn's first call has been counted."""


def weigh(decision: Decision, cache: WarmCache | None, debt: float, settings: RouterSettings) -> Decision:
    """`decision`, with the cache's effort if that should stay."""
    wanted = decision.effort
    if not (wanted and cache and settings.weigh_cache) or wanted is cache.effort:
        return decision
    loss, this_turn = cache.loss(wanted), _excess(cache.effort, wanted) * _TURN_OUTPUT_TOKENS
    # Chatter is over too soon to repay anything, so it never collects an earlier debt.
    owed = abs(this_turn) + (abs(debt) if debt * this_turn > 0 and wanted > Effort.LOW else 0)
    if _must_change(decision, wanted, cache.effort, settings) or owed >= _CHANGES * _LOSS_PRICE * loss:
        return decision
    explanation = f"wanted {wanted}; kept {cache.effort}, since a change would re-read {_rounded(loss):,} tokens"
    return replace(decision, effort=cache.effort, reason=f"{explanation} ({decision.reason})", spared_tokens=loss)


def own_reason(reason: str) -> str:
    """Why the message wanted its effort, without what `weigh` added."""
    return kept[1] if (kept := re.fullmatch(r"wanted \w+; kept [^(]+\((.*)\)", reason)) else reason


def after_decision(decision: Decision, debt: float) -> Hold | None:
    if decision.effort and decision.wanted and decision.spared_tokens and decision.apply:
        return Hold(decision.effort, decision.wanted, debt, decision.spared_tokens)
    return None


def after_call(hold: Hold | None, call: ModelCall) -> Hold | None:
    if hold is None or call.effort is not hold.effort:
        return None
    excess = _excess(hold.effort, hold.wanted) * call.output_tokens / _OUTPUT[hold.effort]
    return Hold(hold.effort, hold.wanted, hold.debt + excess)


def _must_change(decision: Decision, wanted: Effort, current: Effort, settings: RouterSettings) -> bool:
    """Hard work never runs below `high`, and nothing that wants thought runs without any."""
    least = Effort.HIGH if wanted >= Effort.HIGH else min(wanted, Effort.LOW)
    return decision.is_binding or current < least or settings.clamp(current) is not current


def _excess(effort: Effort, wanted: Effort) -> float:
    """The extra cost of `effort`, for each token that `medium` would put out."""
    return (_OUTPUT[effort] - _OUTPUT[wanted]) * _OUTPUT_PRICE


def _rounded(tokens: int) -> int:
    return round(tokens, -3) if tokens >= 10_000 else tokens
