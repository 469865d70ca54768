"""Does the passage give the detail that was asked for: a time, a figure, which one?"""

import re
from collections.abc import Iterable
from itertools import pairwise

from cortexd.resolve.english.terms import term, terms, things_of_kind
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import AMOUNT, ATTEMPT, CAUSE, DURATION, INSTRUCTIONS, PLACE, REASON, TIME
from cortexd.resolve.relevance.candidate import Candidate

_A_CHANGE = Phrases("add/added/removed/deleted/lost/gained/new/more/fewer/another/extra")
_OFTEN_IMPLIED = (REASON, ATTEMPT, CAUSE, TIME, PLACE, INSTRUCTIONS)
_CAPITALISED, _WITH_A_DIGIT, _DOTTED_OR_DASHED = r"(?<= )[A-Z]\w*", r"\w+\d\w*", r"\w+(?:[./_-]\w+)+"
_IDENTIFIER = re.compile(f"{_CAPITALISED}|{_WITH_A_DIGIT}|{_DOTTED_OR_DASHED}|`[^`]+`")
_AN_INTERVAL = Phrases("every _? second*/minute*/hour*/day*/week*/month*/year*")


def lacks_the_answer_type(candidate: Candidate) -> bool:
    question = candidate.question
    return question.answer_type not in _OFTEN_IMPLIED and question.is_unmet_by(candidate.passage.labelled)


def may_lack_the_answer_type(candidate: Candidate) -> bool:
    question, passage = candidate.question, candidate.passage
    # Code follows the sentence that introduces it, and may have semicolons of its own.
    part = passage.text if question.answer_type is INSTRUCTIONS else candidate.sentence
    return question.is_unmet_by(f"{passage.label} {part}")


def counts_something_else(candidate: Candidate) -> bool:
    question = candidate.question
    if question.answer_type is not AMOUNT or not question.says("many"):
        return False
    if _A_CHANGE.occur_in(candidate.clause) and not _A_CHANGE.occur_in(question.text):
        return True
    return not candidate.counts({term(question.subject[0])})


def may_count_something_else(candidate: Candidate) -> bool:
    if candidate.question.answer_type is DURATION:
        return _AN_INTERVAL.occur_in(candidate.clause)
    return candidate.question.answer_type is AMOUNT and not candidate.counts(candidate.question.terms)


def does_not_say_which(candidate: Candidate) -> bool:
    """For "which bucket?", "the audit bucket", "bucket 2" and "the bucket is S3" say which. "A bucket" does not."""
    question, passage = candidate.question, candidate.passage
    if kinds := set(map(term, question.kinds_asked)) - terms(passage.label):
        return not all(things_of_kind(kind, passage.text) for kind in kinds)
    nouns = (set(map(term, question.which)) & question.terms) - terms(passage.label)
    pairs = list(pairwise(["", *words(candidate.sentence)]))
    before_the_noun = {word for word, noun in pairs if term(noun) in nouns}
    is_numbered = any(term(noun) in nouns and word[0].isdigit() for noun, word in pairs)
    if candidate.value or not before_the_noun or is_numbered or _adds_to(question, before_the_noun):
        return False
    is_in_other_words = not question.terms <= terms(candidate.sentence)
    names_it = is_in_other_words or _adds_to(question, _IDENTIFIER.findall(candidate.sentence))
    return before_the_noun <= {"a", "an"} or not names_it


def _adds_to(question: Question, said: Iterable[str]) -> bool:
    """Away from its noun, a number says how many or when, but not which."""
    return not all(map(str.isdigit, terms(" ".join(said)) - terms(question.text)))
