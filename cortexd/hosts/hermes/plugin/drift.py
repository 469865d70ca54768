"""Telling the model which of its files name something that is gone. The files' own text stays as it is."""

from . import hints, notes
from .client import Json
from .link import DaemonLink, field
from .turn import Turn

ROUTE = "/v1/drift/notes"
_MAX_KEPT = 8


def note_files(turn: Turn, reply: Json | None) -> None:
    """The files of the daemon's reply are new to the model, or have changed."""
    paths = [file["path"] for file in reply["files"]] if reply and turn.session.context else []
    turn.session.unchecked = list(dict.fromkeys([*turn.session.unchecked, *paths]))[-1_000:]


def for_message(link: DaemonLink, turn: Turn, said: str) -> str:
    session = turn.session
    if session.unchecked:
        new = _ask(link, turn, session.unchecked)
        session.drift_notes, session.unchecked = list(dict.fromkeys([*session.drift_notes, *new]))[-_MAX_KEPT:], []
    return "\n".join(note for note in session.drift_notes if notes.is_due(session, note, said))


def add_to_hint(link: DaemonLink, turn: Turn, reply: Json, call_id: str) -> None:
    if reply["files"] and (lines := _ask(link, turn, [file["path"] for file in reply["files"]])):
        with turn.lock:
            hints.add_note(turn.session, call_id, "\n".join(lines[:_MAX_KEPT]))


def _ask(link: DaemonLink, turn: Turn, paths: list[str]) -> list[str]:
    return [str(note) for note in field(link.ask(ROUTE, home=turn.home, paths=paths), "notes", list)]
