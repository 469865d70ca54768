"""Whether a passage really answers a question, or only shares words with it.

An answer speaks of everything that the question is about, and holds the kind of thing that it wants. A passage that
comes close is a lead: it is offered, with what it lacks, and is never confident.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from cortexd.resolve import wants
from cortexd.resolve.claims import Claim, Kind, Source
from cortexd.resolve.matrix import Situation
from cortexd.resolve.passages import Passage, sentences
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import Question
from cortexd.resolve.terms import covered_by, is_kind, term, terms, things_of_kind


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
    fit: float = 1
    is_note: bool = False
    refuted_by: str | None = None
    """What a live check saw instead."""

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
_NARRATIVE = (Situation.PROGRESS, Situation.JUST_DONE, Situation.LAST_SESSION, Situation.MEANING)


def findings(question: Question, passages: Sequence[Passage], now: datetime) -> list[Finding]:
    """Those of one source's passages that bear on the question, best first."""
    found = [finding for passage in passages if question.subject and (finding := _weigh(question, passage))]
    if not question.subject:
        found = _overview(question, passages)
    elif question.situation in _NARRATIVE and all(finding.passage.doubt for finding in found):
        doubt = f"it does not mention {_listed(question.subject)}"
        found = found or [finding.doubted(doubt) for finding in _overview(question, passages)]
    found = [finding.doubted(_age_doubt(question, finding.claim, now)) for finding in found]
    return sorted(
        found, key=lambda finding: (finding.bearing is not Bearing.ANSWER, -finding.fit, -_time(finding.claim))
    )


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
    doubt = unmentioned(question, covered) or _wording_doubt(question, passage, clause)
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
    return Finding(passage, value, 2 * share + closeness + is_home / 2).doubted(doubt)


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


def _wording_doubt(question: Question, passage: Passage, clause: str) -> str | None:
    if passage.claim.source is Source.DOCS:
        return None if question.want is not wants.REASON else _reason_doubt(question, passage.text)
    if question.situation not in _NARRATIVE and _TENTATIVE.occur_in(words(clause)):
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
    if question.situation in _NARRATIVE:
        return [Finding(passage) for passage in passages if passage.claim.source is Source.SESSION]
    return []


def _age_doubt(question: Question, claim: Claim, now: datetime) -> str | None:
    age = now - claim.at if claim.at else timedelta()
    is_about_today = question.situation is Situation.JUST_DONE or question.says("today")
    if is_about_today and question.situation in _NARRATIVE and age > timedelta(hours=24):
        return "it is more than a day old"
    if claim.source is Source.SESSION and question.want not in _RETROSPECTIVE and age > timedelta(days=7):
        return "it was said more than a week ago"
    return None


def _time(claim: Claim) -> float:
    return claim.at.timestamp() if claim.at else 0


def _listed(subject: Sequence[str]) -> str:
    return " or ".join(f'"{word}"' for word in subject[:3])
