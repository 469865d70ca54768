"""Is the reason or the attempt in the passage the one that was asked for?"""

import re

from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question.answer_types import REASON, RETROSPECTIVE
from cortexd.resolve.relevance.candidate import Candidate

_COMPARES = Phrases("over/instead/rather/from/off/vs/versus/pass")
_DROPS = Phrases("""
    no/never/stop*/left/remov*/replac*/revert*/avoid*/abandon*/ditch*/disabl*/ruled/retired/dropped/rejected/too
    gave up, rolled back, turned/switched off, preferred to
""")
_MAINTAINS = Phrases("upgraded/downgraded/updated/pinned/patched/restarted/rebuilt/renamed/disabled/removed")
_AGAINST = "over|instead of|rather than|not|from|against|dropped|rejected|abandoned|stopped using|replaced(?! by| with)"
_PASSED_OVER = re.compile(rf"\b(?:{_AGAINST})(?: the)?(?: \S+){{1,2}}", re.IGNORECASE)
_PURPOSE = re.compile(r"\b(?:for|as|in) (?:the |our )?\S+(?: [a-z]+)?")


def is_only_in_the_reason(candidate: Candidate) -> bool:
    """In "chose A because B is slow", B was neither chosen nor tried."""
    question = candidate.question
    rest = candidate.passage.labelled.replace(candidate.sentence, candidate.main_clause)
    return question.asks_of_a_choice and not question.asks_why_not and not question.is_mentioned_in(rest)


def explains_something_else(candidate: Candidate) -> bool:
    """In "chose A for B because of C", the reason is neither that for having B nor that for C. So too for attempts."""
    question, choice = candidate.question, candidate.main_clause
    if question.asks_of_a_choice and _MAINTAINS.occur_in(choice):
        return True
    if question.answer_type is REASON and not _DROPS.occur_in(choice):
        choice = _PURPOSE.sub("", choice)
    return question.answer_type in RETROSPECTIVE and not question.is_mentioned_in(f"{candidate.passage.label} {choice}")


def was_passed_over(candidate: Candidate) -> bool:
    question = candidate.question
    if question.answer_type is not REASON or question.asks_why_not or _COMPARES.occur_in(question.text):
        return False
    choice = f"{candidate.passage.label} {candidate.main_clause}"
    return question.missing_from(_PASSED_OVER.sub("", choice)) != question.missing_from(choice)


def was_kept(candidate: Candidate) -> bool:
    """Why we chose a thing does not say why we dropped it."""
    question, passed_over = candidate.question, " ".join(_PASSED_OVER.findall(candidate.sentence))
    is_dropped = question.is_mentioned_in(passed_over) or _DROPS.occur_in(candidate.main_clause)
    return question.asks_why_not and not is_dropped
