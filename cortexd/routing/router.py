"""One message in, one effort out: rules first, then the conversation, then the model."""

from datetime import datetime

from cortexd.routing import dialogue
from cortexd.routing.decision import Conversation, Decision, Message, PendingIntent, Proposal, RouteSource, Task
from cortexd.routing.effort import Effort
from cortexd.routing.groups import matched_groups
from cortexd.routing.guardrails import requested_effort, requested_risk
from cortexd.routing.kinds import Kind
from cortexd.routing.meaning import by_meaning, is_plainly_risky, is_sure
from cortexd.routing.model import Judgement, shipped_model
from cortexd.routing.reading import Reading, ends, is_slash_command, read, without_prefixes
from cortexd.routing.settings import RouterSettings
from cortexd.text.secrets import preview

_LEARNED = frozenset({RouteSource.MODEL, RouteSource.DEFAULT, RouteSource.THRESHOLD})


def warm_up() -> None:
    """Do now the loading that the first decision would otherwise wait for."""
    shipped_model()


def route(
    message: Message, conversation: Conversation, settings: RouterSettings, now: datetime
) -> tuple[Decision, Conversation]:
    """The effort for `message`, and what to remember for the session's next one. An offer is good for one message."""
    text = without_prefixes(message.text)
    if skipped := _skipped(text, message.platform, settings):
        return skipped, conversation
    conversation, reading = conversation.at(now), read(text)
    pending = conversation.pending if settings.pending_intent_enabled else None
    judgement, groups = shipped_model().judge(reading), matched_groups(reading)

    approval = dialogue.approval(reading, judgement, pending) if pending else None
    asked, risk = requested_effort(reading), requested_risk(reading)
    if asked and asked.effort < Effort.HIGH and is_plainly_risky(judgement):
        asked = None
    proposal = (
        (_highest(asked, risk) if asked else _highest(approval, risk, _user_rule(text, message, settings)))
        or (dialogue.follow_up(reading, judgement, conversation.task) if conversation.task else None)
        or (dialogue.refusal(reading, judgement) if pending else None)
        or by_meaning(reading, judgement, groups, settings)
    )

    effort = settings.clamp(proposal.effort)
    may_adjudicate = settings.semantic_classifier_enabled and _fits_classifier(text, settings)
    decision = Decision(
        effort=effort,
        apply=not settings.shadow_mode,
        reason=proposal.reason,
        route_source=proposal.source,
        route_detail=proposal.detail,
        matched_groups=groups,
        clamped_from=None if effort is proposal.effort else proposal.effort,
        features=proposal.features,
        inherited=pending if approval else None,
        classifier_floor=_classifier_floor(proposal, reading, judgement, groups, settings) if may_adjudicate else None,
    )
    return decision, Conversation(task=_task_after(proposal, conversation.task, now + settings.pending_intent_ttl))


def note_reply(
    user_message: str, assistant_response: str, conversation: Conversation, settings: RouterSettings, now: datetime
) -> Conversation:
    """Remember the work that the assistant offers, if any, in place of an earlier offer."""
    expires_at = now + settings.pending_intent_ttl
    # The turn may have run for longer than a task is remembered, so its time starts again here.
    task = conversation.task and Task(conversation.task.effort, expires_at)
    if not (settings.enabled and settings.pending_intent_enabled):
        return Conversation(task=task)
    request, response = without_prefixes(user_message), read(assistant_response)
    effort = dialogue.offered_effort(read(request), response, shipped_model())
    if effort is None:
        return Conversation(task=task)
    effort = max(effort, task.effort) if task else effort
    offer = " ".join(response.sentences[-2:])
    return Conversation(PendingIntent(effort, expires_at, preview(request), preview(offer)), task)


def _skipped(text: str, platform: str, settings: RouterSettings) -> Decision | None:
    if not settings.enabled:
        detail, reason = "disabled", "the router is off"
    elif not settings.covers(platform):
        detail, reason = "platform", f"{preview(platform, 40)} is not in enabled_platforms"
    elif not text:
        detail, reason = "empty", "the message has no text"
    elif is_slash_command(text):
        detail, reason = "slash_command", "slash commands are not routed"
    else:
        return None
    return Decision(effort=None, apply=False, reason=reason, route_source=RouteSource.SKIPPED, route_detail=detail)


def _highest(*proposals: Proposal | None) -> Proposal | None:
    return max(filter(None, proposals), key=lambda proposal: proposal.effort, default=None)


def _user_rule(text: str, message: Message, settings: RouterSettings) -> Proposal | None:
    for rule in settings.rules:
        if rule.matches(ends(text), message.platform, message.chat_id):
            return Proposal(
                rule.effort, RouteSource.USER_RULE, preview(rule.conditions), "matches a rule in the config"
            )
    return None


def _task_after(proposal: Proposal, task: Task | None, expires_at: datetime) -> Task | None:
    """Chatter and questions leave the task in hand; other work, however light, takes its place."""
    if proposal.effort >= Effort.HIGH:
        return Task(proposal.effort, expires_at)
    return None if proposal.detail == Kind.WRITING else task


def _fits_classifier(text: str, settings: RouterSettings) -> bool:
    limit = settings.semantic_classifier_max_chars
    return len(" ".join(text.split(maxsplit=limit))) <= limit


def _classifier_floor(
    proposal: Proposal, reading: Reading, judgement: Judgement, groups: tuple[str, ...], settings: RouterSettings
) -> Effort | None:
    """The classifier may raise a short or doubtful message, and lower a question that only sounds demanding."""
    if proposal.source not in _LEARNED:
        return None
    if reading.asks and (groups or proposal.effort >= Effort.HIGH):
        return min(proposal.effort, Effort.MEDIUM)
    if proposal.source is RouteSource.DEFAULT or not is_sure(judgement):
        return proposal.effort
    if proposal.detail in (Kind.CHATTER, Kind.FACT, Kind.REFUSAL) or len(reading.words) > settings.low_char_limit:
        return None
    return proposal.effort if proposal.effort < Effort.XHIGH else None
