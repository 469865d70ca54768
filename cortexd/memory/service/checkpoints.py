"""Saving and reading `memories/checkpoints/*.md`, and `memories/SESSION_RECOVERY.md`, which is a copy of the latest."""

import contextlib
import os
import re
from collections.abc import Container
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from cortexd.core.files import read_text, write_atomically
from cortexd.errors import BadInputError, UnavailableError, UnreadableError
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.home import memories_folder, require_home
from cortexd.hosts.hermes.memories import hermes_lock
from cortexd.memory import checkpoints
from cortexd.memory.checkpoints import Checkpoint
from cortexd.memory.service.files import modified_at
from cortexd.memory.service.messages import CheckpointRequest
from cortexd.text.digest import digest

MAX_KEPT = 50
"""Of sessions, and as many again of notes, so that a busy chat does not push out what a person wrote."""
_MAX_READ = 500
_MAX_BYTES = 2**20
_EXCHANGE_PART = re.compile(r"^## (?:Asked|Answered)\n\n(?:>.*\n?)+\n?", re.MULTILINE)


def recovery_path(home: Path) -> Path:
    return memories_folder(home) / "SESSION_RECOVERY.md"


def session_path(home: Path, session: str) -> Path:
    return _folder(home) / f"session-{digest(session)[:12]}.md"


def note_path(home: Path, at: datetime) -> Path:
    return _folder(home) / f"note-{at:%Y%m%dT%H%M%S.%fZ}.md"


def read_checkpoint(path: Path) -> Checkpoint | None:
    """Its `at` is always set. None when the file is missing or unreadable."""
    try:
        found = checkpoints.parse(read_text(path, _MAX_BYTES).text)
    except UnreadableError:
        return None
    return found if found.at else replace(found, at=modified_at(path, datetime.now(UTC)))


def read_checkpoints(home: Path) -> list[tuple[Path, Checkpoint]]:
    """Newest first, without the recovery file."""
    found = [(path, one) for path in _newest_first(home, "*.md")[:_MAX_READ] if (one := read_checkpoint(path))]
    return sorted(found, key=lambda pair: pair[1].at or datetime.now(UTC), reverse=True)


def write_checkpoint(home: Path, path: Path, checkpoint: Checkpoint) -> None:
    """Call it inside `hermes_lock` of the recovery file."""
    data = checkpoints.render(checkpoint).encode()
    recovery = recovery_path(home)
    must_be_kept = os.path.lexists(recovery) and not _is_a_copy(home, read_checkpoint(recovery))
    write_atomically(path, data)
    if must_be_kept:
        recovery.rename(_folder(home) / f"recovery-{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}.md")
    write_atomically(recovery, data)
    for old in _newest_first(home, f"{path.name.partition('-')[0]}-*.md")[MAX_KEPT:]:
        if old != path and (found := read_checkpoint(old)) and found.ours:
            old.unlink(missing_ok=True)


def erase_checkpoints(home: Path, sessions: Container[str]) -> None:
    """Remove those sessions' exchanges. Notes stay, and so does whatever was added to a file by other means."""

    def theirs() -> list[tuple[Path, Checkpoint]]:
        found = ((path, read_checkpoint(path)) for path in (recovery_path(home), *_newest_first(home, "*.md")))
        return [(path, one) for path, one in found if one and one.ours and one.session in sessions]

    if not theirs():
        return
    with hermes_lock(recovery_path(home)):
        for path, checkpoint in theirs():
            rest = _EXCHANGE_PART.sub("", checkpoint.body).strip()
            if not rest:
                path.unlink(missing_ok=True)
            elif rest != checkpoint.body:
                write_atomically(path, checkpoints.render(replace(checkpoint, body=rest)).encode())


def _is_a_copy(home: Path, recovery: Checkpoint | None) -> bool:
    """Not if a person or the agent wrote it, or has added to it since."""
    if not (recovery and recovery.ours and recovery.at):
        return False
    originals = (session_path(home, recovery.session or ""), note_path(home, recovery.at))
    return recovery in map(read_checkpoint, originals)


def _folder(home: Path) -> Path:
    return memories_folder(home) / "checkpoints"


def _newest_first(home: Path, pattern: str) -> list[Path]:
    now = datetime.now(UTC)
    with contextlib.suppress(OSError):
        return sorted(_folder(home).glob(pattern), key=lambda path: (modified_at(path, now), path), reverse=True)
    return []


def save_checkpoint(request: CheckpointRequest, home: Path, project: str | None) -> Path:
    require_home(home)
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
