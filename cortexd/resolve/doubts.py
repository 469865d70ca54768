"""The ways in which a passage can seem to answer a question, and may or may not.

Each is a reason to offer the passage as a lead. A doubt raised in error costs a check; one that is missed costs a
confident wrong answer. So confidence needs a positive sign that the passage says what was asked.
"""

import re
from itertools import pairwise

from cortexd.resolve import wants
from cortexd.resolve.claims import Kind, Source
from cortexd.resolve.framing import FRAMING
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.passages import sentences
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import is_generic, is_listed
from cortexd.resolve.reading import Flaw, Reading
from cortexd.resolve.terms import covered_by, term, terms, things_of_kind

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


def _is_too_general(reading: Reading) -> bool:
    return all(map(is_generic, reading.question.subject)) and reading.question.situation is not Situation.SERVICE


def _may_be_of_another_thing(reading: Reading) -> bool:
    """A generic noun adds little to "the staging server", but in "how does the server retry?" it says whose retries."""
    question = reading.question
    alone = [
        word
        for before, word in pairwise(words(question.text))
        if is_generic(word) and before in ("the", "our", "format") and not is_listed(word, FRAMING[question.situation])
    ]
    told = covered_by(" ".join([*reading.passage.headings, reading.passage.text]))
    return question.row.primary is not Source.LIVE and any(term(word) not in told for word in alone)


def _is_scattered(reading: Reading) -> bool:
    return not reading.question.terms <= covered_by(" ".join([*reading.passage.headings, reading.sentence]))


def _lacks_what_is_wanted(reading: Reading) -> bool:
    want = reading.question.want
    # Code follows the sentence that introduces it, and may have semicolons of its own.
    scope = reading.passage.labelled if want is wants.INSTRUCTIONS else f"{reading.passage.label} {reading.sentence}"
    return want is not None and not want.is_told(scope)


def _may_count_something_else(reading: Reading) -> bool:
    if reading.question.want is wants.DURATION:
        return _AN_INTERVAL.occur_in(words(reading.clause))
    return reading.question.want is wants.AMOUNT and not reading.counts(reading.question.terms)


def _names_no_thing_of_the_kind(reading: Reading) -> bool:
    kinds = set(map(term, reading.question.kinds_asked)) - terms(reading.passage.label)
    return any(not things_of_kind(kind, reading.passage.text) for kind in kinds)


def _is_tentative(reading: Reading) -> bool:
    is_curated = reading.passage.claim.source is Source.DOCS or reading.passage.claim.kind is Kind.USER
    is_tentative = _TENTATIVE.occur_in(words(f"{reading.passage.label} {reading.clause}"))
    return is_tentative and not is_curated and reading.question.situation not in NARRATIVE


def _is_bygone(reading: Reading) -> bool:
    looks_back = reading.question.want in wants.RETROSPECTIVE or reading.question.says("old", "was", "previous")
    return not looks_back and _BYGONE.occur_in(words(reading.clause))


def _is_denied(reading: Reading) -> bool:
    question = reading.question
    is_denied = _NEGATES.occur_in(words(reading.clause)) and not _NEGATES.occur_in(words(question.text))
    return is_denied and question.want in wants.GENERAL and question.situation is Situation.FACT


def _explains_something_else(reading: Reading) -> bool:
    """In "chose A for B because of C", the reason is neither that for having B nor that for C. So too for attempts."""
    question, choice = reading.question, reading.main_clause
    if question.want is wants.REASON and not _DROPS.occur_in(words(choice)):
        choice = _PURPOSE.sub("", choice)
    return question.want in wants.RETROSPECTIVE and not question.terms & covered_by(f"{reading.passage.label} {choice}")


def _was_passed_over(reading: Reading) -> bool:
    question = reading.question
    if question.want is not wants.REASON or question.asks_why_not or _COMPARES.occur_in(words(question.text)):
        return False
    return not question.terms & covered_by(f"{reading.passage.label} {_PASSED_OVER.sub('', reading.main_clause)}")


def _was_kept(reading: Reading) -> bool:
    """Why we chose a thing does not say why we dropped it."""
    passed_over = " ".join(_PASSED_OVER.findall(reading.sentence))
    is_dropped = reading.question.terms & covered_by(passed_over) or _DROPS.occur_in(words(reading.main_clause))
    return reading.question.asks_why_not and not is_dropped


def _is_a_passing_mention(reading: Reading) -> bool:
    """A manual is full of example figures, paths and times, none of which is a fact about this project."""
    asks_a_detail = reading.question.situation is Situation.FACT and reading.question.want is not None
    return reading.is_buried or (asks_a_detail and reading.passage.is_deep_in_docs)


def _may_not_explain(reading: Reading) -> bool:
    """Docs explain what is in their headings or opens their sentences. Of a note, only a command can be trusted to."""
    question, passage = reading.question, reading.passage
    if not question.asks_how:
        return False
    if _POINTS_ELSEWHERE.occur_in(words(passage.text)):
        return True
    if passage.claim.source is not Source.DOCS:
        return not (question.want and "`" in passage.text)
    if question.want and "`" in passage.text:
        # A long manual quotes commands for many reasons. It instructs in the imperative, or by ending in the command.
        instructs = any(_INSTRUCTS.occur_in(words(sentence)) for sentence in sentences(passage.text))
        return passage.is_deep_in_docs and not (instructs or passage.text.rstrip(".").endswith("`"))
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
        return not question.terms & covered_by(" ".join([*passage.headings, reading.main_clause]))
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
    Flaw("it does not mention {missing}", lambda reading: bool(reading.missing)),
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
