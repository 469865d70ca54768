"""Reading memory and its archive alike, and writing the archive."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from cortexd.core.files import MAX_FILE_BYTES, read_text
from cortexd.errors import BadInputError, MissingError, UnreadableError
from cortexd.hosts.hermes.memories import Contents, memory_path, modified_at, read_memory, write_with_backup
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory import archive
from cortexd.memory.archive import Archived


def read_entries(path: Path, file: MemoryFile, now: datetime) -> Contents:
    return read_archive(path, now)[0] if file is MemoryFile.ARCHIVE else read_memory(path, now)


def read_archive(path: Path, now: datetime) -> tuple[Contents, tuple[Archived, ...]]:
    try:
        decoded = read_text(path)
    except MissingError:
        return Contents((), now), ()
    except UnreadableError as error:
        return Contents(None, now, str(error)), ()
    entries = archive.parse(decoded.text)
    texts = tuple(dict.fromkeys(entry.text for entry in entries))
    return Contents(texts, modified_at(path, now), decoded.notice, bool(decoded.notice)), entries


def rewrite_archive(home: Path, edit: Callable[[str], str], backups: Path | None = None) -> Path | None:
    """Call it inside the archive's `hermes_lock`. Gives the backup, if one was made."""
    path, text = memory_path(home, MemoryFile.ARCHIVE), ""
    try:
        decoded = read_text(path)
        text, problem = decoded.text, decoded.notice
    except UnreadableError as error:
        problem = None if isinstance(error, MissingError) else str(error)
    if problem:
        raise BadInputError(f"{path} was not changed, because {problem}")
    if (edited := edit(text)) == text:
        return None
    if len(data := edited.encode(errors="replace")) > MAX_FILE_BYTES:
        raise BadInputError(f"{path} was not changed, because it is full; move some of it to another file")
    return write_with_backup(path, data, backups)
