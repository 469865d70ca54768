"""What other settings would have done to past decisions, as far as their records can tell."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from cortexd.routing.decision import Conversation, Message, PendingIntent, RouteSource, Task
from cortexd.routing.effort import Effort
from cortexd.routing.records import RouteRecord
from cortexd.routing.router import route
from cortexd.routing.settings import RouterSettings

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


def replay(records: Sequence[RouteRecord], settings: RouterSettings, baseline: RouterSettings | None) -> Replay:
    """Against the recorded efforts, or against a replay under `baseline`, which isolates the settings that differ."""
    outcomes = [_outcome(record, settings, baseline) for record in records]
    return Replay(
        total=len(records),
        bases=dict(Counter(one.basis for one in outcomes)),
        before=_tally([one.before for one in outcomes]),
        after=_tally([one.after for one in outcomes]),
        changes=tuple(one for one in outcomes if one.after is not one.before),
    )


def _outcome(record: RouteRecord, settings: RouterSettings, baseline: RouterSettings | None) -> EffortChange:
    before = record.effort if baseline is None else _decide_again(record, baseline)[0]
    after, reason, basis = _decide_again(record, settings)
    return EffortChange(record.timestamp, record.message_preview, before, after, reason, basis)


def _decide_again(record: RouteRecord, settings: RouterSettings) -> tuple[Effort | None, str, Basis]:
    if record.user_effort:
        return record.effort, record.reason, Basis.USER
    chat_id = None if record.chat_id is None else str(record.chat_id)
    message = Message(record.message_preview, record.platform, chat_id)
    decision, _ = route(message, _conversation_before(record), settings, record.timestamp)
    wanted = record.clamped_from or record.effort
    if record.route_source == RouteSource.SEMANTIC_CLASSIFIER and decision.classifier_floor is not None:
        return settings.clamp(max(wanted, decision.classifier_floor)), record.reason, Basis.CLASSIFIER
    if record.holds_whole_message:
        return decision.effort, decision.reason, Basis.MESSAGE
    if decision.route_source is RouteSource.SKIPPED or (
        decision.route_source is RouteSource.USER_RULE and record.route_source not in _ABOVE_USER_RULES
    ):
        return decision.effort, decision.reason, Basis.PREVIEW
    wanted = settings.default if record.route_source == RouteSource.DEFAULT else wanted
    return settings.clamp(wanted), record.reason, Basis.PREVIEW


def _conversation_before(record: RouteRecord) -> Conversation:
    """The part that affected the decision: the offer that was approved, or the task that was followed up."""
    still_alive = record.timestamp + timedelta(minutes=1)
    if record.pending_effort:
        return Conversation(pending=PendingIntent(record.pending_effort, still_alive, "", ""))
    if record.route_source == RouteSource.FOLLOW_UP:
        return Conversation(task=Task(record.clamped_from or record.effort, still_alive))
    return Conversation()


def _tally(efforts: list[Effort | None]) -> dict[str, int]:
    counts = Counter(efforts)
    return {str(effort or "unrouted"): counts[effort] for effort in (*Effort, None) if counts[effort]}
