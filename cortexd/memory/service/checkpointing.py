"""Saving a note, or a session's latest exchange, as a checkpoint."""

import os
from datetime import UTC, datetime
from pathlib import Path

from cortexd.errors import BadInputError, UnavailableError
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.memories import hermes_lock
from cortexd.memory import checkpoints
from cortexd.memory.checkpoints import Checkpoint
from cortexd.memory.service.checkpoint_files import (
    note_path,
    read_checkpoint,
    recovery_path,
    session_path,
    write_checkpoint,
)
from cortexd.memory.service.messages import CheckpointRequest


def save_checkpoint(request: CheckpointRequest, home: Path, project: str | None) -> Path:
    if not os.path.isdir(home):  # noqa: PTH112 - the method can raise.
        raise BadInputError(f"there is no Hermes home at {home}; run Hermes once, or name another home")
    chat = History(home).chat_of(request.session_id).key if request.session_id else None
    recovery = recovery_path(home)
    try:
        with hermes_lock(recovery):
            now = datetime.now(UTC)
            path, body = _path_and_body(request, home, now)
            write_checkpoint(home, path, Checkpoint(body, now, chat, request.session_id, project, request.interrupted))
    except OSError as error:
        raise UnavailableError(f"{recovery.parent} cannot be written: {error.strerror}") from error
    return path


def _path_and_body(request: CheckpointRequest, home: Path, now: datetime) -> tuple[Path, str]:
    if request.note and request.note.strip():
        return note_path(home, now), checkpoints.note(request.note)
    if request.session_id:
        path = session_path(home, request.session_id)
        earlier = read_checkpoint(path)
        if request.user_message is not None:
            body = earlier.body if earlier else ""
            return path, checkpoints.with_exchange(body, request.user_message, request.assistant_response)
        if earlier:
            return path, earlier.body
    raise BadInputError("there is nothing to record; give a note, or a session_id with a user_message")
