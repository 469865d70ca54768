"""Whether a passage really answers a question, or only shares words with it.

An answer speaks of everything that the question is about, and holds the kind of thing that it wants. One that may be
an answer is a lead: it is offered, with its doubt, and is never confident. One that says something else is a miss.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from cortexd.resolve import wants
from cortexd.resolve.claims import Claim, Kind, Source
from cortexd.resolve.doubts import DOUBTS
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.misses import MISSES
from cortexd.resolve.passages import Passage
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import Question
from cortexd.resolve.reading import Reading, quoted
from cortexd.resolve.terms import covered_by, terms
from cortexd.resolve.world import LiveCheck

WHOLE_SUBJECT = 3.0
"""The fit of a passage that misses part of the subject is below this, and that of any other is above it."""


class Bearing(StrEnum):
    """How a clue bears on the question: it answers it, points toward an answer, or is background."""

    ANSWER = "answer"
    LEAD = "lead"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Clue:
    passage: Passage
    """With a doubt, it is a lead."""
    value: str | None = None
    """The port, version or other thing that it gives, when that can be compared with another clue's."""
    fit: float = WHOLE_SUBJECT
    is_note: bool = False
    is_miss: bool = False
    """A lead that is never offered as the answer."""
    refuted_by: LiveCheck | None = None

    @property
    def bearing(self) -> Bearing:
        return Bearing.NOTE if self.is_note else Bearing.LEAD if self.passage.doubt else Bearing.ANSWER

    @property
    def claim(self) -> Claim:
        return self.passage.claim

    def doubted(self, doubt: str | None) -> "Clue":
        return replace(self, passage=replace(self.passage, doubt=self.passage.doubt or doubt))

    def missed(self, reason: str) -> "Clue":
        return replace(self, passage=replace(self.passage, doubt=reason), is_miss=True)


# Where a question with no subject finds its answer, best first.
_OVERVIEWS = {
    Situation.PREFERENCES: (Kind.USER,),
    Situation.PROGRESS: (Kind.CHECKPOINT, Kind.RECOVERY),
    Situation.JUST_DONE: (Kind.CHECKPOINT, Kind.RECOVERY),
    Situation.LAST_SESSION: (Kind.RECOVERY, Kind.CHECKPOINT),
}
_ASKS_A_DETAIL = Phrases("^ who, ^ when is/are/was/does/will, how many/much/long, what time")
_OVERVIEW_FILES = {Situation.SECURITY: "security.md", Situation.HOW_IT_WORKS: "readme.md"}


def clues(question: Question, passages: Sequence[Passage], now: datetime) -> list[Clue]:
    """Those of one source's passages that bear on the question, best first."""
    found = [clue for passage in passages if question.subject and (clue := _weigh(question, passage))]
    found.sort(key=lambda clue: (clue.is_miss, bool(clue.passage.doubt), -clue.fit, -_time(clue.claim)))
    if all(clue.is_miss for clue in found) and (not question.subject or question.situation in NARRATIVE):
        doubt = "it is a general account" if _ASKS_A_DETAIL.occur_in(words(question.text)) else None
        doubt = unmentioned(question, frozenset()) or doubt
        found = [clue.doubted(doubt) for clue in _overview(question, passages)] or found
    return [clue.doubted(_age_doubt(question, clue.claim, now)) for clue in found]


def unmentioned(question: Question, covered: frozenset[str]) -> str | None:
    missing = question.uncovered(covered)
    return f"it does not mention {quoted(missing)}" if missing else None


def _weigh(question: Question, passage: Passage) -> Clue | None:
    wanted = question.terms
    own = covered_by(passage.text) | covered_by(passage.headings[-1] if passage.headings else "")
    covered = own | covered_by(" ".join(passage.headings))
    share = len(wanted & covered) / len(wanted)
    if not wanted & own or share < 0.5:
        return None
    reading = Reading(question, passage)
    if reading.is_beside_the_point:
        return None
    asked = terms(question.text)
    closeness = len(wanted & own) / len(wanted) + len(asked & terms(passage.labelled)) / len(asked) / 2
    is_home = passage.claim.kind in _OVERVIEWS.get(question.situation, ())
    heading = terms(passage.label)
    closeness += len(heading & asked) / len(heading) / 2 if heading else 0
    closeness += bool(wanted & terms(" ".join(passage.headings[:1]))) / 2
    fit = (WHOLE_SUBJECT if share == 1 else share - 1) + closeness + is_home / 4
    clue = Clue(passage, reading.value, fit)
    miss = reading.first_flaw(MISSES)
    return clue.missed(miss) if miss else clue.doubted(reading.first_flaw(DOUBTS))


def _overview(question: Question, passages: Sequence[Passage]) -> list[Clue]:
    """For a question with no subject: the one file, or the latest messages, that exist to answer it."""
    if question.want:
        passages = [passage for passage in passages if question.want.is_told(passage.labelled)]
    for kind in _OVERVIEWS.get(question.situation, ()):
        if of_kind := [passage for passage in passages if passage.claim.kind is kind]:
            newest = max(of_kind, key=lambda passage: _time(passage.claim)).where
            return [Clue(passage) for passage in of_kind if passage.where == newest]
    if name := _OVERVIEW_FILES.get(question.situation):
        about_project = question.situation is Situation.SECURITY or question.says("project", "repo", "app", "codebase")
        return [Clue(passage) for passage in passages if about_project and passage.where.lower() == name]
    if question.situation in NARRATIVE:
        return [Clue(passage) for passage in passages if passage.claim.source is Source.SESSION]
    return []


def _age_doubt(question: Question, claim: Claim, now: datetime) -> str | None:
    age = now - claim.at if claim.at else timedelta()
    is_about_today = question.situation is Situation.JUST_DONE or question.says("today")
    if is_about_today and question.situation in NARRATIVE and age > timedelta(hours=24):
        return "it is more than a day old"
    if claim.source is Source.SESSION and question.want not in wants.RETROSPECTIVE and age > timedelta(days=7):
        return "it was said more than a week ago"
    return None


def _time(claim: Claim) -> float:
    return claim.at.timestamp() if claim.at else 0
