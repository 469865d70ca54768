"""A decision as it is kept, under the reasoning-router plugin's field names, and the mix of past efforts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cortexd.routing.cache import WarmCache
from cortexd.routing.effort import Effort
from cortexd.text.secrets import mask, mask_message

PREVIEW_CHARS = 160
UNDATED = datetime.fromtimestamp(0, UTC)


_WHEN_ABSENT = {
    **dict.fromkeys(("user_id", "chat_id", "thread_id", "clamped_from")),
    **dict.fromkeys(("session_key", "reason", "message_preview", "route_detail"), ""),
    **dict.fromkeys(("platform", "route_source"), "unknown"),
    "timestamp": UNDATED,
    "shadow_mode": False,
    "override_applied": True,
    "matched_groups": (),
}


_Counts = defaultdict[str, Counter[Effort]]


class RouteRecord(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The fields with no default are in every row, and the others only where they apply."""

    timestamp: datetime
    session_key: str
    platform: str
    user_id: str | int | None
    chat_id: str | int | None
    thread_id: str | int | None
    effort: Effort
    reason: str
    message_preview: str
    shadow_mode: bool
    override_applied: bool
    """Whether the plugin was told to apply the effort."""
    route_source: str
    route_detail: str
    matched_groups: tuple[str, ...]
    clamped_from: Effort | None

    # The offer that an approval inherited.
    pending_effort: Effort | None = None
    pending_task_preview: str | None = None
    pending_assistant_preview: str | None = None

    # The older plugin wrote none of these.
    id: str | None = None
    session_id: str | None = None
    config_revision: int | None = None
    """Of cortexd's own config. A profile's file does not count."""
    features: tuple[str, ...] = ()
    user_effort: Effort | None = None
    """What the user had set by hand."""
    classifier_note: str | None = None
    wanted: Effort | None = None
    """The effort before the prompt cache was weighed."""
    is_binding: bool = False
    """It applied whatever a change of effort cost."""
    cache: WarmCache | None = None
    """What a change would have lost, if anything."""
    debt: int = 0
    """What keeping the cache's effort had cost so far, in input tokens: below 0 if that effort was too little."""

    @property
    def unclamped(self) -> Effort:
        return self.clamped_from or self.wanted or self.effort

    @property
    def was_kept(self) -> bool:
        """The session stayed at its effort, for the sake of the cache."""
        return self.wanted not in (None, self.effort)

    @property
    def holds_whole_message(self) -> bool:
        return len(self.message_preview) < PREVIEW_CHARS

    @property
    def rule(self) -> str:
        return f"{self.route_source}: {self.route_detail}" if self.route_detail else self.route_source


def message_preview(text: str) -> str:
    """Line breaks stay, since they tell a paste from its writer's words when the message is replayed."""
    return mask_message(text[: PREVIEW_CHARS * 20])[:PREVIEW_CHARS]


def parse_row(line: bytes) -> RouteRecord | None:
    """A row of any version of the audit, or None if it names no decision."""
    try:
        row = msgspec.json.decode(line.decode(errors="replace"), type=dict)
        record = msgspec.convert(
            _WHEN_ABSENT | {key: value for key, value in row.items() if value is not None}, RouteRecord
        )
    except (msgspec.DecodeError, RecursionError):
        return None
    if record.timestamp.tzinfo is None:
        record = replace(record, timestamp=record.timestamp.replace(tzinfo=UTC))
    if not UNDATED <= record.timestamp <= datetime(9000, 1, 1, tzinfo=UTC):  # Beyond, a change of zone overflows.
        return None
    return record if record.id else _masked(record)


def _masked(record: RouteRecord) -> RouteRecord:
    """The older plugin logged secrets as they came."""
    text = mask(record.message_preview)
    return replace(
        record,
        reason=mask(record.reason),
        message_preview=text if record.holds_whole_message else text.ljust(PREVIEW_CHARS),
        pending_task_preview=record.pending_task_preview and mask(record.pending_task_preview),
        pending_assistant_preview=record.pending_assistant_preview and mask(record.pending_assistant_preview),
    )


class Share(Struct, frozen=True):
    """The decisions of one day, platform or rule."""

    name: str
    total: int
    efforts: dict[Effort, int]


class Mix(Struct, frozen=True):
    total: int
    applied: int
    """The rest were made in shadow mode, or gave way to an effort set by hand."""
    kept: int
    """Those that kept the session's effort, for the sake of the prompt cache."""
    efforts: dict[Effort, int]
    by_day: tuple[Share, ...]
    """Oldest first, in UTC."""
    by_platform: tuple[Share, ...]
    by_rule: tuple[Share, ...]


def mix_of(records: Iterable[RouteRecord]) -> Mix:
    days: _Counts = defaultdict(Counter)
    platforms: _Counts = defaultdict(Counter)
    rules: _Counts = defaultdict(Counter)
    applied = kept = 0
    for record in records:
        days[record.timestamp.astimezone(UTC).date().isoformat()][record.effort] += 1
        platforms[record.platform][record.effort] += 1
        rules[record.rule][record.effort] += 1
        applied += record.override_applied
        kept += record.was_kept
    overall = sum(days.values(), Counter[Effort]())
    by_day = tuple(sorted(_shares(days), key=lambda share: share.name))
    return Mix(
        overall.total(), applied, kept, dict(sorted(overall.items())), by_day, _shares(platforms), _shares(rules)
    )


def _shares(counts: _Counts) -> tuple[Share, ...]:
    shares = (Share(name, efforts.total(), dict(sorted(efforts.items()))) for name, efforts in counts.items())
    return tuple(sorted(shares, key=lambda share: (-share.total, share.name)))
