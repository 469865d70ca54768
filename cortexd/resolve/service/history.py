"""The part of Hermes's session history that bears on a question, from the caller's own chat."""

from collections.abc import Sequence
from dataclasses import replace

from cortexd.hosts.hermes.history import MAX_SESSIONS, History
from cortexd.hosts.hermes.messages import HistoryMessage
from cortexd.resolve.english.terms import spellings
from cortexd.resolve.evidence.history import latest, replies_to_the_agent, statements
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question import Question
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.omissions import Omissions

_MAX_MATCHES = 20
_MAX_RECENT = 30


def said(question: Question, caller: Caller, omissions: Omissions) -> list[Passage]:
    history = History(caller.home)
    sessions = caller.chat.sessions if caller.chat else None

    def cleaned(messages: Sequence[HistoryMessage]) -> list[HistoryMessage]:
        return [replace(message, text=caller.clean(message.text)) for message in messages]

    session = caller.session_id or history.latest_session()
    if question.situation is Situation.LAST_SESSION and sessions:
        session = history.latest_session([one for one in sessions if one != caller.session_id])
    recent = cleaned(history.recent(session, _MAX_RECENT)) if session else []
    words = [spellings(word) for word in question.subject] + [[name] for name in question.files]
    matches = history.search(words, sessions, _MAX_MATCHES + 1)
    matches = cleaned(omissions.first(_MAX_MATCHES, matches, "of the matching messages"))
    if words and len(sessions or ()) >= MAX_SESSIONS:
        omissions.add(f"only this chat's newest {MAX_SESSIONS} sessions were searched")

    passages = list(statements(question, matches))
    if question.situation in NARRATIVE:
        passages += latest(question, recent)
    elif caller.session_id:
        passages += replies_to_the_agent(recent)
    return passages
