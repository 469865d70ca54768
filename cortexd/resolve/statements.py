"""The few statements that are taken word for word: a decision, a plain value, and the user's reply to the agent.

Each must have every word of the question's subject, and nothing that could make it about something else.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from cortexd.confidence import Source
from cortexd.resolve.evidence import LEAST_COVERAGE, Evidence
from cortexd.resolve.matrix import Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question, stems
from cortexd.resolve.situations import ASKING_WORDS, LIGHT_WORDS
from cortexd.text.sentences import sentences

_DECISION_WORDS = "decided chose chosen picked selected adopted agreed opted settled switched"
_REVERSAL_WORDS = "instead reverted replaced dropped abandoned scrapped migrated"
TELLING_PHRASES = (
    *f"{_DECISION_WORDS} {_REVERSAL_WORDS}".split(),
    *("went with", "going with", "go with", "let s use", "lets use", "we ll use", "we will use", "no longer"),
)
"""Of a decision or its reversal, as a full-text index has them. It cuts `let's` in two."""

_OVERTURNS = Phrases(f"{_REVERSAL_WORDS.replace(' ', '/')}, no longer")
_DECIDES = Phrases(f"{_DECISION_WORDS.replace(' ', '/')}, went/going with, let/lets/will use, let/lets/will go with")
_HEDGES = Phrases("""
    not/never/no/if/whether/might/may/maybe/perhaps/probably/should/could/would/yet/unless/against/until/nearly/almost
    previously/originally/initially/formerly/once/later/then/but, used to, at first
""")
_REVERSES = Phrases(
    "instead/actually/switch*/revert*/replac*/drop*/abandon*/scrap*/mov*/migrat*/chang*/reconsider*, no longer"
)
_OPENS_A_QUESTION = Phrases(
    "^ what/why/how/where/when/who is/are/was/do/does/did/can/should, ^ which, ^ did/do/have we"
)
_ASKS_WHY = Phrases("why/reason*/rationale/justification/motivation, how come")
_ASKS_MORE = Phrases("who/when/where/not/no/against/from/away/drop*/reject*/ditch*/abandon*/stop*/avoid*/leave/left")
_EVADES = Phrases("""
    do not know/remember/care, not sure, no idea/clue, dunno, never mind, later $, you tell me, good question
    ^ please/check/tell/find/show/look/see/explain/let/try/run/fix/ask/wait/hold
""")
_REASON = re.compile(r"\b(?:because|since|due to|so that|as it|as they)\b", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"\b(?:over|instead of|rather than|from)\b.*?(?=\bfor\b|\bto\b|$)", re.IGNORECASE)
_PURPOSE = re.compile(r"\b(?:for|as)\b", re.IGNORECASE)
_FORMER_VALUE = re.compile(r"\bfrom (?:port )?\S*\d\S*(?= to )")
_VALUE = re.compile(r"(?<![\w/])~?/[\w./-]*\w/?|(?<![\w.])\d+(?:[.:]\d+)*(?!\w)")
_LINKING_WORDS = "use run listen serve port localhost set move live located kept stored installed version go went"
_MARKUP = re.compile(r"^[\s>*+#-]+")
_LONGEST_REPLY = 320


def read(question: Question, found: Evidence) -> Evidence:
    """The passage, narrowed to the sentence that states a decision or a plain value, if it has one."""
    if not question.subject or found.is_background or found.match.coverage < LEAST_COVERAGE:
        return found
    for sentence in _stating(question, found.text):
        if choice := _choice(question, sentence):
            return replace(found.claiming(value=sentence), value=choice, doubt=found.warning)
        if value := _plain_value(question, sentence):
            # A path that exists confirms where a thing is. For a port, the live hop decides.
            is_verified = not found.warning and any(
                check.holds and check.about.startswith("path ") and check.said == value for check in found.checks
            )
            if is_verified and question.text.lower().startswith("where"):
                return replace(found.claiming(value=sentence, verified=True), value=value, doubt=None)
            return replace(found, value=value)
    return found


def is_a_question(sentence: str) -> bool:
    """In a chat, many have no question mark."""
    return sentence.endswith(("?", "？")) or _OPENS_A_QUESTION.occur_in(sentence)


def decides(question: Question, text: str) -> bool:
    """Whether a sentence about the whole subject makes or overturns a decision."""
    is_telling = _DECIDES.occur_in(text) or _OVERTURNS.occur_in(text)
    return is_telling and any(_DECIDES.occur_in(one) or _OVERTURNS.occur_in(one) for one in _stating(question, text))


def may_reverse(later: Evidence, decision: Evidence, question: Question) -> bool:
    """Whether a newer note or message speaks of a change to the subject. The reason for a choice stays true."""
    if question.says(_ASKS_WHY) or later.source is Source.DOCS or later.value == decision.value or not later.claim.at:
        return False
    if decision.source is not Source.DOCS and later.claim.at <= (decision.claim.at or later.claim.at):
        return False
    topic = stems(" ".join([*question.subject, decision.value or ""]))
    about_it = (one.text for one in sentences(later.text) if topic & stems(one.text))
    return any(_REVERSES.occur_in(one) or _DECIDES.occur_in(one) for one in about_it)


def answers_the_agent(question: Question, asked: str, reply: str) -> bool:
    """Whether the agent put this very question to the user, and nothing else, and the user replied."""
    questions = [one.text for one in sentences(asked) if one.text.endswith("?")]
    if len(questions) != 1 or "?" in reply or len(reply) > _LONGEST_REPLY or _EVADES.occur_in(reply):
        return False
    opening = [text.lower().split()[0] for text in (questions[0], question.text)]
    return bool(question.subject) and opening[0] == opening[1] and stems(questions[0]) == stems(question.text)


def value_in(question: Question, reply: str) -> str | None:
    values = {value for value in _VALUE.findall(reply) if value not in question.text}
    return values.pop() if len(values) == 1 else None


def _stating(question: Question, text: str) -> Iterator[str]:
    for sentence in () if question.missing_from(text) else sentences(text, at_semicolons=False):
        if not (is_a_question(sentence.text) or question.missing_from(sentence.text)):
            yield _MARKUP.sub("", sentence.text)


def _choice(question: Question, sentence: str) -> str | None:
    """What was chosen, if that is the subject of a why, or if it was chosen for the subject of a what."""
    if question.situation is not Situation.DECISION or question.is_vague or question.says(_ASKS_MORE):
        return None
    head, *reason = _REASON.split(sentence, maxsplit=1)
    if not _DECIDES.occur_in(head) or _HEDGES.occur_in(head):
        return None
    chosen, *purpose = _PURPOSE.split(_ALTERNATIVE.sub("", head), maxsplit=1)
    choice = stems(chosen) - stems(f"{_DECISION_WORDS} {_LINKING_WORDS} {LIGHT_WORDS} going")
    subject = stems(" ".join(question.subject))
    if question.says(_ASKS_WHY):
        is_meant = bool(reason) and choice <= subject and not question.missing_from(head)
    else:
        is_meant = bool(purpose) and stems(purpose[0]) - stems(LIGHT_WORDS) == subject
    return " ".join(sorted(choice)) if is_meant and choice else None


def _plain_value(question: Question, sentence: str) -> str | None:
    """The one figure or path of a sentence that says nothing else."""
    sentence = _FORMER_VALUE.sub("", sentence)
    value = value_in(question, sentence)
    if value is None or _HEDGES.occur_in(sentence):
        return None
    rest = sentence.replace(value, " ")
    known = f"{question.text} {_LINKING_WORDS} {LIGHT_WORDS} {ASKING_WORDS[question.situation]}"
    return value if stems(rest) <= stems(known) and not question.missing_from(rest) else None
