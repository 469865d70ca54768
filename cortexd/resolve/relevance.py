"""Whether a passage really answers a question, or only shares words with it.

An answer speaks of everything that the question is about, and holds the kind of thing that it wants. A passage that
comes close is a lead: it is offered, with what it lacks, and is never confident.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import pairwise

from cortexd.resolve import wants
from cortexd.resolve.claims import Claim, Kind, Source
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.passages import Passage, sentences
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import Question, is_generic
from cortexd.resolve.terms import covered_by, is_kind, term, terms, things_of_kind
from cortexd.resolve.world import LiveCheck

NEARLY_WHOLE = 2.9
"""A fit above that of any passage which misses part of the subject, and below that of one which misses none."""


class Bearing(StrEnum):
    """How a finding bears on the question: it answers it, points toward an answer, or is background."""

    ANSWER = "answer"
    LEAD = "lead"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Finding:
    passage: Passage
    """With a doubt, it is a lead."""
    value: str | None = None
    """The port, version or other thing that it gives, when that can be compared with another finding's."""
    fit: float = NEARLY_WHOLE
    is_note: bool = False
    refuted_by: LiveCheck | None = None

    @property
    def bearing(self) -> Bearing:
        return Bearing.NOTE if self.is_note else Bearing.LEAD if self.passage.doubt else Bearing.ANSWER

    @property
    def claim(self) -> Claim:
        return self.passage.claim

    def doubted(self, doubt: str | None) -> "Finding":
        return replace(self, passage=replace(self.passage, doubt=self.passage.doubt or doubt))


_CLAUSE_END = re.compile(r"[;,] | (?:and|but|while|whereas) ")
_TENTATIVE = Phrases("""
    maybe/perhaps/might/someday/undecided/tbd/considering, plan/plans/planning/want/wants/hope/intend to, one day
    we/i/you could, thinking of/about, not sure/certain, do not know, no record/idea, could/can not find, not yet
    never/not been? tried/tested/attempted/decided, should try
""")
_PREFERS = Phrases("user/prefers/likes/wants/dislikes/hates, i prefer/like/want/hate, by default")
_ASKS_WHAT_IS = Phrases("^ what/which is/are")
_IN_USE = Phrases("use/uses/using/chose/picked, went with, switched/moved to, built/written/runs/hosted in/on/with")
_LINKING_MARK = re.compile(r"[:=] | (?=\d)")
_BYGONE = Phrases("used to be/run/live/use, previously/formerly, no longer, the old, shut down, decommissioned/retired")
_PASSED_OVER = re.compile(
    r"(?i)\b(?:over|instead of|rather than|not|from|against|dropped|rejected) ((?:[\w.+-]+ ?){1,2})"
)
_ASKS_WHY_NOT = Phrases(
    "not/against/drop*/reject*/ditch*/abandon*/stop*/over/instead/rather/from/away/avoid*/rule*/leave/off"
)
_GIVES_REASON = re.compile(r"(?i)\b(?:because|since|so that|as (?:we|it|they)|due to)\b")
_RETROSPECTIVE = (wants.REASON, wants.ATTEMPT)
# Where a question with no subject finds its answer, best first.
_OVERVIEWS = {
    Situation.PREFERENCES: (Kind.USER,),
    Situation.PROGRESS: (Kind.CHECKPOINT, Kind.RECOVERY),
    Situation.JUST_DONE: (Kind.CHECKPOINT, Kind.RECOVERY),
    Situation.LAST_SESSION: (Kind.RECOVERY, Kind.CHECKPOINT),
}
_OVERVIEW_FILES = {Situation.SECURITY: "security.md", Situation.HOW_IT_WORKS: "readme.md"}


def findings(question: Question, passages: Sequence[Passage], now: datetime) -> list[Finding]:
    """Those of one source's passages that bear on the question, best first."""
    found = [finding for passage in passages if question.subject and (finding := _weigh(question, passage))]
    found.sort(key=lambda finding: (finding.bearing is not Bearing.ANSWER, -finding.fit, -_time(finding.claim)))
    if not found and (not question.subject or question.situation in NARRATIVE):
        found = [finding.doubted(unmentioned(question, frozenset())) for finding in _overview(question, passages)]
    return [finding.doubted(_age_doubt(question, finding.claim, now)) for finding in found]


def unmentioned(question: Question, covered: frozenset[str]) -> str | None:
    missing = [word for word in question.subject if term(word) not in covered]
    return f"it does not mention {_listed(missing)}" if missing else None


def _weigh(question: Question, passage: Passage) -> Finding | None:
    wanted = question.terms
    own = covered_by(passage.text) | covered_by(passage.headings[-1] if passage.headings else "")
    covered = own | covered_by(" ".join(passage.headings))
    share = len(wanted & covered) / len(wanted)
    if not wanted & own or share < 0.5:
        return None
    if passage.claim.source is Source.SESSION and terms(passage.text) <= terms(question.text):
        return None  # The question itself, as the user put it.
    clause = closest_clause(question, passage.text)
    doubt = (
        unmentioned(question, covered) or _scope_doubt(question, passage) or _wording_doubt(question, passage, clause)
    )
    if (want := question.want) and not want.is_told(f"{passage.label} {passage.text}"):
        if share < 1 or not want.hinted_by.occur_in(words(f"{passage.label} {passage.text}")):
            return None
        doubt = f"it gives no clear {want.name}"
    value = _value(question, clause) or _value(question, passage.text)
    if (
        want
        and want.value
        and not doubt
        and not want.is_told(f"{passage.label} {_closest(question, sentences(passage.text))}")
    ):
        doubt = f"its {want.name} may be that of something else"
    asked = terms(question.text)
    closeness = len(wanted & own) / len(wanted) + len(asked & terms(f"{passage.label} {passage.text}")) / len(asked) / 2
    is_home = passage.claim.kind in _OVERVIEWS.get(question.situation, ())
    return Finding(passage, value, (3 if share == 1 else share) + closeness + is_home / 4).doubted(doubt)


def closest_clause(question: Question, text: str) -> str:
    return _closest(question, [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)])


def _closest(question: Question, parts: list[str]) -> str:
    def fit(part: str) -> tuple[int, bool]:
        return len(question.terms & covered_by(part)), bool(question.want and question.want.is_told(part))

    return max(parts, key=fit, default="")


def _value(question: Question, text: str) -> str | None:
    """Only a text with one candidate has a value. In "moved from 80 to 81" that is where it moved to."""
    if question.want:
        after_move = re.split(r"\bfrom \S+(?: \S+)? (?=to )", text)[-1]
        values = question.want.values(after_move) - set(question.subject)
    else:
        kinds = [term(word) for word in question.subject if is_kind(word)]
        values = things_of_kind(kinds[0], text) - question.terms if kinds else frozenset()
    return next(iter(values)) if len(values) == 1 else None


def _scope_doubt(question: Question, passage: Passage) -> str | None:
    """The passage has every word of the subject, and may still be about something else."""
    if all(map(is_generic, question.subject)) and question.situation is not Situation.SERVICE:
        return "the question is too general to be sure"
    sentence = " ".join([*passage.headings, _closest(question, sentences(passage.text))])
    if not question.terms <= covered_by(sentence):
        return "no one sentence of it speaks of the whole question"
    is_of_user = passage.claim.kind is Kind.USER or passage.claim.source is Source.USER
    if question.situation is Situation.PREFERENCES and not is_of_user and not _PREFERS.occur_in(words(sentence)):
        return "it does not say that the user wants it so"
    asked = words(question.text)
    for before, word in pairwise(asked):
        if before in ("what", "which") and is_kind(word) and not things_of_kind(term(word), passage.text):
            return f"it does not clearly name the {word}"
    is_bare = question.situation is Situation.FACT and question.want is None
    if is_bare and (len(question.subject) == 1 or _ASKS_WHAT_IS.occur_in(asked)) and not _defines(question, passage):
        return "it only mentions the subject"
    return None


def _defines(question: Question, passage: Passage) -> bool:
    """Whether the subject is what a sentence is about: "the X is…", "X: …", "… is the X", or under the heading X."""
    if question.terms <= terms(passage.label):
        return True
    if _value(question, passage.text) and not question.terms <= terms(passage.text):
        return _IN_USE.occur_in(words(passage.text)) and not wants.ATTEMPT.is_told(passage.text)
    said = words(_LINKING_MARK.sub(" is ", passage.text))
    return any(
        word in ("is", "are") and question.terms <= covered_by(" ".join(side))
        for place, word in enumerate(said)
        for side in (said[max(place - 5, 0) : place], said[place + 1 : place + 5])
    )


def _wording_doubt(question: Question, passage: Passage, clause: str) -> str | None:
    if passage.claim.source is Source.DOCS:
        return None if question.want is not wants.REASON else _reason_doubt(question, passage.text)
    if question.situation not in NARRATIVE and _TENTATIVE.occur_in(words(clause)):
        return "it is tentative"
    if question.want not in _RETROSPECTIVE and _BYGONE.occur_in(words(clause)) and not question.says("old", "was"):
        return "it speaks of the past"
    return _reason_doubt(question, passage.text) if question.want is wants.REASON else None


def _reason_doubt(question: Question, text: str) -> str | None:
    """ "Chose A over B because of C" says why A was chosen. It does not say that B was, nor why C was."""
    choice, *reason = _GIVES_REASON.split(text, maxsplit=1)
    if reason and choice.strip() and not question.terms & covered_by(choice):
        return "it is the reason for something else"
    chosen = covered_by(_PASSED_OVER.sub("", choice))
    if (
        question.terms & covered_by(choice)
        and not question.terms & chosen
        and not _ASKS_WHY_NOT.occur_in(words(question.text))
    ):
        return "it says that this was passed over"
    return None


def _overview(question: Question, passages: Sequence[Passage]) -> list[Finding]:
    """For a question with no subject: the one file, or the latest messages, that exist to answer it."""
    if question.want:
        passages = [passage for passage in passages if question.want.is_told(f"{passage.label} {passage.text}")]
    for kind in _OVERVIEWS.get(question.situation, ()):
        if of_kind := [passage for passage in passages if passage.claim.kind is kind]:
            newest = max(of_kind, key=lambda passage: _time(passage.claim)).where
            return [Finding(passage) for passage in of_kind if passage.where == newest]
    if name := _OVERVIEW_FILES.get(question.situation):
        about_project = question.situation is Situation.SECURITY or question.says("project", "repo", "app", "codebase")
        return [Finding(passage) for passage in passages if about_project and passage.where.lower() == name]
    if question.situation in NARRATIVE:
        return [Finding(passage) for passage in passages if passage.claim.source is Source.SESSION]
    return []


def _age_doubt(question: Question, claim: Claim, now: datetime) -> str | None:
    age = now - claim.at if claim.at else timedelta()
    is_about_today = question.situation is Situation.JUST_DONE or question.says("today")
    if is_about_today and question.situation in NARRATIVE and age > timedelta(hours=24):
        return "it is more than a day old"
    if claim.source is Source.SESSION and question.want not in _RETROSPECTIVE and age > timedelta(days=7):
        return "it was said more than a week ago"
    return None


def _time(claim: Claim) -> float:
    return claim.at.timestamp() if claim.at else 0


def _listed(subject: Sequence[str]) -> str:
    return " or ".join(f'"{word}"' for word in subject[:3])
