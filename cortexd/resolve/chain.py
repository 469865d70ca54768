"""Answering from a question alone: follow the situation's chain from source to source until it ends."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import msgspec

from cortexd import confidence
from cortexd.confidence import Source, Topic
from cortexd.resolve.answer.conclusion import admitted, conclude
from cortexd.resolve.evidence.clues import Clue
from cortexd.resolve.evidence.live import CHECKS
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.evidence.world import UnobservableError, World
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import DETAILS, INSTALLATION
from cortexd.resolve.relevance import clues
from cortexd.resolve.relevance.candidate import Candidate
from cortexd.resolve.resolution import Ending, Hop, Resolution, unanswered
from cortexd.text.secrets import preview

_MAX_CLUES = 12
_MAX_CHECKED = 3
_LONGEST_FOUND = 240
# No chain ends before these of its sources have spoken: any of them may know better than the first did.
_ALWAYS_HEARD = {
    Ending.LIVE: {Source.MEMORY, Source.LIVE},
    Ending.USER: {Source.MEMORY},
    Ending.CONFIDENCE: {Source.MEMORY, Source.LIVE, Source.SESSION},
}


def follow(question: Question, world: World, topic: Topic, now: datetime) -> Resolution:
    found: list[Clue] = []
    hops: list[Hop] = []
    resolution = unanswered(question)
    sources = question.row.sources
    for step, source in enumerate(sources):
        is_repeat = source in sources[:step]
        try:
            new = [clue for clue in _consult(source, question, found, world, now) if clue not in found]
            hop = _hop(source, [admitted(question, clue) for clue in new])
        except UnobservableError as reason:
            new, hop = [], Hop(source, f"[{confidence.SYMBOLS[source]}]", found=f"Not checked: {reason}.")
        if new or not is_repeat:
            hops.append(hop)
        # A second live look has more to go on, so it replaces the first.
        found = [*(clue for clue in found if not (new and clue.claim.source is source)), *new]
        resolution = conclude(question, found, topic, now)
        unheard = set(sources) - set(sources[: step + 1])
        if resolution.terminated_by in _ALWAYS_HEARD and not unheard & _ALWAYS_HEARD[resolution.terminated_by]:
            break
    return msgspec.structs.replace(resolution, chain=tuple(hops))


def _consult(source: Source, question: Question, earlier: Sequence[Clue], world: World, now: datetime) -> list[Clue]:
    if source is Source.LIVE:
        leads = [clue for clue in earlier if not clue.is_near_miss]
        return CHECKS[question.situation](question, leads, world)[:_MAX_CLUES]
    passages = world.passages(source, question)
    found = clues(question, passages, now)[:_MAX_CLUES]
    if source is not Source.MEMORY:
        return found
    if question.row.topic is Topic.STATE:
        found[:_MAX_CHECKED] = [_checked(question, clue, world) for clue in found[:_MAX_CHECKED]]
    if question.situation is Situation.HOW_IT_WORKS:
        found += _install_notes(question, earlier, passages, now)
    return found


def _install_notes(question: Question, earlier: Sequence[Clue], memory: Sequence[Passage], now: datetime) -> list[Clue]:
    """Where the docs rely on a program that is missing or in another version, memory may say what to do."""
    found = []
    for program in filter(None, (clue.value for clue in earlier if clue.is_background)):
        about = replace(question, situation=Situation.INSTALLED, subject=(program.lower(),), answer_type=INSTALLATION)
        notes = [note for note in clues(about, memory, now) if not note.doubt]
        found += [replace(note, value=program, is_background=True) for note in notes[:1]]
    return found


def _checked(question: Question, clue: Clue, world: World) -> Clue:
    """Verified or refuted, by the checks of the part of the entry that the question is about."""
    text = clue.passage.text
    clause = text if question.situation is Situation.TRUST else Candidate(question, clue.passage).clause
    with suppress(UnobservableError):
        checks = [check for check in world.check(text) if check.said in clause]
        if failed := next((check for check in checks if not check.holds), None):
            return replace(clue, refuted_by=failed)
        # That a path exists confirms where a thing is, but not when or who.
        if any(question.answer_type not in DETAILS or not question.is_unmet_by(check.said) for check in checks):
            return replace(clue, passage=clue.passage.changed(verified=True))
    return clue


def _hop(source: Source, found: Sequence[Clue]) -> Hop:
    if not found:
        return Hop(source, f"[{confidence.SYMBOLS[source]}]")
    best = found[0]
    shown = found if best.is_background and source is Source.LIVE else [best]
    text = preview(" ".join(one.passage.text for one in shown), _LONGEST_FOUND)
    return Hop(best.claim.source, confidence.citation(best.claim), best.passage.where, text, best.bearing)
