"""Answering from a question alone: follow the situation's chain from source to source until it ends."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import msgspec

from cortexd.resolve import scoring, wants
from cortexd.resolve.claims import Source, Topic
from cortexd.resolve.conclusion import admitted, conclude
from cortexd.resolve.live import LOOKS
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question
from cortexd.resolve.reading import Reading
from cortexd.resolve.relevance import Finding, findings
from cortexd.resolve.resolution import Ending, Hop, Resolution, unanswered
from cortexd.resolve.world import UnobservableError, World
from cortexd.text.secrets import preview

_MOST_FINDINGS = 12
_MOST_CHECKED = 3
_LONGEST_FOUND = 240
# No chain ends before these of its sources have spoken: any of them may know better than the first did.
_ALWAYS_HEARD = {
    Ending.LIVE: {Source.MEMORY, Source.LIVE},
    Ending.USER: {Source.MEMORY},
    Ending.CONFIDENCE: {Source.MEMORY, Source.LIVE, Source.SESSION},
}


def follow(question: Question, world: World, topic: Topic | None, now: datetime) -> Resolution:
    found: list[Finding] = []
    hops: list[Hop] = []
    resolution = unanswered(question)
    sources = question.row.sources
    for step, source in enumerate(sources):
        is_repeat = source in sources[:step]
        try:
            new = [finding for finding in _consult(source, question, found, world, now) if finding not in found]
            hop = _hop(source, [admitted(question, finding) for finding in new])
        except UnobservableError as reason:
            new, hop = [], Hop(source, f"[{scoring.SYMBOLS[source]}]", found=f"Not checked: {reason}.")
        if new or not is_repeat:
            hops.append(hop)
        # A second live look has more to go on, so it replaces the first.
        found = [*(finding for finding in found if not (new and finding.claim.source is source)), *new]
        resolution = conclude(question, found, topic or question.row.topic, now)
        unheard = set(sources) - set(sources[: step + 1])
        if resolution.terminated_by in _ALWAYS_HEARD and not unheard & _ALWAYS_HEARD[resolution.terminated_by]:
            break
    return msgspec.structs.replace(resolution, chain=tuple(hops))


def _consult(
    source: Source, question: Question, earlier: Sequence[Finding], world: World, now: datetime
) -> list[Finding]:
    if source is Source.LIVE:
        leads = [finding for finding in earlier if not finding.is_miss]
        return LOOKS[question.situation](question, leads, world)[:_MOST_FINDINGS]
    passages = world.passages(source, question)
    found = findings(question, passages, now)[:_MOST_FINDINGS]
    if source is not Source.MEMORY:
        return found
    if question.row.topic is Topic.STATE:
        found[:_MOST_CHECKED] = [_checked(question, finding, world) for finding in found[:_MOST_CHECKED]]
    if question.situation is Situation.HOW_IT_WORKS:
        # Where the docs rely on a program that is missing or in another version, memory may say what to do.
        for gap in filter(None, (finding.value for finding in earlier if finding.is_note)):
            about = replace(question, situation=Situation.INSTALLED, subject=(gap.lower(),), want=wants.INSTALLATION)
            notes = [note for note in findings(about, passages, now) if not note.passage.doubt]
            found += [replace(note, value=gap, is_note=True) for note in notes[:1]]
    return found


def _checked(question: Question, finding: Finding, world: World) -> Finding:
    """Verified or refuted, by the checks of the part of the entry that the question is about."""
    text = finding.passage.text
    clause = text if question.situation is Situation.TRUST else Reading(question, finding.passage).clause
    with suppress(UnobservableError):
        checks = [check for check in world.check(text) if check.said in clause]
        if failed := next((check for check in checks if not check.holds), None):
            return replace(finding, refuted_by=failed)
        confirms_the_answer = question.want not in wants.GENERAL or any(question.want.is_told(c.said) for c in checks)
        if checks and confirms_the_answer:
            return replace(finding, passage=finding.passage.changed(verified=True))
    return finding


def _hop(source: Source, found: Sequence[Finding]) -> Hop:
    if not found:
        return Hop(source, f"[{scoring.SYMBOLS[source]}]")
    best = found[0]
    text = " ".join(one.passage.text for one in found) if best.is_note and source is Source.LIVE else best.passage.text
    return Hop(
        best.claim.source, scoring.citation(best.claim), best.passage.where, preview(text, _LONGEST_FOUND), best.bearing
    )
