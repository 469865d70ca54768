"""Is the subject what the passage is about, or does it only come up?"""

import re
from itertools import pairwise

from cortexd.confidence import SourceKind
from cortexd.resolve.english.terms import covered_by, terms
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question.answer_types import ATTEMPT
from cortexd.resolve.relevance.candidate import Candidate

_IN_USE = Phrases("use/uses/using/chose/picked, went with, switched/moved to, built/written/runs/hosted in/on/with")
_ASKS_WHAT_IS = Phrases("^ what/which is/are")
_NAME_OR_FIGURE = r"""[A-Z\d`"“'~/#$€£]|\w*[\d./_-]\w"""
_LEADS_TO_A_NAME = "now|about|on|in|at|(?:set|capped|limited|fixed|pinned) (?:to|at)"
_IS_SOMETHING = rf" (?:is|are) (?=(?:an?|the|our|called|named) |(?:(?:{_LEADS_TO_A_NAME}) )?(?:{_NAME_OR_FIGURE}))"
_BEFORE_A_FIGURE = r"(?<! on)(?<! in)(?<! by) (?=\d)"
_EQUATES = re.compile(f"{_IS_SOMETHING}|[:=] |{_BEFORE_A_FIGURE}")


def is_a_passing_mention(candidate: Candidate) -> bool:
    """A manual is full of example figures, paths and times, none of which is a fact about this project."""
    asks_a_detail = candidate.question.situation is Situation.FACT and candidate.question.answer_type is not None
    return candidate.is_buried or (asks_a_detail and candidate.passage.is_deep_in_docs)


def only_mentions(candidate: Candidate) -> bool:
    question, passage = candidate.question, candidate.passage
    if question.situation in NARRATIVE:
        return passage.claim.kind in (
            SourceKind.MEMORY,
            SourceKind.USER,
        )  # These hold standing facts, not what happened lately.
    if question.situation is not Situation.FACT or question.terms <= terms(passage.label):
        return False
    if question.answer_type:
        return not question.is_mentioned_in(passage.in_context(candidate.main_clause))
    if len(question.subject) > 1 and not _ASKS_WHAT_IS.occur_in(question.text):
        # "What does it say?" is not answered by when it is sent.
        is_open = question.says("what", "which") and not candidate.value
        names_the_one_in_use = question.says("use") and _says_what_it_is(candidate)
        return is_open and not (names_the_one_in_use or terms(question.text) <= covered_by(passage.labelled))
    if candidate.value and not question.terms <= terms(passage.text):
        # It names a thing of the kind that was asked for, which need not be the one in use.
        return not _IN_USE.occur_in(candidate.sentence) or ATTEMPT.is_in(candidate.sentence)
    return not _says_what_it_is(candidate)


def _says_what_it_is(candidate: Candidate) -> bool:
    """As in "the X is Heron", "X: …" and "Heron is the X". "The X is slow" and "the X is kept here" do not."""
    if candidate.value and " is " in candidate.sentence:  # A known thing of the kind is a name even in lower case.
        return True
    return any(
        candidate.question.is_covered_by(" ".join(side))
        for before, after in pairwise(map(words, _EQUATES.split(candidate.sentence)))
        for side in (before[-5:], after[:4])
    )
