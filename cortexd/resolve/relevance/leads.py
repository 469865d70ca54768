"""The ways in which a passage can seem to answer a question, and may or may not.

Each is a reason to offer the passage as a lead. A doubt raised in error costs a check; one that is missed costs a
confident wrong answer. So confidence needs a positive sign that the passage says what was asked.
"""

import re
from itertools import pairwise

from cortexd.resolve.claims import Kind, Source
from cortexd.resolve.english.phrases import Phrases, words
from cortexd.resolve.english.terms import covered_by, is_generic, is_listed, term, terms, things_of_kind
from cortexd.resolve.evidence.passages import sentences
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question.answer_types import (
    AMOUNT,
    ATTEMPT,
    DURATION,
    GENERAL,
    INSTRUCTIONS,
    REASON,
    RETROSPECTIVE,
)
from cortexd.resolve.question.situations import FRAMING
from cortexd.resolve.relevance.candidate import Candidate, Flaw

_TENTATIVE = Phrases("""
    maybe/perhaps/might/someday/undecided/tbd/todo/considering, plan/plans/planning/want/hope/intend to, one day
    we/i/you could, thinking of/about, not sure/certain, do not know, no record/idea, could/can not find, not yet
    never/not been? tried/tested/attempted/decided, should try, ^ next
""")
_BYGONE = Phrases("used to be/run/live/use, previously/formerly, no longer, the old, shut down, decommissioned/retired")
_IN_USE = Phrases("use/uses/using/chose/picked, went with, switched/moved to, built/written/runs/hosted in/on/with")
_ASKS_WHAT_IS = Phrases("^ what/which is/are")
_COMPARES = Phrases("over/instead/rather/from/off/vs/versus/pass")
_DROPS = Phrases("""
    no/never/stop*/left/remov*/replac*/revert*/avoid*/abandon*/ditch*/disabl*/ruled/retired/dropped/rejected/too
    gave up, rolled back, turned/switched off, preferred to
""")
_AN_INTERVAL = Phrases("every _? second*/minute*/hour*/day*/week*/month*/year*")
_INSTRUCTS = Phrases("^ to/run/use/call/set/add/copy/edit/open/pass/create/install/start/first, you can/should/must")
_NEGATES = Phrases("not/never")
_POINTS_ELSEWHERE = Phrases("^ see/refer _? _? _? _? $")
_LINKING_MARK = re.compile(r"[:=] |(?<! on)(?<! in)(?<! by) (?=\d)")
_PASSED_OVER = re.compile(
    r"\b(?:over|instead of|rather than|not|from|against|dropped|rejected)(?: the)?(?: \S+){1,2}", re.IGNORECASE
)
_PURPOSE = re.compile(r"\b(?:for|as|in) (?:the |our )?\S+(?: [a-z]+)?")
_OPENING_WORDS = 4


def _is_too_general(candidate: Candidate) -> bool:
    return all(map(is_generic, candidate.question.subject)) and candidate.question.situation is not Situation.SERVICE


def _may_be_of_another_thing(candidate: Candidate) -> bool:
    """A generic noun adds little to "the staging server", but in "how does the server retry?" it says whose retries."""
    question = candidate.question
    alone = [
        word
        for before, word in pairwise(words(question.text))
        if is_generic(word) and before in ("the", "our", "format") and not is_listed(word, FRAMING[question.situation])
    ]
    told = covered_by(" ".join([*candidate.passage.headings, candidate.passage.text]))
    return question.row.primary is not Source.LIVE and any(term(word) not in told for word in alone)


def _is_scattered(candidate: Candidate) -> bool:
    return not candidate.question.terms <= covered_by(" ".join([*candidate.passage.headings, candidate.sentence]))


def _lacks_what_is_wanted(candidate: Candidate) -> bool:
    want = candidate.question.answer_type
    # Code follows the sentence that introduces it, and may have semicolons of its own.
    scope = candidate.passage.labelled if want is INSTRUCTIONS else f"{candidate.passage.label} {candidate.sentence}"
    return want is not None and not want.is_in(scope)


def _may_count_something_else(candidate: Candidate) -> bool:
    if candidate.question.answer_type is DURATION:
        return _AN_INTERVAL.occur_in(words(candidate.clause))
    return candidate.question.answer_type is AMOUNT and not candidate.counts(candidate.question.terms)


def _names_no_thing_of_the_kind(candidate: Candidate) -> bool:
    kinds = set(map(term, candidate.question.kinds_asked)) - terms(candidate.passage.label)
    return any(not things_of_kind(kind, candidate.passage.text) for kind in kinds)


def _is_tentative(candidate: Candidate) -> bool:
    is_curated = candidate.passage.claim.source is Source.DOCS or candidate.passage.claim.kind is Kind.USER
    is_tentative = _TENTATIVE.occur_in(words(f"{candidate.passage.label} {candidate.clause}"))
    return is_tentative and not is_curated and candidate.question.situation not in NARRATIVE


def _is_bygone(candidate: Candidate) -> bool:
    looks_back = candidate.question.answer_type in RETROSPECTIVE or candidate.question.says("old", "was", "previous")
    return not looks_back and _BYGONE.occur_in(words(candidate.clause))


def _is_denied(candidate: Candidate) -> bool:
    question = candidate.question
    is_denied = _NEGATES.occur_in(words(candidate.clause)) and not _NEGATES.occur_in(words(question.text))
    return is_denied and question.answer_type in GENERAL and question.situation is Situation.FACT


def _explains_something_else(candidate: Candidate) -> bool:
    """In "chose A for B because of C", the reason is neither that for having B nor that for C. So too for attempts."""
    question, choice = candidate.question, candidate.main_clause
    if question.answer_type is REASON and not _DROPS.occur_in(words(choice)):
        choice = _PURPOSE.sub("", choice)
    return question.answer_type in RETROSPECTIVE and not question.terms & covered_by(
        f"{candidate.passage.label} {choice}"
    )


def _was_passed_over(candidate: Candidate) -> bool:
    question = candidate.question
    if question.answer_type is not REASON or question.asks_why_not or _COMPARES.occur_in(words(question.text)):
        return False
    return not question.terms & covered_by(f"{candidate.passage.label} {_PASSED_OVER.sub('', candidate.main_clause)}")


def _was_kept(candidate: Candidate) -> bool:
    """Why we chose a thing does not say why we dropped it."""
    passed_over = " ".join(_PASSED_OVER.findall(candidate.sentence))
    is_dropped = candidate.question.terms & covered_by(passed_over) or _DROPS.occur_in(words(candidate.main_clause))
    return candidate.question.asks_why_not and not is_dropped


def _is_a_passing_mention(candidate: Candidate) -> bool:
    """A manual is full of example figures, paths and times, none of which is a fact about this project."""
    asks_a_detail = candidate.question.situation is Situation.FACT and candidate.question.answer_type is not None
    return candidate.is_buried or (asks_a_detail and candidate.passage.is_deep_in_docs)


def _may_not_explain(candidate: Candidate) -> bool:
    """Docs explain what is in their headings or opens their sentences. Of a note, only a command can be trusted to."""
    question, passage = candidate.question, candidate.passage
    if not question.asks_how:
        return False
    if _POINTS_ELSEWHERE.occur_in(words(passage.text)):
        return True
    if passage.claim.source is not Source.DOCS:
        return not (question.answer_type and "`" in passage.text)
    if question.answer_type and "`" in passage.text:
        # A long manual quotes commands for many reasons. It instructs in the imperative, or by ending in the command.
        instructs = any(_INSTRUCTS.occur_in(words(sentence)) for sentence in sentences(passage.text))
        return passage.is_deep_in_docs and not (instructs or passage.text.rstrip(".").endswith("`"))
    opening = [*passage.headings, *words(candidate.sentence)[:_OPENING_WORDS]]
    return not question.terms & covered_by(" ".join(opening))


def _only_mentions(candidate: Candidate) -> bool:
    """The subject should be what a sentence is about: "the X is…", "X: …", "… is the X", or under the heading X."""
    question, passage = candidate.question, candidate.passage
    if question.situation in NARRATIVE:
        return passage.claim.kind in (Kind.MEMORY, Kind.USER)
    if question.situation is not Situation.FACT or question.terms <= terms(passage.label):
        return False
    if question.answer_type:
        return not question.terms & covered_by(" ".join([*passage.headings, candidate.main_clause]))
    if len(question.subject) > 1 and not _ASKS_WHAT_IS.occur_in(words(question.text)):
        # "What does it say?" is not answered by when it is sent.
        is_open = question.says("what", "which") and not candidate.value
        return is_open and not terms(question.text) <= covered_by(passage.labelled)
    if candidate.value and not question.terms <= terms(passage.text):
        return not _IN_USE.occur_in(words(candidate.sentence)) or ATTEMPT.is_in(candidate.sentence)
    said = words(_LINKING_MARK.sub(" is ", candidate.sentence))
    return not any(
        word in ("is", "are") and question.terms <= covered_by(" ".join(side))
        for place, word in enumerate(said)
        for side in (said[max(place - 5, 0) : place], said[place + 1 : place + 5])
    )


DOUBTS = (
    Flaw("it does not mention {missing}", lambda candidate: bool(candidate.missing)),
    Flaw("the question is too general to be sure", _is_too_general),
    Flaw("it may be about another thing", _may_be_of_another_thing),
    Flaw("no one sentence of it speaks of the whole question", _is_scattered),
    Flaw("it gives no clear {want}", _lacks_what_is_wanted),
    Flaw("its figure may count something else", _may_count_something_else),
    Flaw("it does not say which", _names_no_thing_of_the_kind),
    Flaw("it is tentative", _is_tentative),
    Flaw("it speaks of the past", _is_bygone),
    Flaw("it says what is not so", _is_denied),
    Flaw("its {want} may be for something else", _explains_something_else),
    Flaw("it says that this was passed over", _was_passed_over),
    Flaw("it does not say that this was dropped", _was_kept),
    Flaw("it is a passing mention, deep in the docs", _is_a_passing_mention),
    Flaw("it may not explain the subject", _may_not_explain),
    Flaw("it only mentions the subject", _only_mentions),
)
