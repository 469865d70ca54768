"""The ways in which a passage can share a question's words and plainly say something else.

A near miss is named in the chain and in `next_step`, but is never the answer. Where the passage may be an answer in
other words, the rule belongs in `leads` instead.
"""

import re
from itertools import pairwise

from cortexd.resolve.claims import Source
from cortexd.resolve.english import vocabulary
from cortexd.resolve.english.phrases import Phrases, words
from cortexd.resolve.english.terms import content_words, is_listed, term, terms
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import (
    AMOUNT,
    ATTEMPT,
    CAUSE,
    INSTRUCTIONS,
    PLACE,
    PORT,
    REASON,
    RETROSPECTIVE,
    TIME,
)
from cortexd.resolve.question.situations import ASKING_WORDS
from cortexd.resolve.relevance.candidate import Candidate, Flaw

_ARTICLES = ("the", "a", "an", "our", "my")
_CAPITALISED_MID_SENTENCE = r"(?<=[\w,] )[A-Z][a-z]\w*"
_WITH_A_DIGIT = r"\b[a-z]+\d\w*"
_NAME = re.compile(f"{_CAPITALISED_MID_SENTENCE}|{_WITH_A_DIGIT}")
_BREAK = re.compile(r"[.,:;] |`[^`]*`")
_OF_SECURITY = Phrases("""
    secur*/vulnerab*/secret*/credential*/password*/token*/encrypt*/expos*/leak*/sensitive/priva*/sandbox*/unsafe/safe
    incident*/attack*/exploit*/breach*/cve*/permission*/auth*/must/never/personal/sanitis*/sanitiz*/untrusted
""")
_PLACEHOLDER = Phrases("^ todo/tbd/tba/wip/undocumented, ^ not yet? documented/written, ^ coming soon, ^ to be written")
_CONNECTS = re.compile(r"\b(?:(?:talk|connect|send|point|forward)s (?:\w+ )?(?:to|at)|proxies|calls|reaches)\b")
_A_CHANGE = Phrases("add/added/removed/deleted/lost/gained/new/more/fewer/another/extra")
_OFTEN_IMPLIED = (
    REASON,
    ATTEMPT,
    CAUSE,
    TIME,
    PLACE,
    INSTRUCTIONS,
)
_DESCRIBES_WORKINGS = Phrases("then/when/whenever/if/until/each/every/by/using/and/into/after/before")


def _lacks_a_name(candidate: Candidate) -> bool:
    """Unlike other words, a name has no paraphrase, and nor has the kind in "which shell?"."""
    question = candidate.question
    names = {name.lower() for name in _NAME.findall(question.text)} | set(question.kinds_asked)
    return question.situation not in NARRATIVE and not names.isdisjoint(candidate.missing)


def _has_another_word_in_its_place(candidate: Candidate) -> bool:
    """A missing word may have been paraphrased. That is unlikely where it says which thing is meant, and the passage
    has another in its place: raster tiles and vector tiles, delete a snapshot and restore a snapshot.
    """
    question = candidate.question
    if question.situation in (*NARRATIVE, Situation.SECURITY) or question.says("or"):
        return False
    missing = {word for word in candidate.missing if not is_listed(word, vocabulary.REPLACEABLE)}
    present = set(question.subject) - set(candidate.missing)
    told = _neighbours(candidate.passage.labelled)
    qualified = {term(after) for word, after in told if _is_rival(word, question)}
    continued = {term(before) for before, word in told if _is_rival(word, question)}
    for first, second in _neighbours(question.text):
        if first in missing and second in present and term(second) in qualified:
            return True
        if first in present and second in missing and question.answer_type not in RETROSPECTIVE:
            may_be_a_verb = second.endswith("ed") or question.says("do", "does", "did")
            # With nothing else wanted, "the battery capacity" asks for the capacity.
            if not may_be_a_verb and (term(first) in continued or not question.answer_type):
                return True
    # "Did we try polling for the feed?" is about polling.
    return question.answer_type is ATTEMPT and question.subject[0] in missing and question.says("for")


def _neighbours(text: str) -> list[tuple[str, str]]:
    runs = ([word for word in words(run) if word not in _ARTICLES] for run in _BREAK.split(text))
    return [pair for run in runs for pair in pairwise(run)]


def _is_rival(word: str, question: Question) -> bool:
    """It says something, and the question does not say it."""
    asking = question.answer_type.asking_words if question.answer_type else ""
    says_nothing = is_listed(word, vocabulary.LIGHT_WORDS, ASKING_WORDS[question.situation], asking)
    return bool(terms(word) - question.terms) and not says_nothing


def _is_another_sort_of_thing(candidate: Candidate) -> bool:
    """The refund page is not the refund script."""

    def sorts(text: str) -> set[str]:
        nouns = [noun for word, noun in pairwise(words(text)) if term(word) in candidate.question.terms]
        return {sort for sort in vocabulary.SORTS_OF_THING if any(is_listed(noun, sort) for noun in nouns)}

    asked, told = sorts(candidate.question.text), sorts(candidate.passage.text)
    return bool(asked and told) and asked.isdisjoint(told)


def _lacks_the_answer_type(candidate: Candidate) -> bool:
    question = candidate.question
    return question.answer_type not in _OFTEN_IMPLIED and question.is_unmet_by(candidate.passage.labelled)


def _counts_something_else(candidate: Candidate) -> bool:
    question = candidate.question
    if question.answer_type is not AMOUNT or not question.says("many"):
        return False
    if _A_CHANGE.occur_in(candidate.clause) and not _A_CHANGE.occur_in(question.text):
        return True
    return not candidate.counts({term(question.subject[0])})


def _is_only_in_the_reason(candidate: Candidate) -> bool:
    """In "chose A because B is slow", B was neither chosen nor tried."""
    question = candidate.question
    rest = candidate.passage.labelled.replace(candidate.sentence, candidate.main_clause)
    return question.asks_of_a_choice and not question.asks_why_not and not question.is_mentioned_in(rest)


def _is_a_client_of_the_port(candidate: Candidate) -> bool:
    *client, server = _CONNECTS.split(candidate.sentence)
    return candidate.question.answer_type is PORT and bool(client) and not candidate.question.is_mentioned_in(server)


def _is_not_about_security(candidate: Candidate) -> bool:
    """A question that wants a detail, such as how long the audit trail is kept, is answered by the detail."""
    asks_if_secure = candidate.question.situation is Situation.SECURITY and not candidate.question.answer_type
    return asks_if_secure and not _OF_SECURITY.occur_in(candidate.passage.in_context())


def _is_a_placeholder(candidate: Candidate) -> bool:
    return candidate.passage.claim.source is Source.DOCS and _PLACEHOLDER.occur_in(candidate.passage.text)


def _does_not_explain(candidate: Candidate) -> bool:
    """A note explains a thing only if it opens with it and goes on to say what happens, or gives a command."""
    question, passage = candidate.question, candidate.passage
    if not question.asks_how or passage.claim.source is Source.DOCS or "`" in passage.text:
        return False
    if question.says("default", "support"):  # These ask the docs for a fact, which a note may hold.
        return False
    if question.answer_type is INSTRUCTIONS:
        return not INSTRUCTIONS.is_in(passage.text)
    opens_with_it = question.terms & terms(" ".join(content_words(candidate.sentence)[:1]))
    return not (opens_with_it and _DESCRIBES_WORKINGS.occur_in(passage.text))


NEAR_MISSES = (
    Flaw("{lacks_words}", _lacks_a_name),
    Flaw("{lacks_words}", _has_another_word_in_its_place),
    Flaw("it is about another sort of thing", _is_another_sort_of_thing),
    Flaw("it gives no {answer_type}", _lacks_the_answer_type),
    Flaw("its figure counts something else", _counts_something_else),
    Flaw("it names this only in the reason for something else", _is_only_in_the_reason),
    Flaw("the port is that of something it connects to", _is_a_client_of_the_port),
    Flaw("it is not about security", _is_not_about_security),
    Flaw("it has not been written yet", _is_a_placeholder),
    Flaw("it mentions the subject without explaining it", _does_not_explain),
)
