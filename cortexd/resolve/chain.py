"""Answering from a question alone: follow the situation's chain from source to source until it ends."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Protocol

from msgspec import structs

from cortexd import confidence
from cortexd.confidence import Claim, Source, Topic
from cortexd.resolve import statements
from cortexd.resolve.conflicts import judge
from cortexd.resolve.evidence import LEAST_COVERAGE, NOT_EXACT, WHOLE, Evidence, UnobservableError, either, observation
from cortexd.resolve.matrix import LIVE_ONLY, Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question
from cortexd.resolve.resolution import (
    LEAD_CONFIDENCE,
    Bearing,
    Candidate,
    Ending,
    Hop,
    Resolution,
    answered,
    as_lead,
    unanswered,
)
from cortexd.search.ranking import Ranker, shared_wording
from cortexd.text.secrets import preview
from cortexd.text.wording import clipped

MAX_CANDIDATES = 5

_NEARLY_ALL = 0.85
_LEAST_SHARE = 0.15
"""Of the best passage's score. A passage with less would only fill a place."""
_LONGEST_ANSWER = 560
_LONGEST_FOUND = 240
_SHARED_WORDING = 0.75
# No chain ends before these of its sources have spoken: any of them may know better than the first did.
_ALWAYS_HEARD = {
    Ending.LIVE: {Source.MEMORY, Source.LIVE},
    Ending.USER: {Source.MEMORY},
    Ending.CONFIDENCE: {Source.MEMORY, Source.LIVE, Source.SESSION},
}
_ASKS_MORE_THAN_A_CHECK = Phrases("""
    who/when/why/not/no/never/without/was/were/previously/originally/yesterday, before/for/about $, did _ use to
""")


class World(Protocol):
    """What a chain may look at. Either method may raise `UnobservableError`."""

    def check(self, earlier: Sequence[Evidence]) -> list[Evidence]:
        """The live hop. What the earlier hops found is often the thing to check."""

    def passages(self, source: Source) -> list[Evidence]:
        """The best first."""

    def ranker(self) -> Ranker: ...


def follow(question: Question, world: World, topic: Topic, now: datetime) -> Resolution:
    found: list[Evidence] = []
    hops: list[Hop] = []
    resolution, best = unanswered(question), None
    planned = question.row.sources
    # The situation may have been misjudged, so the sources that it leaves out are searched too.
    others = [source for source in (Source.SESSION, Source.DOCS) if source not in planned]
    has_ended = False
    for step, source in enumerate([*planned, *others]):
        is_repeat = source in planned[:step]
        if has_ended and (source is Source.LIVE or question.situation in LIVE_ONLY):
            continue
        try:
            new = [one for one in _consult(source, question, found, world) if one not in found]
            hop = _hop(source, new, world.ranker())
        except UnobservableError as reason:
            new, hop = [], Hop(source, f"[{confidence.SYMBOLS[source]}]", found=f"Not checked: {reason}.")
        # A second live look has more to go on, so it replaces the first.
        found = [*(one for one in found if not (new and one.source is source)), *new]
        if has_ended:
            continue
        resolution, best = _conclude(question, found, world.ranker(), topic, now)
        if (best in new) if source in others else (new or not is_repeat):
            hops.append(hop)
        unheard = set(planned[step + 1 :]) - set(planned[: step + 1])
        has_ended = resolution.terminated_by in _ALWAYS_HEARD and not unheard & _ALWAYS_HEARD[resolution.terminated_by]
    if best is None and (shown := _shown(question, found, best)):
        missed = world.ranker().missed(" ".join(one.text for one in shown))
        lack = (
            f"None of the candidates mentions {either(missed)}." if missed else "No candidate has most of the question."
        )
        resolution = structs.replace(resolution, next_step=f"{lack} {resolution.next_step}")
    candidates = (
        _candidate(one, resolution.confidence if one is best else None, world.ranker(), now)
        for one in _shown(question, found, best)
    )
    return structs.replace(resolution, chain=tuple(hops), candidates=tuple(candidates))


def _consult(source: Source, question: Question, earlier: Sequence[Evidence], world: World) -> list[Evidence]:
    if source is Source.LIVE:
        doubt = "the question may have been misunderstood" if question.is_vague else None
        if question.situation is not Situation.TRUST and question.says(_ASKS_MORE_THAN_A_CHECK):
            doubt = "a live check shows only how things are now"
        return [one.doubted(doubt) for one in world.check(earlier)]
    found = [statements.read(question, one) for one in world.passages(source)]
    if question.row.primary is not Source.LIVE:
        return found
    # Only a live check answers for live state. Memory and history give leads, and docs give background.
    checks = [one for one in earlier if one.source is Source.LIVE]
    is_checked = (
        any(one.match == WHOLE for one in checks) if checks else bool(question.programs) or not question.subject
    )
    is_state = question.situation in LIVE_ONLY and is_checked
    return [
        replace(one, is_background=True)
        if source is Source.DOCS and is_state
        else one.doubted("no live check confirms it")
        for one in found
    ]


def _conclude(
    question: Question, found: Sequence[Evidence], ranker: Ranker, topic: Topic, now: datetime
) -> tuple[Resolution, Evidence | None]:
    usable = _usable(question, found)
    if not usable:
        return unanswered(question), None
    best = min(usable, key=_standing)
    contenders = _contenders(best, usable)
    if best.objections:
        said = f"{best.where} says: {clipped(best.text, _LONGEST_FOUND)}\nBut {best.objections[0].observed}."
        best = observation(said, "live checks", "nothing says what is true instead")
        contenders = {best.claim: best, **dict(list(contenders.items())[:1])}
    gaps = (about for one in found if one.is_background for about in one.about)
    if best.source is Source.DOCS and any(about.startswith("version") for about in gaps):
        contenders = {structs.replace(claim, version_mismatch=one is best): one for claim, one in contenders.items()}
    judgement = judge(list(contenders), topic, now)
    best = contenders[judgement.winner]
    beside = [one.text for one in found if one.source is Source.LIVE and one is not best and _goes_with(one, best)]
    text = ranker.excerpt(best.text, _LONGEST_ANSWER - min(len("\n".join(["", *beside])), _LONGEST_FOUND))
    resolution = answered(question, judgement, clipped("\n".join([text, *beside]), _LONGEST_ANSWER))
    doubt = best.warning or best.doubt
    if doubt == NOT_EXACT and (missed := ranker.missed(f"{best.where} {best.section or ''} {best.text}")):
        doubt = f"it does not mention {either(missed)}"
    if question.situation is Situation.DECISION and any(statements.may_reverse(one, best, question) for one in found):
        doubt = doubt or "something later may have changed it"
    if doubt:
        return as_lead(resolution, question, doubt), best
    return structs.replace(resolution, terminated_by=Ending.LIVE) if best.claim.verified else resolution, best


def _usable(question: Question, found: Sequence[Evidence]) -> list[Evidence]:
    """A check that leaves words of the question over is still a lead, unless a passage has nearly all of them."""
    usable = [
        one
        for one in found
        if not one.is_background
        and (one.match.coverage >= LEAST_COVERAGE or (one.is_partial_check and not question.is_vague))
    ]
    if any(one.is_partial_check for one in usable):
        return [one for one in usable if one.is_partial_check or one.match.coverage >= _NEARLY_ALL]
    return usable


def _standing(one: Evidence) -> tuple[bool, bool, bool, float]:
    """The lowest is the best: what is exact, then a check of the whole question, then the best match."""
    is_first_hand = one.source in (Source.LIVE, Source.USER) and one.match == WHOLE
    return bool(one.doubt), not is_first_hand, one.is_partial_check, -one.match.score


def _goes_with(other: Evidence, best: Evidence) -> bool:
    """The lines of one check belong together, and docs come with what this machine lacks for them."""
    if best.source is Source.LIVE:
        return not other.is_background and bool(other.doubt) == bool(best.doubt)
    return best.source is Source.DOCS and other.is_background and bool(other.about)


def _contenders(best: Evidence, found: Sequence[Evidence]) -> dict[Claim, Evidence]:
    """The best evidence and all that can be compared with it, each as a claim of the value that it gives."""
    own = best.value or best.text
    others = [(one, value) for one in found if one is not best and (value := _comparable_value(one, best, own))]
    compared = [best, *(one for one, _ in others)]
    claims: dict[Claim, Evidence] = {}
    for one, value in [(best, own), *others]:
        origin = next((other.where for other in compared if _is_a_copy(one, other)), one.where)
        claims.setdefault(one.claiming(value=value, origin=origin).claim, one)
    return claims


def _comparable_value(other: Evidence, best: Evidence, own: str) -> str | None:
    """Two pieces of prose are not in conflict just because they differ."""
    if other.source is Source.LIVE:
        return None
    for check in other.checks if best.match == WHOLE else ():
        if check.about in best.about and not check.holds:
            return check.said
        if check.about in best.about[:1] and not other.objections:
            return own
    if not (best.value and other.value) or (other.warning and not (other.objections and best.source is Source.LIVE)):
        return None
    if best.source is Source.LIVE and best.doubt and not other.objections:
        return None
    shapes = {re.sub(r"[\w ]+", "", one[:1] if one[0] in "~/" else one) for one in (best.value, other.value)}
    return other.value if len(shapes) == 1 else None


def _is_a_copy(one: Evidence, other: Evidence) -> bool:
    """Passages in nearly the same words were copied from one another, wherever they are now."""
    return Source.LIVE not in (one.source, other.source) and shared_wording(one.text, other.text) >= _SHARED_WORDING


def _shown(question: Question, found: Sequence[Evidence], best: Evidence | None) -> list[Evidence]:
    """The answer, whole checks, and the best of the matrix's first source. Then the rest, by how well they match."""
    ranked = [one for one in found if not (one.source is Source.LIVE and one.is_background)]
    ranked.sort(key=lambda one: -one.match.score)
    least = _LEAST_SHARE * max((one.match.score for one in ranked if one.source is not Source.LIVE), default=0)
    ranked = [one for one in ranked if one.match.score >= least or one.source is Source.LIVE or one.objections]
    checks = [one for one in ranked if one.source is Source.LIVE and one.match == WHOLE]
    first = [one for one in ranked if one.source is question.row.primary and one.match.coverage >= LEAST_COVERAGE]
    shown: list[Evidence] = []
    for one in filter(None, [best, *checks[:2], *first[:1], *ranked]):
        # A manifest's field is found both by the check and by the search of the docs.
        same = (one.source, Source.LIVE) if one.source is Source.DOCS else (one.source,)
        if not any(one.text in other.text and other.source in same for other in shown):
            shown.append(one)
    return shown[:MAX_CANDIDATES]


def _candidate(one: Evidence, answers_confidence: int | None, ranker: Ranker, now: datetime) -> Candidate:
    score = confidence.confidence_of(one.claim, now, beaten_by=bool(one.objections))
    if one.objections:
        score = min(score, confidence.THRESHOLDS[confidence.Action.VERIFY] - 1)
    elif one.doubt or one.source is not Source.LIVE:
        score = min(score, LEAD_CONFIDENCE)
    return Candidate(
        text=one.text,
        source=one.source,
        citation=confidence.LIVE_OVERRODE_MEMORY if one.objections else confidence.citation(one.claim),
        confidence=score if answers_confidence is None else answers_confidence,
        where=one.where,
        line=one.line,
        section=one.section,
        at=one.claim.at,
        age_days=max((now - one.claim.at).days, 0) if one.claim.at else None,
        warning=one.warning,
        matched=tuple(ranker.matched(one.text)),
    )


def _hop(source: Source, found: Sequence[Evidence], ranker: Ranker) -> Hop:
    if not found:
        return Hop(source, f"[{confidence.SYMBOLS[source]}]")
    best = min(found, key=_standing)
    is_note = best.is_background or best.match.coverage < LEAST_COVERAGE
    shown = found if best.is_background and source is Source.LIVE else [best]
    text = preview(ranker.excerpt(" ".join(one.text for one in shown), _LONGEST_FOUND), _LONGEST_FOUND)
    bearing = Bearing.NOTE if is_note else Bearing.LEAD if best.doubt else Bearing.ANSWER
    return Hop(best.source, confidence.citation(best.claim), best.where, text, bearing)
