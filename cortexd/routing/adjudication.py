"""What the optional classifier's answer may change."""

from msgspec import Struct
from msgspec.structs import replace

from cortexd.routing.decision import Decision, RouteSource
from cortexd.routing.effort import Effort
from cortexd.routing.settings import RouterSettings
from cortexd.text.secrets import preview

_MOST_CATEGORIES = 8


class ClassifierAnswer(Struct, frozen=True):
    effort: Effort
    confidence: float
    risk_categories: tuple[str, ...] = ()
    reason: str = ""


def adjudicate(decision: Decision, answer: ClassifierAnswer, settings: RouterSettings) -> Decision:
    """`decision` with the answer applied within its floor and the clamps, or unchanged if the answer may not count."""
    floor, before = decision.classifier_floor, decision.clamped_from or decision.effort
    if floor is None or before is None or not settings.semantic_classifier_min_confidence <= answer.confidence <= 1:
        return decision
    wanted = max(floor, Effort.LOW if answer.effort is Effort.MINIMAL else answer.effort)
    effort = settings.clamp(wanted)
    categories = (preview(category, 40) for category in answer.risk_categories[:_MOST_CATEGORIES])
    return replace(
        decision,
        effort=effort,
        reason=f"the classifier says {answer.effort} ({answer.confidence:.0%} sure): {preview(answer.reason)}".rstrip(
            ": "
        ),
        route_source=RouteSource.SEMANTIC_CLASSIFIER,
        route_detail="agreed" if wanted is before else "raised" if wanted > before else "lowered",
        matched_groups=tuple(dict.fromkeys((*decision.matched_groups, *categories))),
        clamped_from=None if effort is wanted else wanted,
        classifier_floor=None,
    )
