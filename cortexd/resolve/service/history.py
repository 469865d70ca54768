"""What was said in the caller's own chat. Hermes's own index finds the messages, so cortexd keeps no copy of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from cortexd.confidence import Claim, Source
from cortexd.hosts.hermes.history import MAX_SESSIONS, History
from cortexd.hosts.hermes.messages import HistoryMessage
from cortexd.resolve import statements
from cortexd.resolve.evidence import Evidence
from cortexd.resolve.matrix import Situation
from cortexd.resolve.phrases import spelt_out
from cortexd.resolve.question import Question, stems
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.documents import SourceText
from cortexd.resolve.service.omissions import Omissions
from cortexd.search.terms import Term
from cortexd.search.tokens import stem
from cortexd.text.keywords import significance
from cortexd.text.secrets import mask_message
from cortexd.text.sentences import sentences

_WHERE = "session history"
_MAX_EACH, _MAX_RECENT, _MAX_NEIGHBOURS = 10, 30, 3
_LEAST_SIGNIFICANCE = 0.5
_ROLE_WEIGHTS = {"user": 0.95, "assistant": 1.0, "tool": 0.6}
_CITATION = re.compile(r"\[(?:LC|SH|M|D)\b[^\]]{0,30}\]")


@dataclass(frozen=True)
class ChatSearch:
    question: Question
    caller: Caller
    omissions: Omissions

    @cached_property
    def recent(self) -> list[HistoryMessage]:
        """Oldest first."""
        history, caller = History(self.caller.home), self.caller
        session = caller.session_id or history.latest_session()
        if self.question.situation is Situation.LAST_SESSION and caller.chat:
            session = history.latest_session([one for one in caller.chat.sessions if one != caller.session_id])
        return history.recent(session, _MAX_RECENT) if session else []

    def matching(self, terms: Sequence[Term]) -> list[SourceText]:
        sessions = self.caller.chat.sessions if self.caller.chat else None
        if len(sessions or ()) >= MAX_SESSIONS:
            self.omissions.add(f"only this chat's newest {MAX_SESSIONS} sessions were searched")
        groups = [
            _spellings(term) for term in terms if not term.is_minor and significance(term.word) > _LEAST_SIGNIFICANCE
        ]
        found = History(self.caller.home).search(groups, sessions, _MAX_EACH, statements.TELLING_PHRASES)
        return [_document(message) for message in found if self._tells_something(message)]

    def latest(self) -> list[SourceText]:
        """For a question about the conversation itself: the user's exact words, or the agent's last reports."""
        role = "user" if self.question.situation is Situation.MEANING else "assistant"
        own = [one for one in reversed(self.recent) if one.role == role and stems(one.text) - stems(self.question.text)]
        return [_document(message) for message in own[:3]]

    def replies(self) -> Iterator[Evidence]:
        """Where the agent asked this very question and the user answered, the user is the source. Newest first."""
        for reply, asked in pairwise(reversed(self.recent) if self.caller.session_id else ()):
            is_exchange = (asked.role, reply.role) == ("assistant", "user")
            if is_exchange and statements.answers_the_agent(self.question, asked.text, reply.text):
                text = self.caller.clean(mask_message(reply.text, asked.text))
                yield Evidence(
                    Claim(Source.USER, text, at=reply.at), _WHERE, value=statements.value_in(self.question, text)
                )

    def _tells_something(self, message: HistoryMessage) -> bool:
        """A question does not, least of all the one that is being answered."""
        said = (one.text for one in sentences(message.text[:2_000]) if not statements.is_a_question(one.text))
        return any(map(stems, said)) and spelt_out(message.text[:2_000]) != spelt_out(self.question.text)


def _spellings(term: Term) -> list[str]:
    """Hermes's index does not stem, so a stem is looked for as a prefix."""
    root = stem(term.word).removesuffix("y")
    nearest = sorted(term.neighbours, key=lambda word: -term.neighbours[word])[:_MAX_NEIGHBOURS]
    return list(dict.fromkeys([root if len(root) > 3 else term.word, term.word, *nearest]))


def _document(message: HistoryMessage) -> SourceText:
    claim = Claim(Source.SESSION, "", at=message.at, exchanges_ago=message.exchanges_ago)
    document = SourceText.of(mask_message(message.text), claim, _WHERE, weight=_ROLE_WEIGHTS[message.role])
    if message.role == "tool" or _CITATION.search(message.text):
        warning = "it is a tool's raw output" if message.role == "tool" else "it repeats an earlier answer"
        document.evidence = replace(document.evidence, warning=warning)
    return document
