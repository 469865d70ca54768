"""Is the passage about the thing that was asked about?"""

import re
from itertools import pairwise

from cortexd.confidence import Source
from cortexd.resolve.english import vocabulary
from cortexd.resolve.english.terms import covered_by, is_generic, is_listed, term, terms
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import ATTEMPT, PORT, RETROSPECTIVE
from cortexd.resolve.relevance.candidate import Candidate
from cortexd.resolve.situations import ASKING_WORDS

_ARTICLES = ("the", "a", "an", "our", "my")
_CAPITALISED_MID_SENTENCE = r"(?<=[\w,] )[A-Z][a-z]\w*"
_WITH_A_DIGIT = r"\b[a-z]+\d\w*"
_NAME = re.compile(f"{_CAPITALISED_MID_SENTENCE}|{_WITH_A_DIGIT}")
_BREAK = re.compile(r"[.,:;] |`[^`]*`")
_OF_SECURITY = Phrases("""
    secur*/vulnerab*/secret*/credential*/password*/token*/encrypt*/expos*/leak*/sensitive/priva*/sandbox*/unsafe/safe
    incident*/attack*/exploit*/breach*/cve*/permission*/auth*/must/never/personal/sanitis*/sanitiz*/untrusted
""")
_TALKS_TO = r"(?:talk|connect|send|point|forward)s (?:\w+ )?(?:to|at)"
_CONNECTS = re.compile(rf"\b(?:{_TALKS_TO}|proxies|calls|reaches)\b")


def lacks_a_name(candidate: Candidate) -> bool:
    """Unlike other words, a name has no paraphrase, and nor has the kind in "which shell?"."""
    question = candidate.question
    names = {name.lower() for name in _NAME.findall(question.text)} | set(question.kinds_asked)
    return question.situation not in NARRATIVE and not names.isdisjoint(candidate.missing)


def has_another_word_in_its_place(candidate: Candidate) -> bool:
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


def is_another_sort_of_thing(candidate: Candidate) -> bool:
    """The refund page is not the refund script."""

    def sorts(text: str) -> set[str]:
        nouns = [noun for word, noun in pairwise(words(text)) if term(word) in candidate.question.terms]
        return {sort for sort in vocabulary.SORTS_OF_THING if any(is_listed(noun, sort) for noun in nouns)}

    asked, told = sorts(candidate.question.text), sorts(candidate.passage.text)
    return bool(asked and told) and asked.isdisjoint(told)


def is_a_client_of_the_port(candidate: Candidate) -> bool:
    *client, server = _CONNECTS.split(candidate.sentence)
    return candidate.question.answer_type is PORT and bool(client) and not candidate.question.is_mentioned_in(server)


def is_not_about_security(candidate: Candidate) -> bool:
    """A question that wants a detail, such as how long the audit trail is kept, is answered by the detail."""
    asks_if_secure = candidate.question.situation is Situation.SECURITY and not candidate.question.answer_type
    return asks_if_secure and not _OF_SECURITY.occur_in(candidate.passage.in_context())


def is_too_general(candidate: Candidate) -> bool:
    question = candidate.question
    return all(map(is_generic, question.subject)) and question.situation is not Situation.SERVICE


def may_be_of_another_thing(candidate: Candidate) -> bool:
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


def is_scattered(candidate: Candidate) -> bool:
    return not candidate.question.is_covered_by(candidate.passage.in_context(candidate.sentence))


def _neighbours(text: str) -> list[tuple[str, str]]:
    runs = ([word for word in words(run) if word not in _ARTICLES] for run in _BREAK.split(text))
    return [pair for run in runs for pair in pairwise(run)]


def _is_rival(word: str, question: Question) -> bool:
    """It says something, and the question does not say it."""
    asking = question.answer_type.asking_words if question.answer_type else ""
    says_nothing = is_listed(word, vocabulary.LIGHT_WORDS, ASKING_WORDS[question.situation], asking)
    return bool(terms(word) - question.terms) and not says_nothing
