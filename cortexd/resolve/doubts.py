"""The ways in which a passage can have every word of a question and still not answer it.

Each is a reason to offer the passage as a lead. A doubt raised in error costs a check; one that is missed costs a
confident wrong answer. So confidence needs a positive sign that the passage says what was asked.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from cortexd.resolve import wants
from cortexd.resolve.claims import Kind, Source
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import is_generic
from cortexd.resolve.reading import Reading
from cortexd.resolve.terms import covered_by, is_kind, term, terms, things_of_kind

_TENTATIVE = Phrases("""
    maybe/perhaps/might/someday/undecided/tbd/todo/considering, plan/plans/planning/want/hope/intend to, one day
    we/i/you could, thinking of/about, not sure/certain, do not know, no record/idea, could/can not find, not yet
    never/not been? tried/tested/attempted/decided, should try, ^ next
""")
_BYGONE = Phrases("used to be/run/live/use, previously/formerly, no longer, the old, shut down, decommissioned/retired")
_OF_SECURITY = Phrases("""
    secur*/vulnerab*/secret*/credential*/password*/token*/encrypt*/expos*/leak*/sensitive/priva*/sandbox*/unsafe/safe
    incident*/attack*/exploit*/breach*/cve*/permission*/auth*, must not, never
""")
_IN_USE = Phrases("use/uses/using/chose/picked, went with, switched/moved to, built/written/runs/hosted in/on/with")
_ASKS_WHAT_IS = Phrases("^ what/which is/are")
_ASKS_WHY_NOT = Phrases(
    "not/against/drop*/reject*/ditch*/abandon*/stop*/over/instead/rather/from/away/avoid*/rule*/off"
)
_LINKING_MARK = re.compile(r"[:=] | (?=\d)")
_REASON_BEGINS = re.compile(r"\b(?:because|since|so that|as (?:we|it|they|the)|due to)\b", re.IGNORECASE)
_PASSED_OVER = re.compile(
    r"\b(?:over|instead of|rather than|not|from|against|dropped|rejected)(?: \S+){1,2}", re.IGNORECASE
)
_PURPOSE = re.compile(r"\b(?:for|as|in) (?:the |our )?\S+(?: [a-z]+)?")
_EQUALS = Phrases("is/are/costs about/around? $, set/limited/capped/raised/lowered to/at $")
_A_CHANGE = Phrases("add/added/removed/deleted/lost/gained/new/more/fewer/another/extra")
_OPENING_WORDS = 4


@dataclass(frozen=True, slots=True)
class Doubt:
    reason: str
    applies: Callable[[Reading], bool]


def doubt_about(reading: Reading) -> str | None:
    want = reading.question.want
    reason = next((doubt.reason for doubt in DOUBTS if doubt.applies(reading)), None)
    return reason and reason.format(want=want.name if want else "")


def _main_clause(reading: Reading) -> str:
    return _REASON_BEGINS.split(reading.sentence)[0] or reading.sentence


def _is_too_general(reading: Reading) -> bool:
    return all(map(is_generic, reading.question.subject)) and reading.question.situation is not Situation.SERVICE


def _is_scattered(reading: Reading) -> bool:
    return not reading.question.terms <= covered_by(" ".join([*reading.passage.headings, reading.sentence]))


def _lacks_what_is_wanted(reading: Reading) -> bool:
    want = reading.question.want
    # Code follows the sentence that introduces it, and may have semicolons of its own.
    scope = reading.passage.labelled if want is wants.INSTRUCTIONS else f"{reading.passage.label} {reading.sentence}"
    return want is not None and not want.is_told(scope)


def _counts_something_else(reading: Reading) -> bool:
    """A figure belongs to what follows it, or to what it is said to be: "4 workers", "the limit is 4"."""
    question = reading.question
    if question.want is not wants.AMOUNT:
        return False
    if _A_CHANGE.occur_in(words(reading.clause)) and not _A_CHANGE.occur_in(words(question.text)):
        return True
    counted = {term(question.subject[0])} if question.says("many") else question.terms
    said = words(reading.sentence.replace(":", " is ").replace("=", " is "))
    for place, word in enumerate(said):
        before = said[max(place - 4, 0) : place]
        near = said[place + 1 : place + 4] + (before if _EQUALS.occur_in(before) else [])
        if wants.AMOUNT.is_told(word) and covered_by(" ".join(near)) & counted:
            return False
    return True


def _names_no_thing_of_the_kind(reading: Reading) -> bool:
    kinds = [word for before, word in pairwise(words(reading.question.text)) if before in ("what", "which")]
    kinds = [kind for kind in kinds if term(kind) not in terms(reading.passage.label)]
    return any(is_kind(kind) and not things_of_kind(term(kind), reading.passage.text) for kind in kinds)


def _is_tentative(reading: Reading) -> bool:
    is_curated = reading.passage.claim.source is Source.DOCS or reading.passage.claim.kind is Kind.USER
    is_tentative = _TENTATIVE.occur_in(words(f"{reading.passage.label} {reading.clause}"))
    return is_tentative and not is_curated and reading.question.situation not in NARRATIVE


def _is_bygone(reading: Reading) -> bool:
    looks_back = reading.question.want in wants.RETROSPECTIVE or reading.question.says("old", "was", "previous")
    return not looks_back and _BYGONE.occur_in(words(reading.clause))


def _explains_something_else(reading: Reading) -> bool:
    """In "chose A for B because of C", the reason is neither that for having B nor that for C."""
    choice = _main_clause(reading)
    explained = covered_by(f"{reading.passage.label} {_PURPOSE.sub('', choice)}")
    return reading.question.want is wants.REASON and not reading.question.terms & explained


def _was_passed_over(reading: Reading) -> bool:
    question, choice = reading.question, _main_clause(reading)
    if question.want is not wants.REASON or _ASKS_WHY_NOT.occur_in(words(question.text)):
        return False
    return not question.terms & covered_by(f"{reading.passage.label} {_PASSED_OVER.sub('', choice)}")


def _is_a_passing_mention(reading: Reading) -> bool:
    """A manual is full of example figures, paths and times, none of which is a fact about this project."""
    asks_a_detail = reading.question.situation is Situation.FACT and reading.question.want is not None
    return reading.is_buried or (asks_a_detail and reading.passage.is_deep_in_docs)


def _is_not_about_security(reading: Reading) -> bool:
    context = " ".join([*reading.passage.headings, reading.sentence])
    return reading.question.situation is Situation.SECURITY and not _OF_SECURITY.occur_in(words(context))


def _does_not_explain(reading: Reading) -> bool:
    """Docs explain what is in their headings or opens their sentences. Of a note, only a command can be trusted to."""
    question, passage = reading.question, reading.passage
    if question.situation is not Situation.HOW_IT_WORKS or question.want not in (None, wants.INSTRUCTIONS):
        return False
    if passage.claim.source is not Source.DOCS:
        return not (question.want and "`" in passage.text)
    if question.want and "`" in passage.text:
        return False
    opening = [*passage.headings, *words(reading.sentence)[:_OPENING_WORDS]]
    return not question.terms & covered_by(" ".join(opening))


def _only_mentions(reading: Reading) -> bool:
    """The subject should be what a sentence is about: "the X is…", "X: …", "… is the X", or under the heading X."""
    question, passage = reading.question, reading.passage
    if question.situation in NARRATIVE:
        return passage.claim.kind in (Kind.MEMORY, Kind.USER)
    if question.situation is not Situation.FACT or question.terms <= terms(passage.label):
        return False
    if question.want:
        return not question.terms & covered_by(" ".join([*passage.headings, _main_clause(reading)]))
    if len(question.subject) > 1 and not _ASKS_WHAT_IS.occur_in(words(question.text)):
        # "What does it say?" is not answered by when it is sent.
        is_open = question.says("what", "which") and not reading.value
        return is_open and not terms(question.text) <= covered_by(passage.labelled)
    if reading.value and not question.terms <= terms(passage.text):
        return not _IN_USE.occur_in(words(reading.sentence)) or wants.ATTEMPT.is_told(reading.sentence)
    said = words(_LINKING_MARK.sub(" is ", reading.sentence))
    return not any(
        word in ("is", "are") and question.terms <= covered_by(" ".join(side))
        for place, word in enumerate(said)
        for side in (said[max(place - 5, 0) : place], said[place + 1 : place + 5])
    )


DOUBTS = (
    Doubt("the question is too general to be sure", _is_too_general),
    Doubt("no one sentence of it speaks of the whole question", _is_scattered),
    Doubt("it gives no clear {want}", _lacks_what_is_wanted),
    Doubt("its figure may count something else", _counts_something_else),
    Doubt("it does not say which", _names_no_thing_of_the_kind),
    Doubt("it is tentative", _is_tentative),
    Doubt("it speaks of the past", _is_bygone),
    Doubt("it gives the reason for something else", _explains_something_else),
    Doubt("it says that this was passed over", _was_passed_over),
    Doubt("it is a passing mention, deep in the docs", _is_a_passing_mention),
    Doubt("it is not about security", _is_not_about_security),
    Doubt("it mentions the subject without explaining it", _does_not_explain),
    Doubt("it only mentions the subject", _only_mentions),
)
