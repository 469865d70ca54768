"""A past Hermes session as a document."""

from pathlib import Path

from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.messages import HistoryMessage
from cortexd.knowledge.document import Document, Form, as_title, fenced
from cortexd.text.secrets import mask

SESSION_PREFIX = "session:"


def read_session(home: Path, name: str, caller: str | None) -> Document:
    """`name` is an id, `current` or `latest`. The agent, whose session is `caller`, gets only those of its own chat."""
    history = History(home)
    session_id = (caller or history.latest_session()) if name in ("current", "latest") else name
    if caller and session_id not in history.chat_of(caller).sessions:
        raise UnreadableError("it is not a session of this chat")
    if not session_id or not (messages := history.transcript(session_id)):
        raise UnreadableError("Hermes has no such session; `hermes sessions list` shows them")
    title = as_title(mask(messages[0].text[:2_000]))
    return Document(f"{SESSION_PREFIX}{session_id}", Form.SESSION, title, "\n".join(map(_section, messages)))


def _section(message: HistoryMessage) -> str:
    match message.role:
        case "user":
            return f"## User, {message.at:%Y-%m-%d %H:%M}\n\n{message.text.rstrip()}\n"
        case "assistant":
            return f"### Assistant\n\n{message.text.rstrip()}\n"
        case role:
            return f"### Tool {'call' if role == 'call' else 'result'}\n\n{fenced(message.text)}"
