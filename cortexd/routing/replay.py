"""What other settings would have done to past decisions, as far as their records can tell."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from cortexd.routing.cache import WarmCache
from cortexd.routing.decision import Conversation, Decision, Message, PendingIntent, RouteSource, Task
from cortexd.routing.effort import Effort
from cortexd.routing.records import RouteRecord
from cortexd.routing.router import as_configured, route
from cortexd.routing.settings import RouterSettings
from cortexd.routing.switching import own_reason, weigh

_ABOVE_USER_RULES = (RouteSource.EXPLICIT, RouteSource.GUARDRAIL, RouteSource.PENDING_INTENT)


class Basis(StrEnum):
    """How a replayed effort was found."""

    MESSAGE = "message"
    """The record holds the whole message, which was routed again."""
    PREVIEW = "preview"
    """Only its start is known. The effort first wanted stands, unless one of the user's rules matches that start."""
    CLASSIFIER = "classifier"
    """Its answer stands, and it is not asked again."""
    USER = "user"
    """An effort set by hand wins under any settings."""


class EffortChange(Struct, frozen=True):
    timestamp: datetime
    message_preview: str
    before: Effort | None
    after: Effort | None
    """None: not routed."""
    reason: str
    basis: Basis


class Replay(Struct, frozen=True):
    total: int
    bases: dict[Basis, int]
    before: dict[str, int]
    after: dict[str, int]
    changes: tuple[EffortChange, ...]
    reread_before: int
    reread_after: int
    """The cached tokens that changes of effort lose, by estimate."""


@dataclass(frozen=True)
class _Outcome:
    effort: Effort | None
    reason: str
    basis: Basis
    reread: int


def replay(records: Sequence[RouteRecord], settings: RouterSettings, baseline: RouterSettings | None) -> Replay:
    """Against the recorded efforts, or against a replay under `baseline`, which isolates the settings that differ.

    `records` are newest first.
    """
    after = _replayed(records, settings)
    before = [_as_recorded(record) for record in records] if baseline is None else _replayed(records, baseline)
    return Replay(
        total=len(records),
        bases=dict(Counter(one.basis for one in after)),
        before=_tally([one.effort for one in before]),
        after=_tally([one.effort for one in after]),
        changes=tuple(
            EffortChange(record.timestamp, record.message_preview, old.effort, new.effort, new.reason, new.basis)
            for record, old, new in zip(records, before, after, strict=True)
            if new.effort is not old.effort
        ),
        reread_before=sum(one.reread for one in before),
        reread_after=sum(one.reread for one in after),
    )


def _as_recorded(record: RouteRecord) -> _Outcome:
    return _Outcome(
        record.effort, record.reason, Basis.MESSAGE, record.cache.loss(record.effort) if record.cache else 0
    )


def _replayed(records: Sequence[RouteRecord], settings: RouterSettings) -> list[_Outcome]:
    """Oldest first within a session, since the effort that one message gets is the one that the next finds cached."""
    outcomes: list[_Outcome] = []
    diverged: dict[str | None, Effort] = {}
    for record in reversed(records):
        cache, debt = record.cache, record.debt
        if (effort := diverged.pop(record.session_id, None)) and cache and effort is not cache.effort:
            cache, debt = WarmCache(effort, cache.tokens), 0
        decision, basis = _decide_again(record, settings)
        decision = weigh(decision, cache, debt, settings)
        # A decision in shadow mode left no cache behind, so it is always carried forward.
        if decision.effort and (decision.effort is not record.effort or record.shadow_mode):
            diverged[record.session_id] = decision.effort
        reread = cache.loss(decision.effort) if cache and decision.effort else 0
        outcomes.append(_Outcome(decision.effort, decision.reason, basis, reread))
    return outcomes[::-1]


def _decide_again(record: RouteRecord, settings: RouterSettings) -> tuple[Decision, Basis]:
    """Before the cache is weighed."""
    chat_id = None if record.chat_id is None else str(record.chat_id)
    message = Message(record.message_preview, record.platform, chat_id)
    decision, _ = route(message, _conversation_before(record), settings, record.timestamp)

    def standing(effort: Effort) -> Decision:
        is_binding = record.is_binding or record.user_effort is not None
        return replace(decision, effort=effort, wanted=effort, reason=own_reason(record.reason), is_binding=is_binding)

    if record.user_effort:
        return standing(record.effort), Basis.USER
    if record.route_source == RouteSource.SKIPPED:
        return as_configured(decision, record.wanted, settings), Basis.MESSAGE
    if record.route_source == RouteSource.SEMANTIC_CLASSIFIER and decision.classifier_floor is not None:
        return standing(settings.clamp(max(record.unclamped, decision.classifier_floor))), Basis.CLASSIFIER
    if record.holds_whole_message:
        return decision, Basis.MESSAGE
    if decision.route_source is RouteSource.SKIPPED or (
        decision.route_source is RouteSource.USER_RULE and record.route_source not in _ABOVE_USER_RULES
    ):
        return decision, Basis.PREVIEW
    wanted = settings.default if record.route_source == RouteSource.DEFAULT else record.unclamped
    return standing(settings.clamp(wanted)), Basis.PREVIEW


def _conversation_before(record: RouteRecord) -> Conversation:
    """The part that affected the decision: the offer that was approved, or the task that was followed up."""
    still_alive = record.timestamp + timedelta(minutes=1)
    if record.pending_effort:
        return Conversation(pending=PendingIntent(record.pending_effort, still_alive, "", ""))
    if record.route_source == RouteSource.FOLLOW_UP:
        return Conversation(task=Task(record.unclamped, still_alive))
    return Conversation()


def _tally(efforts: list[Effort | None]) -> dict[str, int]:
    counts = Counter(efforts)
    return {str(effort or "unrouted"): counts[effort] for effort in (*Effort, None) if counts[effort]}
