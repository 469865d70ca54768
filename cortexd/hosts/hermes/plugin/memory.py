"""Telling the agent what has changed about its memories, and recording where its work stands."""

import json
from itertools import islice
from typing import Any

from . import hermes, hints, notes
from .client import Json
from .link import DaemonLink, field
from .turn import Turn

NOTES_ROUTE = "/v1/memory/notes"
_MAX_AT_ONCE = 4
_MAX_MESSAGE_CHARS = 20_000
_MAX_ARGUMENT_CHARS = 2_000


def for_message(link: DaemonLink, turn: Turn, said: str) -> tuple[str, list[Json]]:
    """The notes that the session has not had, and the losses that the person should hear of."""
    if not turn.session.memories:
        return "", []
    reply = _ask(link, turn, message=turn.message[:_MAX_MESSAGE_CHARS])
    turn.said = said
    heard = _heard(turn)
    due = (note["text"] for note in field(reply, "notes", list) if notes.is_due(turn.session, note["gist"], heard))
    return "\n".join(islice(due, _MAX_AT_ONCE)), field(reply, "losses", list)


def add_to_result(link: DaemonLink, turn: Turn, args: dict[str, Any], call_id: str) -> bool:
    """Returns whether the session has changed."""
    if not turn.session.memories:
        return False
    # The long values are file contents, which name much that the call does not use.
    values = (value if isinstance(value, str) else json.dumps(value, default=str) for value in args.values())
    arguments = "\n".join(value for value in values if len(value) <= _MAX_ARGUMENT_CHARS)[:_MAX_MESSAGE_CHARS]
    offered = field(_ask(link, turn, arguments=arguments), "notes", list) if arguments.strip() else []
    with turn.lock:
        heard = _heard(turn)
        if text := "\n".join([note["text"] for note in offered if note["gist"] not in heard][:_MAX_AT_ONCE]):
            hints.add_note(turn.session, call_id, text)
    return bool(text)


def write_checkpoint(link: DaemonLink, turn: Turn, response: str | None) -> None:
    """No `response` means that the turn was interrupted."""
    link.ask(
        "/v1/checkpoint",
        home=turn.home,
        session_id=turn.session_id,
        cwd=turn.session.project or turn.session.cwd,
        user_message=turn.message[:_MAX_MESSAGE_CHARS],
        assistant_response=response and response[:_MAX_MESSAGE_CHARS],
        interrupted=response is None,
    )


def agents_world() -> Json:
    """Memory is judged in the agent's world, and not the daemon's."""
    return {"home": hermes.home(), "cwd": hermes.working_directory(), **hermes.world()}


def _ask(link: DaemonLink, turn: Turn, **about: Any) -> Json:
    session = turn.session
    return link.ask(NOTES_ROUTE, session_id=session.id, memories=session.memories, **about, **agents_world())


def _heard(turn: Turn) -> str:
    return "\n".join([turn.said, turn.note, *(hint.text for hint in turn.session.hints)])
