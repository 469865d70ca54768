"""One message in, one effort out: rules first, then the conversation, then the model."""

from datetime import datetime

from msgspec.structs import replace

from cortexd.hosts.hermes.messages import without_prefixes
from cortexd.routing import dialogue
from cortexd.routing.classifier import classifier_floor, may_be_sent
from cortexd.routing.decision import (
    Conversation,
    Decision,
    Message,
    PendingIntent,
    Proposal,
    RouteSource,
    Task,
    highest,
)
from cortexd.routing.dialogue import offered_effort
from cortexd.routing.effort import Effort, MessageKind
from cortexd.routing.guardrails import matched_groups, requested_effort, requested_risk
from cortexd.routing.model import POSSIBLE, Prediction, is_likely_risky, model_proposal, shipped_model
from cortexd.routing.parsing import ParsedText, head_and_tail, is_slash_command, parse_text
from cortexd.routing.records import message_preview
from cortexd.routing.settings import RouterSettings
from cortexd.text.secrets import preview

_NO_MESSAGE = ("empty", "slash_command")


def warm_up() -> None:
    """Load the model, so that the first decision does not wait for it."""
    shipped_model()


def route(
    message: Message, conversation: Conversation, settings: RouterSettings, now: datetime
) -> tuple[Decision, Conversation]:
    """The effort for `message`, and what to remember for the session's next one. An offer is good for one message."""
    text = without_prefixes(message.text)
    if skipped := _skipped(text, message.platform, settings):
        return skipped, conversation
    conversation, parsed = conversation.at(now, settings.pending_intent_ttl), parse_text(text)
    pending = conversation.pending if settings.pending_intent_enabled else None
    prediction, groups = shipped_model().predict(parsed), matched_groups(parsed)

    approval = dialogue.approval(parsed, prediction, pending) if pending else None
    proposal = (
        _by_rule(parsed, prediction, approval, _user_rule(text, message, settings))
        or (dialogue.follow_up(parsed, prediction, conversation.task) if conversation.task else None)
        or (dialogue.refusal(parsed, prediction) if pending else None)
        or dialogue.with_recent_effort(model_proposal(parsed, prediction, groups, settings), prediction, conversation)
    )
    floor = classifier_floor(proposal, parsed, prediction, groups, settings) if may_be_sent(text, settings) else None

    effort = settings.clamp(proposal.effort)
    decision = Decision(
        effort=effort,
        wanted=effort,
        apply=not settings.shadow_mode,
        reason=proposal.reason,
        route_source=proposal.source,
        route_detail=proposal.detail,
        matched_groups=groups,
        clamped_from=None if effort is proposal.effort else proposal.effort,
        features=proposal.features,
        inherited=pending if approval else None,
        classifier_floor=floor,
        is_binding=_is_binding(proposal, prediction),
    )
    return decision, after_decision(decision, conversation, settings, now)


def as_configured(decision: Decision, effort: Effort | None, settings: RouterSettings) -> Decision:
    """The effort that a routed chat's turn would run at if it has no message to route. It too is weighed."""
    if effort is None or decision.route_source is not RouteSource.SKIPPED or decision.route_detail not in _NO_MESSAGE:
        return decision
    reason = "the configured effort, as there is no message to route"
    return replace(decision, effort=effort, wanted=effort, apply=not settings.shadow_mode, reason=reason)


def after_decision(decision: Decision, before: Conversation, settings: RouterSettings, now: datetime) -> Conversation:
    """Hard work becomes the current task. Chatter and questions leave the task, and light writing ends it."""
    if decision.unclamped and decision.unclamped >= Effort.HIGH:
        return Conversation(task=Task(decision.unclamped, now + settings.pending_intent_ttl))
    return Conversation(task=None if decision.route_detail == MessageKind.WRITING else before.task)


def note_reply(
    user_message: str, assistant_response: str, conversation: Conversation, settings: RouterSettings, now: datetime
) -> Conversation:
    """Remember the work that the assistant offers, if any, in place of an earlier offer."""
    expires_at = now + settings.pending_intent_ttl
    # The turn may have run for longer than a task is remembered, so its time starts again here.
    task = conversation.task and Task(conversation.task.effort, expires_at)
    if not (settings.enabled and settings.pending_intent_enabled):
        return Conversation(task=task)
    request = without_prefixes(user_message)
    response = parse_text(assistant_response, answering=request)
    effort = offered_effort(parse_text(request), response, shipped_model())
    if effort is None:
        return Conversation(task=task)
    effort = max(effort, task.effort) if task else effort
    offer = " ".join(sentence.words for sentence in response.sentences[-2:])
    return Conversation(PendingIntent(effort, expires_at, preview(message_preview(request)), preview(offer)), task)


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
    return Decision(
        effort=None, wanted=None, apply=False, reason=reason, route_source=RouteSource.SKIPPED, route_detail=detail
    )


def _by_rule(
    parsed: ParsedText, prediction: Prediction, approval: Proposal | None, user_rule: Proposal | None
) -> Proposal | None:
    """An effort that is asked for comes before an approval and the user's rules, but never makes a risk cheap."""
    asked, risk = requested_effort(parsed), requested_risk(parsed)
    approves_risk = approval is not None and approval.effort >= Effort.XHIGH
    if asked and (asked.effort >= Effort.HIGH or not (approves_risk or is_likely_risky(prediction))):
        return highest(asked, risk)
    return highest(approval, risk, user_rule)


def _is_binding(proposal: Proposal, prediction: Prediction) -> bool:
    """What the user asked for or ruled, and risky work, whether it is ordered or approved."""
    if proposal.source in (RouteSource.EXPLICIT, RouteSource.GUARDRAIL, RouteSource.USER_RULE):
        return True
    is_risky = proposal.source is RouteSource.PENDING_INTENT or prediction.risk_odds >= POSSIBLE
    return is_risky and proposal.effort >= Effort.XHIGH


def _user_rule(text: str, message: Message, settings: RouterSettings) -> Proposal | None:
    for rule in settings.rules:
        if rule.matches(head_and_tail(text), message.platform, message.chat_id):
            return Proposal(
                rule.effort, RouteSource.USER_RULE, preview(rule.conditions), "matches a rule in the config"
            )
    return None
