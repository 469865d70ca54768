"""What the router's subcommands say."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from cortexd.routing.decision import PendingIntent
from cortexd.routing.effort import Effort
from cortexd.routing.records import Mix, RouteRecord
from cortexd.routing.service.decision_log import audit_path
from cortexd.routing.service.messages import RouteReply
from cortexd.routing.service.profiles import STANDALONE, RouterProfile
from cortexd.routing.settings import RouterSettings
from cortexd.text.secrets import mask, preview
from cortexd.text.wording import period, printable

_MAX_LINES = 7


def quoted(text: str, limit: int = 80) -> str:
    """As inline code, where a chat shows mentions and markup as they were typed."""
    return "`" + printable(preview(text, limit)).replace("`", "'") + "`"


def headline(settings: RouterSettings) -> str:
    if not settings.enabled:
        return "The reasoning router is off."
    return f"The reasoning router is on{', in shadow mode' if settings.shadow_mode else ''}."


def bounds(settings: RouterSettings) -> str:
    least, most = sorted((settings.min, settings.max))
    swapped = " (min is above max, so they swap)" if settings.min > settings.max else ""
    return f"Efforts run from {least} to {most}{swapped}; an unclear message gets {settings.clamp(settings.default)}."


def platforms(settings: RouterSettings) -> str:
    return f"Platforms: {', '.join(settings.platforms) or 'none'}"


def cache(settings: RouterSettings) -> str:
    if settings.weigh_cache:
        return "Prompt cache: weighed, so the effort changes only when that is worth re-reading the conversation"
    return "Prompt cache: not weighed, so each message gets the effort that it wants"


def status(profile: RouterProfile, home: Path, waiting: int) -> str:
    settings = profile.settings
    classifier = f"{settings.semantic_classifier_model} at `{mask(settings.semantic_classifier_url)}`"
    lines = [
        headline(settings),
        bounds(settings),
        platforms(settings),
        cache(settings),
        f"Threshold for xhigh: {settings.xhigh_high_match_threshold} kinds of demanding work",
        _pending_state(settings, waiting),
        f"Your own rules: {len(settings.rules)}",
        f"Classifier: {classifier if settings.semantic_classifier_enabled else 'off'}",
        f"Journal: {'on' if settings.log_decisions else 'off'}",
        f"Audit log: {f'`{audit_path(home, settings)}`' if settings.decision_log else 'off'}",
        f"Settings: `{profile.file}`" if profile.file else f"Settings: cortexd's; changes go to `{home / STANDALONE}`",
        *(f"Ignored: {problem}" for problem in profile.ignored),
    ]
    return "\n".join([*lines, f"Not in use: {profile.unreadable}"] if profile.unreadable else lines)


def pending(settings: RouterSettings, offers: Mapping[str, PendingIntent], now: datetime) -> str:
    lines = [
        f"- {quoted(session_id)}: {offer.effort}, for {math.ceil((offer.expires_at - now).total_seconds() / 60)} min"
        for session_id, offer in sorted(offers.items(), key=lambda item: item[1].expires_at, reverse=True)
    ]
    return "\n".join([_pending_state(settings, len(offers)), *lines[:_MAX_LINES]])


def verdict(reply: RouteReply) -> str:
    if reply.effort is None:
        return f"That message would not be routed: {reply.reason}."
    lines = [f"That message would route to {reply.effort}: {reply.reason.rstrip('.')}."]
    if reply.features:
        lines.append(f"Deciding words: {quoted(', '.join(reply.features))}")
    if reply.clamped_from:
        lines.append(f"It was clamped from {reply.clamped_from}.")
    if reply.classifier_note:
        lines.append(f"Note: {reply.classifier_note}.")
    if not reply.apply:
        lines.append("Shadow mode is on, so it would only be logged.")
    return "\n".join(lines)


def recent(records: Sequence[RouteRecord]) -> str:
    lines = (
        f"- {one.timestamp.astimezone(UTC):%Y-%m-%d %H:%M} {one.effort}{' (shadow)' if one.shadow_mode else ''}"
        f" {quoted(one.message_preview, 60)} {preview(one.reason, 130)}"
        for one in records
    )
    return "\n".join(["Recent decisions, newest last (UTC):", *lines])


def mix(mix: Mix, days: int) -> str:
    lines = [f"Decisions {period(days)}: {mix.total:,} ({_efforts(mix.efforts)})"]
    if mix.kept:
        lines.append(f"Kept the session's effort for the prompt cache: {mix.kept:,}")
    for title, shares in (("day", mix.by_day[::-1]), ("platform", mix.by_platform), ("rule", mix.by_rule)):
        lines += [f"By {title}:", *(f"- {quoted(one.name)} {_efforts(one.efforts)}" for one in shares[:_MAX_LINES])]
        if len(shares) > _MAX_LINES:
            lines.append(f"- and {len(shares) - _MAX_LINES} more")
    return "\n".join(lines)


def nothing_recorded(settings: RouterSettings, days: int | None = None) -> str:
    if not (settings.log_decisions or settings.decision_log):
        return "No decisions are kept, because log_decisions and decision_log are both off."
    return f"No decision has been recorded {period(days) if days else 'yet'}."


def _pending_state(settings: RouterSettings, waiting: int) -> str:
    if not settings.pending_intent_enabled:
        return "Pending intent: off"
    return f"Pending intent: on, for {settings.pending_intent_ttl.total_seconds() / 60:.0f} min; {waiting} waiting"


def _efforts(counts: Mapping[Effort, int]) -> str:
    return ", ".join(f"{effort} {count:,}" for effort, count in counts.items())
