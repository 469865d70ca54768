"""From the clues of a chain to its answer."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import msgspec

from cortexd.confidence import Claim, Source, Topic
from cortexd.resolve.answer import summary
from cortexd.resolve.conflicts import judge
from cortexd.resolve.english.terms import terms
from cortexd.resolve.evidence.clues import ON_PATH, Bearing, Clue, observation
from cortexd.resolve.matrix import Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question
from cortexd.resolve.resolution import Ending, Resolution, answered, as_lead, unanswered

_SHARED_WORDING = 0.8
# What the docs say of these is worth passing on, though it is not the state of anything.
_DOCS_MAY_LEAD = (Situation.STRUCTURE, Situation.DIAGNOSIS)
_ASKS_OF_THE_PAST = Phrases("""
    was/were/did ... before/previously/originally/yesterday $, was/were/did ... last week/month/year $, did _ use to
    previous/old/original/former _? version/value/port
""")


def admitted(question: Question, clue: Clue) -> Clue:
    """Only a live check answers for live state: memory and history give leads, and docs give background."""
    source = clue.claim.source
    if clue.refuted_by:
        clue = clue.doubted(f"a live check contradicts it: {clue.refuted_by.observed}")
    if question.is_vague:
        clue = clue.doubted("the question may have been misunderstood")
    if source is Source.LIVE and _ASKS_OF_THE_PAST.occur_in(question.text):
        return clue.as_near_miss("a live check shows only the present")
    if question.row.primary is not Source.LIVE or source is Source.LIVE:
        return clue
    if source is Source.DOCS and question.situation not in _DOCS_MAY_LEAD:
        return replace(clue, is_background=True)
    return clue.doubted("no live check confirms it")


def conclude(question: Question, found: Sequence[Clue], topic: Topic, now: datetime) -> Resolution:
    """`found` is in the order of the hops."""
    bearing = [one for one in (admitted(question, clue) for clue in found) if not one.is_background]
    usable = [one for one in bearing if not one.is_near_miss]
    if not usable:
        closest = f"{summary.closest(min(bearing, key=_standing))} " if bearing else ""
        return msgspec.structs.replace(unanswered(question), next_step=closest + question.row.advice)
    best = min(usable, key=_standing)
    if best.refuted_by:
        text = f"{best.passage.where} says: {best.passage.text}\nBut {best.refuted_by.observed}."
        best = observation(text, "live checks", "nothing says what is true instead")
    caveats = [one for one in found if one.is_background and one.value and question.situation is Situation.HOW_IT_WORKS]
    if best.claim.source is Source.DOCS and any(caveat.claim.version_mismatch for caveat in caveats):
        best = replace(best, passage=best.passage.changed(version_mismatch=True))

    contenders = _contenders(best, found)
    judgement = judge(list(contenders), topic, now)
    best = contenders[judgement.winner]
    beaten = [one.passage for claim, one in contenders.items() if claim.value != judgement.winner.value]
    alongside = [one for one in usable if one.passage not in beaten and not one.refuted_by]
    resolution = answered(question, judgement, summary.worded(best, alongside, caveats))
    if best.doubt:
        return as_lead(resolution, question, best.doubt)
    return msgspec.structs.replace(resolution, terminated_by=Ending.LIVE) if best.claim.verified else resolution


def _standing(clue: Clue) -> tuple[bool, bool, float]:
    """The lowest is the best. Of equals the first stands, so the chain's order decides between answers."""
    is_first_hand = clue.claim.source in (Source.LIVE, Source.USER)
    if not clue.doubt:
        return False, not is_first_hand, 0
    # What was seen says more than a note, unless the question may be about another machine's programs.
    return True, not is_first_hand or clue.passage.where == ON_PATH, -clue.fit


def _contenders(best: Clue, found: Sequence[Clue]) -> dict[Claim, Clue]:
    """The best clue and those that can be compared with it, each as a claim of the value that it gives."""
    own = best.value or best.passage.text
    others = [(other, value) for other in found if (value := _comparable_value(other, best, own))]
    clues = [best, *(other for other, _ in others)]
    claims: dict[Claim, Clue] = {}
    for clue, value in [(best, own), *others]:
        claims.setdefault(clue.passage.changed(value=value, origin=_origin(clue, clues)).claim, clue)
    return claims


def _comparable_value(other: Clue, best: Clue, own: str) -> str | None:
    """Two pieces of prose are not in conflict just because they differ."""
    is_best = (other.passage.where, other.passage.text) == (best.passage.where, best.passage.text)
    if is_best or other.bearing is not Bearing.ANSWER or other.claim.source is Source.LIVE:
        return None
    if best.claim.source is not Source.LIVE:
        return other.value if best.value and not best.doubt and not other.refuted_by else None
    if other.refuted_by:
        return other.value if other.value and other.value != own else other.passage.text
    if other.claim.verified:
        return own
    # A note's version may be a range, or another host's. Only its own check can tell.
    return other.value if best.value and best.passage.where != ON_PATH else None


def _origin(clue: Clue, among: Sequence[Clue]) -> str:
    """Passages in nearly the same words were copied from one another, wherever they are now."""
    if clue.claim.source is Source.LIVE:
        return "live"
    own = terms(clue.passage.text)
    for other in among:
        theirs = terms(other.passage.text)
        if other.claim.source is not Source.LIVE and len(own & theirs) >= _SHARED_WORDING * min(len(own), len(theirs)):
            return other.passage.where
    return clue.passage.where
