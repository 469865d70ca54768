"""The few changes that cortexd makes to a wiki. None replaces a file, but for index.md, which is backed up."""

import codecs
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

from cortexd.core.files import create_exclusively, read_bytes, read_text, write_atomically
from cortexd.errors import BadInputError, MissingError, UnreadableError
from cortexd.text.decoding import Decoded
from cortexd.wiki import layout


def is_unused(root: Path) -> bool:
    """Empty, or missing from a folder that exists. When that is missing too, a drive may just not be mounted."""
    try:
        return all(path.name.startswith(".") for path in root.iterdir())
    except OSError as error:
        return isinstance(error, FileNotFoundError) and root.parent.is_dir()


def lay_out(root: Path, domain: str | None, today: date) -> list[str]:
    """Creates what is missing, and returns its names."""
    created = [f"{name}/" for name in layout.FOLDERS if not (root / name).is_dir()]
    for name in created:
        (root / name).mkdir(parents=True, exist_ok=True)
    files = {
        layout.SCHEMA: layout.new_schema(domain),
        layout.INDEX: layout.new_index(today),
        layout.LOG: layout.NEW_LOG + layout.log_entry(today, "create", "Wiki initialized"),
    }
    for name, text in files.items():
        with suppress(FileExistsError):
            create_exclusively(root / name, text.encode())
            created.append(name)
    return created


def create_numbered(root: Path, stem: str, suffix: str, data: bytes) -> str:
    """As `stem` + `suffix`, or with the first number that is free. Returns the path."""
    folder = (root / stem).parent
    if not Path(os.path.realpath(folder)).is_relative_to(root):
        raise BadInputError(f"{folder} is a link that leads out of the wiki; make it a folder")
    folder.mkdir(parents=True, exist_ok=True)
    names = _numbered(stem, suffix)
    while True:
        with suppress(FileExistsError):
            create_exclusively(root / (name := next(names)), data)
            return name


def append_to_log(root: Path, entry: str, today: date) -> None:
    """A full log is first set aside under the year's name."""
    log = root / layout.LOG
    with suppress(UnreadableError):
        if layout.log_is_full(read_text(log).text):
            log.rename(
                next(root / name for name in _numbered(f"log-{today.year}", ".md") if not os.path.lexists(root / name))
            )
    with suppress(FileExistsError):
        create_exclusively(log, layout.NEW_LOG.encode())
    with os.fdopen(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_NONBLOCK), "ab") as file:
        file.write(entry.encode())


def read_file(root: Path, path: str) -> str:
    return _decoded(root, path).text


def read_index(root: Path) -> str:
    """Written back, a wrong guess at its encoding would spoil it."""
    try:
        index = _decoded(root, layout.INDEX)
        if index.notice:
            raise UnreadableError("it is not UTF-8; save it as that")
    except MissingError:
        return ""
    except UnreadableError as error:
        raise BadInputError(f"{root / layout.INDEX} was left as it is, because {error}") from error
    return index.text


def replace_index(root: Path, text: str) -> Path | None:
    """With the line ends and the byte order mark of the previous one. Returns where that was kept."""
    index, backup, old = root / layout.INDEX, root / f".{layout.INDEX}.bak", b""
    if existed := index.exists():
        backup.unlink(missing_ok=True)
        create_exclusively(backup, old := read_bytes(index))
    text = text.replace("\n", "\r\n") if b"\r\n" in old else text
    write_atomically(index, text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8"))
    return backup if existed else None


def _decoded(root: Path, path: str) -> Decoded:
    if not Path(os.path.realpath(root / path)).is_relative_to(root):
        raise UnreadableError("it is a link that leads out of the wiki")
    return read_text(root / path)


def _numbered(stem: str, suffix: str) -> Iterator[str]:
    return (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
