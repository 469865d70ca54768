"""The ways in which a passage can share a question's words and plainly say something else.

A miss is named in the chain and in `next_step`, but is never the answer. Where the passage may be an answer in other
words, the rule belongs in `doubts` instead.
"""

import re
from itertools import pairwise

from cortexd.resolve import vocabulary, wants
from cortexd.resolve.claims import Source
from cortexd.resolve.framing import FRAMING
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import Question, is_listed
from cortexd.resolve.reading import Flaw, Reading
from cortexd.resolve.terms import content_words, covered_by, term, terms

_ARTICLES = ("the", "a", "an", "our", "my")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]\w*|\b[a-z]+\d\w*")
_BREAK = re.compile(r"[.,:;] |`[^`]*`")
_OF_SECURITY = Phrases("""
    secur*/vulnerab*/secret*/credential*/password*/token*/encrypt*/expos*/leak*/sensitive/priva*/sandbox*/unsafe/safe
    incident*/attack*/exploit*/breach*/cve*/permission*/auth*/must/never/personal/sanitis*/sanitiz*/untrusted
""")
_PLACEHOLDER = Phrases("^ todo/tbd/tba/wip/undocumented, ^ not yet? documented/written, ^ coming soon, ^ to be written")
_CONNECTS = re.compile(r"\b(?:(?:talk|connect|send|point|forward)s (?:\w+ )?(?:to|at)|proxies|calls|reaches)\b")
_A_CHANGE = Phrases("add/added/removed/deleted/lost/gained/new/more/fewer/another/extra")
_OFTEN_IMPLIED = (wants.REASON, wants.ATTEMPT, wants.CAUSE, wants.TIME, wants.PLACE, wants.INSTRUCTIONS)
_DESCRIBES_WORKINGS = Phrases("then/when/whenever/if/until/each/every/by/using/and/into/after/before")


def _lacks_a_name(reading: Reading) -> bool:
    """Unlike other words, a name has no paraphrase, and nor has the kind in "which shell?"."""
    question = reading.question
    names = {name.lower() for name in _NAME.findall(question.text)} | set(question.kinds_asked)
    return question.situation not in NARRATIVE and not names.isdisjoint(reading.missing)


def _lacks_a_telling_word(reading: Reading) -> bool:
    """A missing word may have been paraphrased. That is unlikely where it says which thing is meant, and the passage
    has another in its place: raster tiles and vector tiles, delete a snapshot and restore a snapshot.
    """
    question = reading.question
    if question.situation in (*NARRATIVE, Situation.SECURITY) or question.says("or"):
        return False
    missing = {word for word in reading.missing if not is_listed(word, vocabulary.REPLACEABLE)}
    present = set(question.subject) - set(reading.missing)
    told = _neighbours(reading.passage.labelled)
    qualified = {term(after) for word, after in told if _is_rival(word, question)}
    continued = {term(before) for before, word in told if _is_rival(word, question)}
    for first, second in _neighbours(question.text):
        if first in missing and second in present and term(second) in qualified:
            return True
        if first in present and second in missing and question.want not in wants.RETROSPECTIVE:
            may_be_a_verb = second.endswith("ed") or question.says("do", "does", "did")
            # With nothing else wanted, "the battery capacity" asks for the capacity.
            if not may_be_a_verb and (term(first) in continued or not question.want):
                return True
    # "Did we try polling for the feed?" is about polling.
    return question.want is wants.ATTEMPT and question.subject[0] in missing and question.says("for")


def _neighbours(text: str) -> list[tuple[str, str]]:
    runs = ([word for word in words(run) if word not in _ARTICLES] for run in _BREAK.split(text))
    return [pair for run in runs for pair in pairwise(run)]


def _is_rival(word: str, question: Question) -> bool:
    say_nothing = (vocabulary.LIGHT_WORDS, FRAMING[question.situation], question.want.framing if question.want else "")
    return bool(terms(word) - question.terms) and not any(is_listed(word, listing) for listing in say_nothing)


def _is_another_sort_of_thing(reading: Reading) -> bool:
    """The refund page is not the refund script."""

    def sorts(text: str) -> set[str]:
        nouns = [noun for word, noun in pairwise(words(text)) if term(word) in reading.question.terms]
        return {sort for sort in vocabulary.SORTS_OF_THING if any(is_listed(noun, sort) for noun in nouns)}

    asked, told = sorts(reading.question.text), sorts(reading.passage.text)
    return bool(asked and told) and asked.isdisjoint(told)


def _lacks_what_is_wanted(reading: Reading) -> bool:
    want = reading.question.want
    return want is not None and want not in _OFTEN_IMPLIED and not want.is_told(reading.passage.labelled)


def _counts_something_else(reading: Reading) -> bool:
    question = reading.question
    if question.want is not wants.AMOUNT or not question.says("many"):
        return False
    if _A_CHANGE.occur_in(words(reading.clause)) and not _A_CHANGE.occur_in(words(question.text)):
        return True
    return not reading.counts({term(question.subject[0])})


def _is_only_in_the_reason(reading: Reading) -> bool:
    """In "chose A because B is slow", B was neither chosen nor tried."""
    question = reading.question
    if question.want not in wants.RETROSPECTIVE or not question.says("choose", "chose", "chosen", "pick", "try"):
        return False
    rest = reading.passage.labelled.replace(reading.sentence, reading.main_clause)
    return not question.asks_why_not and question.terms.isdisjoint(covered_by(rest))


def _is_a_client_of_the_port(reading: Reading) -> bool:
    *client, server = _CONNECTS.split(reading.sentence)
    return reading.question.want is wants.PORT and bool(client) and not reading.question.terms & covered_by(server)


def _is_not_about_security(reading: Reading) -> bool:
    """A question that wants a detail, such as how long the audit trail is kept, is answered by the detail."""
    context = " ".join([*reading.passage.headings, reading.passage.text])
    asks_if_secure = reading.question.situation is Situation.SECURITY and not reading.question.want
    return asks_if_secure and not _OF_SECURITY.occur_in(words(context))


def _is_a_placeholder(reading: Reading) -> bool:
    return reading.passage.claim.source is Source.DOCS and _PLACEHOLDER.occur_in(words(reading.passage.text))


def _does_not_explain(reading: Reading) -> bool:
    """A note explains a thing only if it opens with it and goes on to say what happens, or gives a command."""
    question, passage = reading.question, reading.passage
    if not question.asks_how or passage.claim.source is Source.DOCS or "`" in passage.text:
        return False
    if question.want is wants.INSTRUCTIONS:
        return not wants.INSTRUCTIONS.is_told(passage.text)
    opens_with_it = question.terms & terms(" ".join(content_words(reading.sentence)[:1]))
    return not (opens_with_it and _DESCRIBES_WORKINGS.occur_in(words(passage.text)))


MISSES = (
    Flaw("it does not mention {missing}", _lacks_a_name),
    Flaw("it does not mention {missing}", _lacks_a_telling_word),
    Flaw("it is about another sort of thing", _is_another_sort_of_thing),
    Flaw("it gives no {want}", _lacks_what_is_wanted),
    Flaw("its figure counts something else", _counts_something_else),
    Flaw("it names this only in the reason for something else", _is_only_in_the_reason),
    Flaw("the port is that of something it connects to", _is_a_client_of_the_port),
    Flaw("it is not about security", _is_not_about_security),
    Flaw("it has not been written yet", _is_a_placeholder),
    Flaw("it mentions the subject without explaining it", _does_not_explain),
)
