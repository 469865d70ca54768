"""Whether a passage really answers a question, or only shares words with it.

An answer speaks of everything that the question is about, and holds the kind of thing that it wants. One that may be
an answer is a lead: it is offered, with its doubt, and is never confident. One that says something else is a miss.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from cortexd.resolve.claims import Claim, Kind, Source
from cortexd.resolve.english.phrases import Phrases, words
from cortexd.resolve.english.terms import covered_by, terms
from cortexd.resolve.evidence.clues import WHOLE_SUBJECT, Clue
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import RETROSPECTIVE
from cortexd.resolve.relevance.candidate import Candidate
from cortexd.resolve.relevance.leads import DOUBTS
from cortexd.resolve.relevance.near_misses import MISSES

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
        doubt = question.unmentioned() or doubt
        found = [clue.doubted(doubt) for clue in _overview(question, passages)] or found
    return [clue.doubted(_age_doubt(question, clue.claim, now)) for clue in found]


def _weigh(question: Question, passage: Passage) -> Clue | None:
    wanted = question.terms
    own = covered_by(passage.text) | covered_by(passage.headings[-1] if passage.headings else "")
    covered = own | covered_by(" ".join(passage.headings))
    share = len(wanted & covered) / len(wanted)
    if not wanted & own or share < 0.5:
        return None
    candidate = Candidate(question, passage)
    if candidate.is_beside_the_point:
        return None
    asked = terms(question.text)
    closeness = len(wanted & own) / len(wanted) + len(asked & terms(passage.labelled)) / len(asked) / 2
    is_home = passage.claim.kind in _OVERVIEWS.get(question.situation, ())
    heading = terms(passage.label)
    closeness += len(heading & asked) / len(heading) / 2 if heading else 0
    closeness += bool(wanted & terms(" ".join(passage.headings[:1]))) / 2
    fit = (WHOLE_SUBJECT if share == 1 else share - 1) + closeness + is_home / 4
    clue = Clue(passage, candidate.value, fit)
    miss = candidate.first_flaw(MISSES)
    return clue.missed(miss) if miss else clue.doubted(candidate.first_flaw(DOUBTS))


def _overview(question: Question, passages: Sequence[Passage]) -> list[Clue]:
    """For a question with no subject: the one file, or the latest messages, that exist to answer it."""
    if question.answer_type:
        passages = [passage for passage in passages if question.answer_type.is_in(passage.labelled)]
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
    if claim.source is Source.SESSION and question.answer_type not in RETROSPECTIVE and age > timedelta(days=7):
        return "it was said more than a week ago"
    return None


def _time(claim: Claim) -> float:
    return claim.at.timestamp() if claim.at else 0
