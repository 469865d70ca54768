"""The requests and replies of the routing routes."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from msgspec import Meta, Struct

from cortexd.core.dispatch import Request, SessionId
from cortexd.routing.decision import RouteSource
from cortexd.routing.effort import Effort
from cortexd.routing.records import Mix, RouteRecord
from cortexd.text.secrets import preview

MAX_DAYS = 3_650

ModelName = Annotated[str, Meta(min_length=1, max_length=512)]

_FROM_A_CHAT = "With either of session_key and session_id, the caller is a chat, and sees only its own messages"
_Name = Annotated[str, Meta(max_length=512)]
_Deadline = Annotated[float, Meta(gt=0, description="How long the caller will wait, which caps the classifier's time")]


def model_name(name: str) -> str:
    """A model's or a provider's name as it is kept."""
    return preview(name, 120)


def check_time(at: datetime | None) -> None:
    if at and abs(at - datetime.now(UTC)) > timedelta(days=MAX_DAYS):
        raise ValueError(f'"at" is more than {MAX_DAYS:,} days from now')


class RouteRequest(Request, frozen=True, kw_only=True):
    text: str
    platform: Annotated[_Name, Meta(description="A dry run may leave it out, for the first enabled")] | None = None
    session_id: Annotated[SessionId, Meta(description="A dry run may leave it out, for a new session")] | None = None
    dry_run: bool = False
    """Nothing is recorded or used up, and `platform` and `session_id` may be left out."""
    session_key: _Name | None = None
    user_id: _Name | int | None = None
    chat_id: _Name | int | None = None
    thread_id: _Name | int | None = None
    deadline_seconds: _Deadline | None = None
    """Caps the classifier's time."""
    user_effort: Annotated[Effort, Meta(description="What the user set by hand, which wins")] | None = None
    """An effort set by hand, which the reply repeats with `apply` false."""
    model: Annotated[ModelName, Meta(description="Without it, the prompt cache is not weighed")] | None = None
    """The cache is weighed only with it."""
    configured_effort: Annotated[Effort, Meta(description="What a message that is not routed would get")] | None = None
    """What an empty message or a slash command would run at."""
    at: Annotated[datetime, Meta(tz=True, description="The message's time; the default is now")] | None = None
    """The default is now."""

    def __post_init__(self) -> None:
        check_time(self.at)
        for name in ("platform", "session_id"):
            if getattr(self, name) is None and not self.dry_run:
                raise ValueError(f'the field "{name}" is missing; add it, or set "dry_run"')


class RouteReply(Struct, frozen=True, kw_only=True):
    id: str
    effort: Effort | None
    """Null if the message is not routed."""
    wanted: Effort | None
    """The effort before the prompt cache was weighed."""
    apply: bool
    """False in shadow mode, for an effort set by hand, and for a message that is not routed."""
    reason: str
    route_source: RouteSource
    route_detail: str
    """The rule or the kind of message that decided."""
    matched_groups: tuple[str, ...]
    """The kinds of demanding work that it names, which `xhigh_high_match_threshold` counts."""
    clamped_from: Effort | None
    """The effort before `min` or `max` changed it."""
    features: tuple[str, ...]
    """The words behind the decision."""
    classifier_note: str | None
    """Why the classifier's answer did not count, when it was wanted."""


class ExchangeRequest(Request, frozen=True, kw_only=True):
    session_id: SessionId
    user_message: str
    assistant_response: str


class Pending(Struct, frozen=True):
    effort: Effort
    expires_at: datetime


class ExchangeReply(Struct, frozen=True):
    pending: Pending | None


class CommandRequest(Request, frozen=True):
    args: str = ""
    deadline_seconds: _Deadline | None = None
    session_key: Annotated[_Name, Meta(description=_FROM_A_CHAT)] | None = None
    """With this or `session_id`, it covers that chat alone. With neither, the caller is the owner."""
    session_id: Annotated[SessionId, Meta(description=_FROM_A_CHAT)] | None = None


class CommandReply(Struct, frozen=True):
    text: str


class StatsRequest(Request, frozen=True):
    days: Annotated[int, Meta(ge=1, le=MAX_DAYS)] = 30
    recent: Annotated[int, Meta(ge=0, le=500)] = 20


class StatsReply(Mix, frozen=True):
    days: int
    recent: tuple[RouteRecord, ...]
    """Newest first, however old."""
