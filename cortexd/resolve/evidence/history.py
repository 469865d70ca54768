"""Session history as passages. Much of it asks, orders or thinks aloud; only statements are evidence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cortexd.confidence import Claim, Source
from cortexd.hosts.hermes.messages import HistoryMessage
from cortexd.resolve.english.terms import terms
from cortexd.resolve.evidence.passages import LONGEST, Passage, sentence_texts, split_prose
from cortexd.resolve.matrix import Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question
from cortexd.text.secrets import preview

_WHERE = "session history"
_ASKS = Phrases(
    "^ what/which/who/why/how/where/is/are/does/did/do/can/could/should/would/will, ^ when is/are/did/do/does"
)
_ORDERS = Phrases("^ please/check/tell/find/show/look/see/explain/remind/let/help/give/try/run/fix/make/add/ask")
_STATES = Phrases("is/are/was/were/has/have/because/we/i/our/my/now/uses/runs/lives/goes/always/never")
_EVADES = Phrases(
    "do not know/remember/care, not sure, no idea/clue, dunno, never mind, later $, you tell me, good question"
)
_CITATION = re.compile(r"\[(?:LC|SH|M|D)\b[^\]]{0,30}\]")
_READS_TOOL_OUTPUT = (Situation.ALREADY_TRIED, Situation.DIAGNOSIS, Situation.FILE_CONTENTS)


def statements(question: Question, messages: Sequence[HistoryMessage]) -> Iterator[Passage]:
    for message in messages:
        if message.role == "tool" and question.situation not in _READS_TOOL_OUTPUT:
            continue
        said = [one for one in sentence_texts(message.text) if not one.endswith("?") and not _ASKS.occur_in(one)]
        for passage in split_prose(_passage(message, "\n".join(said))):
            yield replace(passage, doubt=_doubt(message, passage.text))


def replies_to_the_agent(recent: Sequence[HistoryMessage]) -> Iterator[Passage]:
    """Where the agent asked and the user answered, the user is the source. `recent` is oldest first."""
    for asked, reply in pairwise(recent):
        questions = [one for one in sentence_texts(asked.text) if one.endswith("?")]
        is_exchange = (asked.role, reply.role) == ("assistant", "user") and len(questions) == 1
        if not is_exchange or "?" in reply.text or len(reply.text) > LONGEST:
            continue
        if not any(phrases.occur_in(reply.text) for phrases in (_ASKS, _ORDERS, _EVADES)):
            claim = Claim(Source.USER, " ".join(reply.text.split()), at=reply.at)
            yield Passage(claim, _WHERE, headings=("", questions[0][-LONGEST:]))


def latest(question: Question, recent: Sequence[HistoryMessage]) -> Iterator[Passage]:
    """For a question about the conversation itself: the user's exact words, or the agent's last reports."""
    role = "user" if question.situation is Situation.MEANING else "assistant"
    own = [one for one in reversed(recent) if one.role == role and terms(one.text) - terms(question.text)]
    for message in own[: 1 if role == "user" and not question.subject else 3]:
        text = preview(message.text, LONGEST)
        yield _passage(message, f'The user said: "{text}"' if role == "user" else text)


def _passage(message: HistoryMessage, text: str) -> Passage:
    return Passage(Claim(Source.SESSION, text, at=message.at, exchanges_ago=message.exchanges_ago), _WHERE)


def _doubt(message: HistoryMessage, text: str) -> str | None:
    if message.role == "tool":
        return "it is a tool's raw output"
    if _CITATION.search(message.text):
        return "it repeats an earlier answer"
    if message.role == "user" and (_ORDERS.occur_in(text) or not _STATES.occur_in(text)):
        return "it is a request, which may not have been carried out"
    return None
