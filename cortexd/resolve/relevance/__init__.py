"""Step 3: whether a passage really answers a question, or only shares words with it.

An answer speaks of the whole subject, and holds the type of thing that was asked for. A passage that may be an answer
is a lead: it is offered with its doubt, and is never confident. One that says something else is a near miss.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from cortexd.confidence import Claim, Source, SourceKind
from cortexd.resolve.english.terms import covered_by, terms
from cortexd.resolve.evidence.clues import WHOLE_SUBJECT, Clue
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import RETROSPECTIVE
from cortexd.resolve.relevance.candidate import Candidate
from cortexd.resolve.relevance.flaws import LEADS, NEAR_MISSES

# Where a question with no subject finds its answer, best first.
_OVERVIEW_KINDS = {
    Situation.PREFERENCES: (SourceKind.USER,),
    Situation.PROGRESS: (SourceKind.CHECKPOINT, SourceKind.RECOVERY),
    Situation.JUST_DONE: (SourceKind.CHECKPOINT, SourceKind.RECOVERY),
    Situation.LAST_SESSION: (SourceKind.RECOVERY, SourceKind.CHECKPOINT),
}
_OVERVIEW_FILES = {Situation.SECURITY: "security.md", Situation.HOW_IT_WORKS: "readme.md"}
_ASKS_A_DETAIL = Phrases("^ who, ^ when is/are/was/does/will, how many/much/long, what time")
_STATES_A_PREFERENCE = Phrases(
    "prefers/likes/wants/dislikes/hates, user asked/said/uses, i prefer/like/want/hate, by default"
)


def clues(question: Question, passages: Sequence[Passage], now: datetime) -> list[Clue]:
    """Those of one source's passages that bear on the question, best first."""
    candidates = (Candidate(question, passage) for passage in passages)
    found = [_clue(one) for one in candidates if _shares_the_subject(one) and not _is_a_coincidence(one)]
    found.sort(key=lambda clue: (clue.is_near_miss, bool(clue.doubt), -clue.fit, -_time(clue.claim)))
    if all(clue.is_near_miss for clue in found) and (not question.subject or question.situation in NARRATIVE):
        too_broad = "it is a general account" if _ASKS_A_DETAIL.occur_in(question.text) else None
        doubt = question.doubt_about("") or too_broad
        found = [Clue(passage).doubted(doubt) for passage in _overview(question, passages)] or found
    return [clue.doubted(_age_doubt(question, clue.claim, now)) for clue in found]


def _shares_the_subject(candidate: Candidate) -> bool:
    return bool(_own_terms(candidate)) and _share(candidate) >= 0.5


def _is_a_coincidence(candidate: Candidate) -> bool:
    """It shares words with the question, and is not worth naming even as a near miss."""
    question, passage, claim = candidate.question, candidate.passage, candidate.passage.claim
    if claim.source is Source.SESSION and terms(passage.text) <= terms(question.text):
        return True  # The question itself, as the user put it.
    is_from_the_user = claim.kind is SourceKind.USER or claim.source is Source.USER
    is_a_preference = is_from_the_user or _STATES_A_PREFERENCE.occur_in(passage.labelled)
    if question.situation is Situation.PREFERENCES and not is_a_preference:
        return True
    if passage.is_deep_in_docs and 2 * len(candidate.missing) >= len(question.subject):
        return True
    is_unmet = question.is_unmet_by(passage.labelled)
    if candidate.is_buried or (claim.source is Source.DOCS and question.answer_type in RETROSPECTIVE):
        return is_unmet or bool(candidate.missing)
    is_hinted = question.answer_type is not None and question.answer_type.hinted_by.occur_in(passage.labelled)
    return is_unmet and (bool(candidate.missing) or not is_hinted)


def _clue(candidate: Candidate) -> Clue:
    clue = Clue(candidate.passage, candidate.value, _fit(candidate))
    reason = candidate.first_flaw(NEAR_MISSES)
    return clue.as_near_miss(reason) if reason else clue.doubted(candidate.first_flaw(LEADS))


def _fit(candidate: Candidate) -> float:
    """How much of the subject it covers comes first. The other parts only rank passages that cover as much."""
    question, passage = candidate.question, candidate.passage
    asked, label, share = terms(question.text), terms(passage.label), _share(candidate)
    in_its_own_words = len(_own_terms(candidate)) / len(question.terms)
    in_the_questions_words = len(asked & terms(passage.labelled)) / len(asked)
    in_its_label = len(label & asked) / len(label) if label else 0
    in_its_title = bool(question.terms & terms(" ".join(passage.headings[:1])))
    in_the_expected_file = passage.claim.kind in _OVERVIEW_KINDS.get(question.situation, ())
    closeness = in_its_own_words + (in_the_questions_words + in_its_label + in_its_title) / 2 + in_the_expected_file / 4
    return (WHOLE_SUBJECT if share == 1 else share - 1) + closeness


def _own_terms(candidate: Candidate) -> frozenset[str]:
    """The part of the subject that is in the passage or its nearest heading."""
    passage = candidate.passage
    return candidate.question.terms & (covered_by(passage.text) | covered_by(" ".join(passage.headings[-1:])))


def _share(candidate: Candidate) -> float:
    subject = candidate.question.terms
    return len(subject & covered_by(candidate.passage.in_context())) / len(subject)


def _overview(question: Question, passages: Sequence[Passage]) -> list[Passage]:
    """For a question with no subject: the one file, or the latest messages, that exist to answer it."""
    passages = [passage for passage in passages if not question.is_unmet_by(passage.labelled)]
    for kind in _OVERVIEW_KINDS.get(question.situation, ()):
        if of_kind := [passage for passage in passages if passage.claim.kind is kind]:
            newest = max(of_kind, key=lambda passage: _time(passage.claim)).where
            return [passage for passage in of_kind if passage.where == newest]
    if name := _OVERVIEW_FILES.get(question.situation):
        about_project = question.situation is Situation.SECURITY or question.says("project", "repo", "app", "codebase")
        return [passage for passage in passages if about_project and passage.where.lower() == name]
    if question.situation in NARRATIVE:
        return [passage for passage in passages if passage.claim.source is Source.SESSION]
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
