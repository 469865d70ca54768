"""From the findings of a chain to its answer."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import accumulate

import msgspec

from cortexd.resolve import scoring
from cortexd.resolve.claims import Claim, Source, Topic
from cortexd.resolve.conflicts import judge
from cortexd.resolve.live.sighting import ON_PATH, sighting
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question
from cortexd.resolve.relevance import Bearing, Finding
from cortexd.resolve.resolution import Ending, Resolution, advice_for, ending, unanswered
from cortexd.resolve.terms import terms

LEAD_CONFIDENCE = 60
"""The most that a lead gets, which keeps its action at `verify`."""
LONGEST_ANSWER = 560
_MOST_LINES = 8
_AS_GOOD = 0.3
_SHARED_WORDING = 0.8
# What the docs say of these is worth passing on, though it is not the state of anything.
_DOCS_MAY_LEAD = (Situation.STRUCTURE, Situation.DIAGNOSIS)


def admitted(question: Question, finding: Finding) -> Finding:
    """Only a live check answers for live state: memory and history give leads, and docs give background."""
    source = finding.claim.source
    if finding.refuted_by:
        finding = finding.doubted(f"a live check contradicts it: {finding.refuted_by.observed}")
    if question.is_vague:
        finding = finding.doubted("the question may have been misunderstood")
    if question.row.primary is not Source.LIVE or source is Source.LIVE:
        return finding
    if source is Source.DOCS and question.situation not in _DOCS_MAY_LEAD:
        return replace(finding, is_note=True)
    return finding.doubted("no live check confirms it")


def conclude(question: Question, found: Sequence[Finding], topic: Topic, now: datetime) -> Resolution:
    """`found` is in the order of the hops."""
    usable = [one for one in (admitted(question, finding) for finding in found) if not one.is_note]
    if not usable:
        return unanswered(question)
    best = min(usable, key=_standing)
    if best.refuted_by:
        text = f"{best.passage.where} says: {best.passage.text}\nBut {best.refuted_by.observed}."
        best = sighting(text, "live checks", "nothing says what is true instead")
    caveats = (
        [one for one in found if one.is_note and one.value] if question.situation is Situation.HOW_IT_WORKS else []
    )
    if best.claim.source is Source.DOCS and any(caveat.claim.version_mismatch for caveat in caveats):
        best = replace(best, passage=best.passage.changed(version_mismatch=True))

    contenders = _contenders(best, found)
    verdict = judge(list(contenders), topic, now)
    best = contenders[verdict.winner]
    beaten = [one.passage for claim, one in contenders.items() if claim.value != verdict.winner.value]
    alongside = [one for one in usable if one.passage not in beaten and not one.refuted_by]
    confidence = min(verdict.confidence, LEAD_CONFIDENCE) if best.passage.doubt else verdict.confidence
    action = scoring.action_for(confidence)
    ended = Ending.LIVE if best.claim.verified else ending(best.claim.source, confidence)
    return msgspec.structs.replace(
        unanswered(question),
        answer=_worded(best, alongside, caveats),
        source=best.claim.source,
        confidence=confidence,
        action=action,
        citation=verdict.citation,
        conflicts=verdict.conflicts,
        terminated_by=Ending.EXHAUSTED if best.passage.doubt else ended,
        next_step=f"This is only a lead: {best.passage.doubt}. {question.row.advice}"
        if best.passage.doubt
        else advice_for(action),
    )


def _standing(finding: Finding) -> tuple[bool, bool, float]:
    """Of equals the first stands, so the chain's order decides between answers."""
    is_lead = finding.bearing is Bearing.LEAD
    is_first_hand = finding.claim.source in (Source.LIVE, Source.USER)
    if not is_lead:
        return False, not is_first_hand, 0
    # What was seen says more than a note, unless the question may be about another machine's programs.
    return True, not is_first_hand or finding.passage.where == ON_PATH, -finding.fit


def _contenders(best: Finding, found: Sequence[Finding]) -> dict[Claim, Finding]:
    """The best finding and those that can be compared with it, each as a claim of the value that it gives."""
    own = best.value or best.passage.text
    others = [(other, value) for other in found if (value := _comparable_value(other, best, own))]
    findings = [best, *(other for other, _ in others)]
    claims: dict[Claim, Finding] = {}
    for finding, value in [(best, own), *others]:
        claims.setdefault(finding.passage.changed(value=value, origin=_origin(finding, findings)).claim, finding)
    return claims


def _comparable_value(other: Finding, best: Finding, own: str) -> str | None:
    """Two pieces of prose are not in conflict just because they differ."""
    is_best = (other.passage.where, other.passage.text) == (best.passage.where, best.passage.text)
    if is_best or other.bearing is not Bearing.ANSWER or other.claim.source is Source.LIVE:
        return None
    if best.claim.source is not Source.LIVE:
        return other.value if best.value and not best.passage.doubt and not other.refuted_by else None
    if other.refuted_by:
        return other.value if other.value and other.value != own else other.passage.text
    if other.claim.verified:
        return own
    # A note's version may be a range, or another host's. Only its own check can tell.
    return other.value if best.value and best.passage.where != ON_PATH else None


def _origin(finding: Finding, among: Sequence[Finding]) -> str:
    """Passages in nearly the same words were copied from one another, wherever they are now."""
    if finding.claim.source is Source.LIVE:
        return "live"
    own = terms(finding.passage.text)
    for other in among:
        theirs = terms(other.passage.text)
        if other.claim.source is not Source.LIVE and len(own & theirs) >= _SHARED_WORDING * min(len(own), len(theirs)):
            return other.passage.where
    return finding.passage.where


def _worded(best: Finding, usable: Sequence[Finding], caveats: Sequence[Finding]) -> str:
    """The best finding with its equals from the same place, then what others add, for as long as there is room."""
    peers = [one for one in usable if one.bearing is best.bearing and one.passage.text != best.passage.text]
    if best.claim.source is Source.LIVE:
        near, others = [one for one in peers if one.claim.source is Source.LIVE], []
    else:
        as_good = [one for one in peers if one.fit >= best.fit - _AS_GOOD]
        near = [one for one in as_good if one.passage.where == best.passage.where]
        # Memory may hold a local exception to the docs, and the reverse, even in other words.
        elsewhere = (
            as_good if best.passage.doubt else [*as_good, *(p for p in peers if p.claim.source != best.claim.source)]
        )
        others = [one for one in elsewhere if one not in near and (one.value is None or one.value != best.value)]

    lines, label = [], ""
    for one in (best, *near):
        is_new_label = one.passage.label not in ("", label)
        lines.append(one.passage.labelled if is_new_label else one.passage.text)
        label = one.passage.label
    lines[1:1] = map(_cited, caveats)
    return _fitted(list(dict.fromkeys([*lines, *map(_cited, others[:2])])))


def _cited(finding: Finding) -> str:
    place = f" {finding.passage.where}:" if finding.claim.source is Source.DOCS else ""
    return f"{scoring.citation(finding.claim)}{place} {finding.passage.text}"


def _fitted(lines: list[str]) -> str:
    if len(lines[0]) > LONGEST_ANSWER:
        return f"{lines[0][:LONGEST_ANSWER]}…"
    shown = [
        line
        for line, end in zip(lines, accumulate(len(line) + 1 for line in lines), strict=True)
        if end <= LONGEST_ANSWER + 1
    ]
    shown = shown[:_MOST_LINES]
    return "\n".join([*shown, "…"] if len(shown) < len(lines) else shown)
