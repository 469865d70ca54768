"""What goes into a routing decision, what comes out, and what is remembered in between."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from cortexd.routing.effort import Effort

_CLOCK_SLACK = timedelta(minutes=1)


class Message(Struct, frozen=True):
    text: str
    platform: str
    chat_id: str | None = None


class PendingIntent(Struct, frozen=True):
    """Work that the assistant offered to do. The previews are masked."""

    effort: Effort
    expires_at: datetime
    user_preview: str
    assistant_preview: str


class Task(Struct, frozen=True):
    """The current task, whose effort a short follow-up keeps."""

    effort: Effort
    expires_at: datetime


class Conversation(Struct, frozen=True, omit_defaults=True):
    """What is remembered of one session between its messages."""

    pending: PendingIntent | None = None
    task: Task | None = None

    def at(self, now: datetime, ttl: timedelta) -> "Conversation":
        """Without what has expired, or would last far longer than `ttl` because the clock was set back."""
        latest = now + ttl + _CLOCK_SLACK
        return Conversation(
            pending=self.pending if self.pending and now < self.pending.expires_at <= latest else None,
            task=self.task if self.task and now < self.task.expires_at <= latest else None,
        )


class RouteSource(StrEnum):
    """The step that decided."""

    SKIPPED = "skipped"
    EXPLICIT = "explicit"
    GUARDRAIL = "guardrail"
    PENDING_INTENT = "pending_intent"
    USER_RULE = "user_rule"
    FOLLOW_UP = "follow_up"
    THRESHOLD = "threshold"
    MODEL = "model"
    DEFAULT = "default"
    SEMANTIC_CLASSIFIER = "semantic_classifier"


class Decision(Struct, frozen=True, kw_only=True):
    effort: Effort | None
    # The effort after the clamps, and before the prompt cache was weighed.
    wanted: Effort | None
    apply: bool
    reason: str
    route_source: RouteSource
    route_detail: str
    matched_groups: tuple[str, ...] = ()
    clamped_from: Effort | None = None
    # The words that decided, strongest first, and never part of a secret.
    features: tuple[str, ...] = ()
    inherited: PendingIntent | None = None
    # The least effort that the optional classifier may give this message. None: it must not be asked.
    classifier_floor: Effort | None = None
    # Why the classifier did not count, when it was wanted.
    classifier_note: str | None = None
    # It applies whatever a change of effort costs.
    is_binding: bool = False
    # What the wanted effort would have re-read, if it was not given.
    spared_tokens: int = 0

    @property
    def unclamped(self) -> Effort | None:
        return self.clamped_from or self.wanted


@dataclass(frozen=True)
class Proposal:
    """One step's answer, before the clamps."""

    effort: Effort
    source: RouteSource
    detail: str
    reason: str
    features: tuple[str, ...] = ()


def highest(*proposals: Proposal | None) -> Proposal | None:
    """Of equals, the first."""
    return max(filter(None, proposals), key=lambda proposal: proposal.effort, default=None)
