"""The `memories` folder of a Hermes home: reading the memory files, and writing as Hermes does."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cortexd.core.files import read_bytes, read_text, take_lock, write_atomically
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.hermes import memory_format
from cortexd.hosts.hermes.home import memories_folder
from cortexd.hosts.hermes.memory_format import MemoryFile

MAX_BACKUPS = 20
_MAX_BYTES = 2**20
_LOCK_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Contents:
    entries: tuple[str, ...] | None
    """None when the file is there but cannot be read."""
    modified: datetime
    notice: str | None = None
    is_guessed: bool = False
    """The encoding was, so writing the text back could damage entries that nobody meant to change."""


def memory_path(home: Path, file: MemoryFile) -> Path:
    return memories_folder(home) / file


def read_memory(path: Path, now: datetime) -> Contents:
    try:
        decoded = read_text(path, _MAX_BYTES)
    except MissingError:
        return Contents((), now)
    except UnreadableError as error:
        return Contents(None, now, str(error))
    notice = decoded.notice or memory_format.delimiter_notice(decoded.text)
    return Contents(tuple(memory_format.parse(decoded.text)), modified_at(path, now), notice, bool(decoded.notice))


def modified_at(path: Path, now: datetime) -> datetime:
    try:
        return datetime.fromtimestamp(min(max(path.stat().st_mtime, 0), now.timestamp()), UTC)
    except OSError:
        return now


def backups_of(file: str, backups: Path) -> list[Path]:
    """Oldest first."""
    return sorted(backups.glob(f"{file}.*"))


def write_memory(path: Path, texts: Sequence[str], backups: Path | None) -> Path | None:
    return write_with_backup(path, memory_format.render(texts).encode(), backups)


def write_with_backup(path: Path, data: bytes, backups: Path | None) -> Path | None:
    """Call it inside `hermes_lock`. Gives the copy of what the file held, if there was a file and a place for one."""
    backup = None
    if backups and path.exists():
        backup = backups / f"{path.name}.{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"
        write_atomically(backup, read_bytes(path))
        for old in sorted(set(backups_of(path.name, backups)) - {backup})[: 1 - MAX_BACKUPS]:
            old.unlink(missing_ok=True)
    write_atomically(path, data)
    return backup


@contextmanager
def hermes_lock(path: Path) -> Iterator[None]:
    """The lock that Hermes's memory tool holds from reading `path` to replacing it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(f"{path}.lock", os.O_RDWR | os.O_CREAT | os.O_NONBLOCK, 0o666)
    try:
        take_lock(descriptor, Path(f"{path}.lock"), _LOCK_SECONDS)
        yield
    finally:
        os.close(descriptor)
