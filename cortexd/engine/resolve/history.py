"""The part of Hermes's session history that bears on a question, from the caller's own chat."""

from dataclasses import replace

from cortexd.engine.resolve.caller import Caller
from cortexd.resolve import conversation
from cortexd.resolve.conversation import Message
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.passages import Passage
from cortexd.resolve.question import Question
from cortexd.resolve.terms import spellings
from cortexd.system.history import History

_MAX_MATCHES = 20
_MAX_RECENT = 30


def said(question: Question, caller: Caller) -> list[Passage]:
    history = History(caller.home)
    sessions = caller.chat.sessions if caller.chat else None

    def cleaned(messages: list[Message]) -> list[Message]:
        return [replace(message, text=caller.clean(message.text)) for message in messages]

    session = caller.session_id or history.latest_session()
    if question.situation is Situation.LAST_SESSION and sessions:
        session = history.latest_session([one for one in sessions if one != caller.session_id])
    recent = cleaned(history.recent(session, _MAX_RECENT)) if session else []
    words = [spellings(word) for word in question.subject] + [[name] for name in question.files]
    matches = cleaned(history.search(words, sessions, _MAX_MATCHES))

    passages = list(conversation.statements(question, matches))
    if question.situation in NARRATIVE:
        passages += conversation.latest(question, recent)
    elif caller.session_id:
        passages += conversation.replies_to_the_agent(recent)
    return passages
