"""The ways in which a passage can seem to answer a question, and may or may not. Each makes it a lead.

A doubt raised in error costs a check; one that is missed costs a confident wrong answer. So confidence needs a positive
sign that the passage says what was asked.
"""

import re
from itertools import pairwise, permutations

from cortexd.resolve.claims import Kind, Source
from cortexd.resolve.english.phrases import Phrases, words
from cortexd.resolve.english.terms import covered_by, is_generic, is_listed, term, terms, things_of_kind
from cortexd.resolve.evidence.passages import sentences
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question.answer_types import (
    AMOUNT,
    ATTEMPT,
    DETAILS,
    DURATION,
    INSTRUCTIONS,
    REASON,
    RETROSPECTIVE,
)
from cortexd.resolve.question.situations import ASKING_WORDS
from cortexd.resolve.relevance.candidate import Candidate, Flaw

# Is it about the same thing?


def _is_too_general(candidate: Candidate) -> bool:
    question = candidate.question
    return all(map(is_generic, question.subject)) and question.situation is not Situation.SERVICE


def _may_be_of_another_thing(candidate: Candidate) -> bool:
    """A generic noun adds little to "the staging server", but in "how does the server retry?" it says whose retries."""
    question = candidate.question
    alone = {
        term(word)
        for before, word in pairwise(question.words)
        if is_generic(word)
        and before in ("the", "our", "format")
        and not is_listed(word, ASKING_WORDS[question.situation])
    }
    return question.row.primary is not Source.LIVE and not alone <= covered_by(candidate.passage.in_context())


def _is_scattered(candidate: Candidate) -> bool:
    return not candidate.question.is_covered_by(candidate.passage.in_context(candidate.sentence))


# Does it give what was asked for?

_NAME_OR_FIGURE = re.compile(r"(?<= )[A-Z]\w*|\w*\d\w*|\w+(?:[./_-]\w+)+|`[^`]+`")
_AN_INTERVAL = Phrases("every _? second*/minute*/hour*/day*/week*/month*/year*")


def _lacks_the_answer_type(candidate: Candidate) -> bool:
    question, passage = candidate.question, candidate.passage
    # Code follows the sentence that introduces it, and may have semicolons of its own.
    part = passage.text if question.answer_type is INSTRUCTIONS else candidate.sentence
    return question.is_unmet_by(f"{passage.label} {part}")


def _may_count_something_else(candidate: Candidate) -> bool:
    if candidate.question.answer_type is DURATION:
        return _AN_INTERVAL.occur_in(candidate.clause)
    return candidate.question.answer_type is AMOUNT and not candidate.counts(candidate.question.terms)


def _does_not_say_which(candidate: Candidate) -> bool:
    """For "which bucket?", "the audit bucket" and "the bucket is S3" say which, and "a bucket" does not."""
    question, passage = candidate.question, candidate.passage
    asked = {term(word) for word in question.which} - terms(passage.label)
    if kinds := asked & set(map(term, question.kinds_asked)):
        return not all(things_of_kind(kind, passage.text) for kind in kinds)
    said = words(candidate.sentence)
    before = {word for word, noun in pairwise(["", *said]) if term(noun) in asked & question.terms}
    if not before or terms(" ".join(before)) - terms(question.text):
        return False
    return before <= {"a", "an"} or not _names_something_new(candidate)


def _names_something_new(candidate: Candidate) -> bool:
    named = " ".join(_NAME_OR_FIGURE.findall(candidate.sentence))
    is_of_the_kind = not candidate.question.terms <= terms(candidate.sentence)
    return is_of_the_kind or bool(terms(named) - terms(candidate.question.text))


# Does it say that this is so, now?

_TENTATIVE = Phrases("""
    maybe/perhaps/might/someday/undecided/tbd/todo/considering, plan/plans/planning/want/hope/intend to, one day
    we/i/you could, thinking of/about, not sure/certain, do not know, no record/idea, could/can not find, not yet
    never/not been? tried/tested/attempted/decided, should try, ^ next
    we/i should, suggested/proposed, asked/asks/wonder* whether/if, ^ if
""")
_BYGONE = Phrases("""
    used to be/run/live/use, previously/formerly, no longer, the old, shut down, decommissioned/retired
    was/were ... until, moved/changed from _ $
""")
_NEGATES = Phrases("not/never")
_FORBIDS = Phrases("^ do not, ^ never")
_OPPOSITES = (
    (Phrases("prefer*/like*/want*/favo*"), Phrases("dislike*/hate*/avoid*")),
    (Phrases("with"), Phrases("without")),
    (Phrases("before"), Phrases("after")),
    (Phrases("turn*/switch* ... on"), Phrases("turn*/switch* ... off")),
)


def _is_tentative(candidate: Candidate) -> bool:
    passage = candidate.passage
    is_curated = passage.claim.source is Source.DOCS or passage.claim.kind is Kind.USER
    is_tentative = _TENTATIVE.occur_in(f"{passage.label} {candidate.clause}")
    return is_tentative and not is_curated and candidate.question.situation not in NARRATIVE


def _is_bygone(candidate: Candidate) -> bool:
    question = candidate.question
    looks_back = question.answer_type in RETROSPECTIVE or question.says("old", "was", "previous")
    return not looks_back and _BYGONE.occur_in(candidate.clause)


def _is_denied(candidate: Candidate) -> bool:
    question = candidate.question
    if question.answer_type is INSTRUCTIONS:
        return _FORBIDS.occur_in(candidate.passage.text)
    is_denied = _NEGATES.occur_in(candidate.clause) and not _NEGATES.occur_in(question.text)
    return is_denied and question.answer_type in DETAILS and question.situation is Situation.FACT


def _says_the_opposite(candidate: Candidate) -> bool:
    question, asked, told = candidate.question, candidate.question.text, candidate.sentence
    if question.situation is Situation.PREFERENCES and not question.says("what", "which"):
        return False  # "Dislikes Java" answers "does she like Java?", though not "which language does she like?".
    return any(
        one.occur_in(asked) and other.occur_in(told) and not (one.occur_in(told) or other.occur_in(asked))
        for pair in _OPPOSITES
        for one, other in permutations(pair)
    )


# Is its reason the one that was asked for?

_COMPARES = Phrases("over/instead/rather/from/off/vs/versus/pass")
_DROPS = Phrases("""
    no/never/stop*/left/remov*/replac*/revert*/avoid*/abandon*/ditch*/disabl*/ruled/retired/dropped/rejected/too
    gave up, rolled back, turned/switched off, preferred to
""")
_MAINTAINS = Phrases("upgraded/downgraded/updated/pinned/patched/restarted/rebuilt/renamed/disabled/removed")
_AGAINST = "over|instead of|rather than|not|from|against|dropped|rejected"
_PASSED_OVER = re.compile(rf"\b(?:{_AGAINST})(?: the)?(?: \S+){{1,2}}", re.IGNORECASE)
_PURPOSE = re.compile(r"\b(?:for|as|in) (?:the |our )?\S+(?: [a-z]+)?")


def _explains_something_else(candidate: Candidate) -> bool:
    """In "chose A for B because of C", the reason is neither that for having B nor that for C. So too for attempts."""
    question, choice = candidate.question, candidate.main_clause
    if question.asks_of_a_choice and _MAINTAINS.occur_in(choice):
        return True
    if question.answer_type is REASON and not _DROPS.occur_in(choice):
        choice = _PURPOSE.sub("", choice)
    return question.answer_type in RETROSPECTIVE and not question.is_mentioned_in(f"{candidate.passage.label} {choice}")


def _was_passed_over(candidate: Candidate) -> bool:
    question = candidate.question
    if question.answer_type is not REASON or question.asks_why_not or _COMPARES.occur_in(question.text):
        return False
    choice = f"{candidate.passage.label} {candidate.main_clause}"
    return question.missing_from(_PASSED_OVER.sub("", choice)) != question.missing_from(choice)


def _was_kept(candidate: Candidate) -> bool:
    """Why we chose a thing does not say why we dropped it."""
    question, passed_over = candidate.question, " ".join(_PASSED_OVER.findall(candidate.sentence))
    is_dropped = question.is_mentioned_in(passed_over) or _DROPS.occur_in(candidate.main_clause)
    return question.asks_why_not and not is_dropped


# Is the subject what it is about, or does it only come up?

_INSTRUCTS = Phrases("^ to/run/use/call/set/add/copy/edit/open/pass/create/install/start/first, you can/should/must")
_GIVES_STEPS = Phrases("^ _ the/a/an/your/it/to, then/via/with, by *ing")
_ENDS_IN_A_COMMAND = re.compile(r"`[^` ]+ [^`]+`\.?$")
_EXPLAINS_NOTHING = Phrases("^ see/refer _? _? _? _? $, ^ _ _? is/are _ $, ^ _ _? was/were added/introduced")
_IN_USE = Phrases("use/uses/using/chose/picked, went with, switched/moved to, built/written/runs/hosted in/on/with")
_ASKS_WHAT_IS = Phrases("^ what/which is/are")
_BEFORE_A_FIGURE = r"(?<! on)(?<! in)(?<! by) (?=\d)"
_STANDS_FOR_IS = re.compile(rf"[:=] |{_BEFORE_A_FIGURE}")
_NAMES = Phrases("^ called/named/set/capped/limited/fixed/pinned")
_ONLY_DESCRIBES = Phrases("""
    ^ *ed/*able/chosen/kept/sent/written/held/built/being/too/very/under, ^ in/on/at the
    ^ slow/fast/expensive/cheap/tight/broken/wrong/secret/important/missing/unknown/long/short/large/small/new/old $
""")
_OPENING_WORDS = 4


def _is_a_passing_mention(candidate: Candidate) -> bool:
    """A manual is full of example figures, paths and times, none of which is a fact about this project."""
    asks_a_detail = candidate.question.situation is Situation.FACT and candidate.question.answer_type is not None
    return candidate.is_buried or (asks_a_detail and candidate.passage.is_deep_in_docs)


def _may_not_instruct(candidate: Candidate) -> bool:
    question, passage = candidate.question, candidate.passage
    if question.answer_type is not INSTRUCTIONS:
        return False
    is_imperative = any(map(_INSTRUCTS.occur_in, sentences(passage.text)))
    if not passage.is_deep_in_docs:
        return not (is_imperative or "`" in passage.text or _GIVES_STEPS.occur_in(passage.text))
    # A long manual quotes commands for many reasons, so the task must be named at the start.
    instructs = is_imperative or _ENDS_IN_A_COMMAND.search(passage.text)
    return not (instructs and question.is_covered_by(_opening(candidate)))


def _may_not_explain(candidate: Candidate) -> bool:
    """Docs explain what is in their headings or opens their sentences. Of a note, only a command can be trusted to."""
    question, passage = candidate.question, candidate.passage
    if not question.asks_how:
        return False
    is_about_it = passage.claim.source is Source.DOCS and question.is_mentioned_in(_opening(candidate))
    gives_a_command = question.answer_type is INSTRUCTIONS and "`" in passage.text
    return _EXPLAINS_NOTHING.occur_in(passage.text) or not (is_about_it or gives_a_command)


def _opening(candidate: Candidate) -> str:
    return candidate.passage.in_context(" ".join(words(candidate.sentence)[:_OPENING_WORDS]))


def _only_mentions(candidate: Candidate) -> bool:
    question, passage = candidate.question, candidate.passage
    if question.situation in NARRATIVE:
        return passage.claim.kind in (Kind.MEMORY, Kind.USER)  # These hold standing facts, not what happened lately.
    if question.situation is not Situation.FACT or question.terms <= terms(passage.label):
        return False
    if question.answer_type:
        return not question.is_mentioned_in(passage.in_context(candidate.main_clause))
    if len(question.subject) > 1 and not _ASKS_WHAT_IS.occur_in(question.text):
        # "What does it say?" is not answered by when it is sent.
        is_open = question.says("what", "which") and not candidate.value
        return is_open and not terms(question.text) <= covered_by(passage.labelled)
    if candidate.value and not question.terms <= terms(passage.text):
        # It names a thing of the kind that was asked for, which need not be the one in use.
        return not _IN_USE.occur_in(candidate.sentence) or ATTEMPT.is_in(candidate.sentence)
    return not _says_what_it_is(candidate)


def _says_what_it_is(candidate: Candidate) -> bool:
    """As in "the X is …", "X: …" and "… is the X". "The X is slow" and "the X is kept here" do not."""
    question, said = candidate.question, words(_STANDS_FOR_IS.sub(" is ", candidate.sentence))
    for place, word in enumerate(said):
        if word in ("is", "are"):
            before, after = said[max(place - 5, 0) : place], said[place + 1 : place + 5]
            only_describes = _ONLY_DESCRIBES.occur_among(after) and not _NAMES.occur_among(after)
            if any(question.is_covered_by(" ".join(side)) for side in ([after] if only_describes else [before, after])):
                return True
    return False


LEADS = (
    Flaw("{lacks_words}", lambda candidate: bool(candidate.missing)),
    Flaw("the question is too general to be sure", _is_too_general),
    Flaw("it may be about another thing", _may_be_of_another_thing),
    Flaw("no one sentence of it speaks of the whole question", _is_scattered),
    Flaw("it gives no clear {answer_type}", _lacks_the_answer_type),
    Flaw("its figure may count something else", _may_count_something_else),
    Flaw("it does not say which", _does_not_say_which),
    Flaw("it is tentative", _is_tentative),
    Flaw("it speaks of the past", _is_bygone),
    Flaw("it says what is not so", _is_denied),
    Flaw("it may say the opposite", _says_the_opposite),
    Flaw("its {answer_type} may be for something else", _explains_something_else),
    Flaw("it says that this was passed over", _was_passed_over),
    Flaw("it does not say that this was dropped", _was_kept),
    Flaw("it is a passing mention, deep in the docs", _is_a_passing_mention),
    Flaw("it may not say what to do", _may_not_instruct),
    Flaw("it may not explain the subject", _may_not_explain),
    Flaw("it only mentions the subject", _only_mentions),
)
