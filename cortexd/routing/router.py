"""One message in, one effort out."""

from datetime import datetime

from cortexd.routing import vocabulary
from cortexd.routing.decision import Conversation, Decision, Message, PendingIntent, Proposal, RouteSource, Task
from cortexd.routing.effort import Effort
from cortexd.routing.groups import RISK_GROUPS, matched_groups
from cortexd.routing.guardrails import requested_effort, requested_risk
from cortexd.routing.reading import Reading, is_slash_command, read, without_prefixes
from cortexd.routing.settings import RouterSettings
from cortexd.routing.terms import Terms
from cortexd.text.secrets import preview

_OFFER = Terms("want me to, shall I, should I, like me to, proceed, go ahead, say the word, quieres que, soll ich")
_CHATTER = Terms("thanks, thank you, ok, okay, hi, hello, cool, nice, great, gracias, merci, danke, спасибо, 谢谢")


def warm_up() -> None:
    """Do now the loading that the first decision would otherwise wait for."""
    _by_meaning(read("warm up"), (), RouterSettings())


def route(
    message: Message, conversation: Conversation, settings: RouterSettings, now: datetime
) -> tuple[Decision, Conversation]:
    """The effort for `message`, and what to remember for the session's next one."""
    text = without_prefixes(message.text)
    if skipped := _skipped(text, message.platform, settings):
        return skipped, conversation
    conversation, reading = conversation.at(now), read(text)
    groups = matched_groups(reading)
    pending = conversation.pending if settings.pending_intent_enabled else None
    ruled = [requested_risk(reading), requested_effort(reading)]
    if pending and vocabulary.YES.opening(reading.folded) and not vocabulary.NO.opening(reading.folded):
        ruled.append(Proposal(pending.effort, RouteSource.PENDING_INTENT, "approval", "approves the offered task"))
    for rule in settings.rules:
        if rule.matches(text, message.platform, message.chat_id):
            ruled.append(Proposal(rule.effort, RouteSource.USER_RULE, rule.conditions, "matches one of your rules"))
            break
    by_rule = max(filter(None, ruled), key=lambda proposal: proposal.effort, default=None)
    proposal = by_rule or _by_meaning(reading, groups, settings)
    effort = settings.clamp(proposal.effort)
    floor = None
    if settings.semantic_classifier_enabled and not by_rule and len(text) <= settings.semantic_classifier_max_chars:
        if reading.asks and RISK_GROUPS.intersection(groups):
            floor = Effort.MEDIUM
        elif proposal.source is RouteSource.DEFAULT:
            floor = proposal.effort
    decision = Decision(
        effort=effort,
        apply=not settings.shadow_mode,
        reason=proposal.reason,
        route_source=proposal.source,
        route_detail=proposal.detail,
        matched_groups=groups,
        clamped_from=None if effort is proposal.effort else proposal.effort,
        features=proposal.features,
        inherited=pending if proposal.source is RouteSource.PENDING_INTENT else None,
        classifier_floor=floor,
    )
    task = Task(proposal.effort, now + settings.pending_intent_ttl) if proposal.effort >= Effort.HIGH else None
    return decision, Conversation(task=task or conversation.task)


def note_reply(
    user_message: str, assistant_response: str, conversation: Conversation, settings: RouterSettings, now: datetime
) -> Conversation:
    """Remember the work that the assistant offers, so that an approval can inherit its effort."""
    task, response = conversation.at(now).task, read(assistant_response)
    if not (settings.enabled and settings.pending_intent_enabled and response.folded in _OFFER):
        return Conversation(task=task)
    effort = Effort.XHIGH if requested_risk(response) else Effort.HIGH
    expires_at = now + settings.pending_intent_ttl
    return Conversation(PendingIntent(effort, expires_at, preview(user_message), preview(assistant_response)), task)


def _skipped(text: str, platform: str, settings: RouterSettings) -> Decision | None:
    if not settings.enabled:
        detail, reason = "disabled", "the router is off"
    elif not settings.covers(platform):
        detail, reason = "platform", f"{preview(platform, 40)} is not in enabled_platforms"
    elif is_slash_command(text):
        detail, reason = "slash_command", "slash commands are not routed"
    else:
        return None
    return Decision(effort=None, apply=False, reason=reason, route_source=RouteSource.SKIPPED, route_detail=detail)


def _by_meaning(reading: Reading, groups: tuple[str, ...], settings: RouterSettings) -> Proposal:
    if len(groups) >= settings.xhigh_high_match_threshold:
        return Proposal(Effort.XHIGH, RouteSource.THRESHOLD, "many_groups", "spans several kinds of demanding work")
    if groups:
        return Proposal(Effort.HIGH, RouteSource.MODEL, groups[0], f"reads as {groups[0]}")
    if len(reading.words) <= settings.low_char_limit and any(
        t.opening(reading.folded) for t in (_CHATTER, vocabulary.YES, vocabulary.NO)
    ):
        return Proposal(Effort.LOW, RouteSource.MODEL, "chatter", "reads as chatter")
    return Proposal(settings.default, RouteSource.DEFAULT, "unsure", "nothing matched strongly")
