"""Reading and writing the files of a memory folder, the archive included."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cortexd.core.files import MAX_FILE_BYTES, read_bytes, read_text, write_atomically
from cortexd.errors import BadInputError, MissingError, UnreadableError
from cortexd.hosts.formats import ARCHIVE
from cortexd.hosts.protocol import MemoryFolder
from cortexd.memory import archive

MAX_BACKUPS = 20
MAX_BYTES = 2**20


@dataclass(frozen=True, slots=True)
class Contents:
    text: str
    entries: tuple[str, ...] | None
    """None when the file is there but cannot be read."""
    modified: datetime
    notice: str | None = None
    """With one, the file is not written: its encoding was guessed, or it cannot be read."""


def read_entries(folder: MemoryFolder, file: str, now: datetime, backup: Path | None = None) -> Contents:
    path = backup or folder.path / file
    try:
        decoded = read_text(path, MAX_FILE_BYTES if file == ARCHIVE else MAX_BYTES)
    except MissingError:
        return Contents("", (), now)
    except UnreadableError as error:
        return Contents("", None, now, str(error))
    return Contents(decoded.text, entries_in(folder, file, decoded.text), modified_at(path, now), decoded.notice)


def entries_in(folder: MemoryFolder, file: str, text: str) -> tuple[str, ...]:
    found = (entry.text for entry in archive.parse(text)) if file == ARCHIVE else folder.format.entries(file, text)
    return tuple(dict.fromkeys(found))


def without_entries(folder: MemoryFolder, file: str, text: str, unwanted: Sequence[str]) -> str:
    for entry in set(unwanted).intersection(entries_in(folder, file, text)):
        is_archive = file == ARCHIVE
        text = (
            archive.with_text_replaced(text, entry, None)
            if is_archive
            else folder.format.edited(file, text, [(entry, None)]) or ""
        )
    return text


def read_to_change(folder: MemoryFolder, file: str, now: datetime) -> Contents:
    """Call it with the file's lock."""
    contents = read_entries(folder, file, now)
    if contents.notice:
        raise BadInputError(f"{folder.path / file} was not changed, because {contents.notice}")
    return contents


def modified_at(path: Path, now: datetime) -> datetime:
    try:
        return datetime.fromtimestamp(min(max(path.stat().st_mtime, 0), now.timestamp()), UTC)
    except OSError:
        return now


def backups_of(file: str, backups: Path) -> list[Path]:
    """Oldest first."""
    return sorted(path for path in backups.glob("*") if backed_up_file(path) == file)


def backed_up_file(backup: Path) -> str:
    return backup.name.rsplit(".", 2)[0]


def write_with_backup(path: Path, text: str | None, backups: Path | None) -> Path | None:
    """None deletes the file. Gives the copy of what it held, if there was a file and a place for one."""
    before = read_bytes(path) if path.exists() else b""
    data, backup = _saved_like(before, text or ""), None
    if len(data) > MAX_FILE_BYTES:
        raise BadInputError(f"{path} was not changed, because it is full; move some of it to another file")
    if backups and path.exists():
        backup = backups / f"{path.name}.{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"
        write_atomically(backup, before)
        for old in sorted(set(backups_of(path.name, backups)) - {backup})[: 1 - MAX_BACKUPS]:
            old.unlink(missing_ok=True)
    if text is None:
        path.unlink(missing_ok=True)
    else:
        write_atomically(path, data)
    return backup


def _saved_like(before: bytes, text: str) -> bytes:
    """With the line ends and the byte order mark that the file had."""
    text = text.replace("\n", "\r\n") if b"\r\n" in before else text
    return text.encode("utf-8-sig" if text and before.startswith(codecs.BOM_UTF8) else "utf-8", errors="replace")
