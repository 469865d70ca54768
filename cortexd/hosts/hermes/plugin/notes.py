"""Making sure that a note is in the conversation exactly once.

Hermes stores a note with the user's message, so /retry, /undo and compression take it away again. The history itself
says whether the model still has it.
"""

import json

from .client import Json
from .report import Feature
from .sessions import Session, fingerprint
from .turn import Turn

# A note that never shows up in the history must not be sent on every turn.
_MAX_TRIES = 2
# Hermes moves a longer note to a file.
_MAX_EDIT_CHARS = 7_000
_EARLIER_EDITS = (
    "[cortexd: context files were edited earlier in this session; read them again before you rely on them.]"
)


def is_due(session: Session, note: str, said: str) -> bool:
    key = fingerprint(note)
    if note in said:
        session.tries.pop(key, None)
        return False
    session.tries[key] = session.tries.get(key, 0) + 1
    return session.tries[key] <= _MAX_TRIES


def confirm(turn: Turn, request: Json) -> None:
    """Whether the turn's note is in its first request."""
    if not turn.note:
        return
    if json.dumps(turn.note.partition("\n")[0])[1:-1] in json.dumps(request, default=str):
        turn.outcomes.worked(Feature.NOTES)
    else:
        turn.outcomes.failed(Feature.NOTES, "Hermes left the note out of its request")


def edits(session: Session, new: str, said: str) -> list[str]:
    """The new note on edited files, after any lost one and all since, for each builds on the last."""
    due = [is_due(session, note, said) for note in session.edits]
    repeated = session.edits[due.index(True) :] if any(due) else []
    if new:
        session.edits.append(new)
    session.edits = _latest(session.edits)
    return _latest([*repeated, *filter(None, [new])])


def _latest(notes: list[str]) -> list[str]:
    kept = list(notes)
    while len(kept) > 1 and sum(map(len, kept)) > _MAX_EDIT_CHARS:
        del kept[0]
    return kept if kept == notes else [_EARLIER_EDITS, *kept]
