"""Which messages the optional classifier is asked about, which key it gets, and what its answer may change."""

import re

from msgspec import Struct
from msgspec.structs import replace

from cortexd.routing.decision import Decision, Proposal, RouteSource
from cortexd.routing.effort import Effort
from cortexd.routing.kinds import MessageKind
from cortexd.routing.meaning import is_sure
from cortexd.routing.model import Prediction
from cortexd.routing.reading import Reading
from cortexd.routing.settings import RouterSettings
from cortexd.text.secrets import preview

_MAX_CATEGORIES = 8
_LEARNED = frozenset({RouteSource.MODEL, RouteSource.DEFAULT, RouteSource.THRESHOLD})

_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_LOOPBACK = rf"https?://(?:localhost|127(?:\.{_OCTET}){{3}}|\[::1\])(?::\d+)?"
_OPENAI = r"https://api\.openai\.com(?::443)?"
_OPENAI_OR_LOOPBACK = re.compile(rf"(?:{_OPENAI}|{_LOOPBACK})(?:/|\Z)", re.ASCII | re.IGNORECASE)
"""Matched as written, because URL parsers disagree on the host of an odd address."""


class ClassifierAnswer(Struct, frozen=True):
    effort: Effort
    confidence: float
    risk_categories: tuple[str, ...] = ()
    reason: str = ""


def may_be_sent(text: str, settings: RouterSettings) -> bool:
    limit = settings.semantic_classifier_max_chars
    return settings.semantic_classifier_enabled and len(" ".join(text.split(maxsplit=limit))) <= limit


def key_variables(url: str) -> tuple[str, ...]:
    """The variables whose key may go to `url`, best first. `OPENAI_API_KEY` is usually set for other programs."""
    return ("CODEX_PROXY_API_KEY", "OPENAI_API_KEY") if _OPENAI_OR_LOOPBACK.match(url) else ("CODEX_PROXY_API_KEY",)


def classifier_floor(
    proposal: Proposal, reading: Reading, judgement: Prediction, groups: tuple[str, ...], settings: RouterSettings
) -> Effort | None:
    """The classifier may raise a short or doubtful message, and lower a question that only sounds demanding."""
    if proposal.source not in _LEARNED:
        return None
    if reading.asks and (groups or proposal.effort >= Effort.HIGH):
        return min(proposal.effort, Effort.MEDIUM)
    if proposal.source is RouteSource.DEFAULT or not is_sure(judgement):
        return proposal.effort
    if (
        proposal.detail in (MessageKind.CHATTER, MessageKind.FACT, MessageKind.REFUSAL)
        or len(reading.words) > settings.low_char_limit
    ):
        return None
    return proposal.effort if proposal.effort < Effort.XHIGH else None


def adjudicate(decision: Decision, answer: ClassifierAnswer, settings: RouterSettings) -> Decision:
    """`decision` with the answer applied within its floor and the clamps, if the answer may count."""
    floor, before = decision.classifier_floor, decision.wanted
    if floor is None or before is None:
        return decision
    if not settings.semantic_classifier_min_confidence <= answer.confidence <= 1:
        doubt = f"the classifier said {answer.effort}, but was only {answer.confidence:.0%} sure"
        return replace(decision, classifier_note=doubt)
    wanted = max(floor, Effort.LOW if answer.effort is Effort.MINIMAL else answer.effort)
    effort = settings.clamp(wanted)
    categories = (preview(category, 40) for category in answer.risk_categories[:_MAX_CATEGORIES])
    reason = f"the classifier says {answer.effort} ({answer.confidence:.0%} sure): {preview(answer.reason)}"
    return replace(
        decision,
        effort=effort,
        reason=reason.rstrip(": "),
        route_source=RouteSource.SEMANTIC_CLASSIFIER,
        route_detail="agreed" if wanted is before else "raised" if wanted > before else "lowered",
        matched_groups=tuple(dict.fromkeys((*decision.matched_groups, *categories))),
        clamped_from=None if effort is wanted else wanted,
        classifier_floor=None,
    )
