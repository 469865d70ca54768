"""A JSONL file that is rotated by size and read from its end."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from cortexd.core.files import folder_lock, unreadable, write_atomically
from cortexd.errors import MissingError

MAX_BYTES = 10 * 2**20
ROTATED_FILES = 3
_BLOCK_BYTES = 2**16
_LONGEST_LINE = 2**20


def append(path: Path, line: bytes) -> None:
    """Raises `OSError` or `UnavailableError`."""
    newest, *older = _generations(path)
    with folder_lock(newest.parent):
        _append(newest, older, line)


def remove_lines(path: Path, matches: Callable[[bytes], bool]) -> None:
    """From the file and its rotated predecessors. Raises `OSError` or `UnavailableError`."""
    # Newest first, which is the way that a rotation meanwhile would move the lines.
    for generation in _generations(path):
        if any(map(matches, _lines(generation))):
            with folder_lock(generation.parent):
                if generation.is_file():
                    write_atomically(generation, b"".join(line for line in _lines(generation) if not matches(line)))


def newest_first(path: Path) -> Iterator[bytes]:
    """The lines of the file and of its rotated predecessors, whichever of them exist."""
    for generation in _generations(path):
        with suppress(MissingError):
            yield from lines_from_end(generation)


def lines_from_end(path: Path) -> Iterator[bytes]:
    """Reads no further back than is asked for. Raises `UnreadableError`."""
    try:
        with open(path, "rb", buffering=0, opener=_open_regular) as file:
            end, partial = os.fstat(file.fileno()).st_size, b""
            while end:
                start = max(end - _BLOCK_BYTES, 0)
                partial, *lines = (os.pread(file.fileno(), end - start, start) + partial[:_LONGEST_LINE]).split(b"\n")
                yield from filter(bytes.strip, reversed(lines))
                end = start
            if partial.strip():
                yield partial
    except OSError as error:
        raise unreadable(error, path) from error


def _lines(path: Path) -> Iterator[bytes]:
    if path.is_file():
        with open(path, "rb", opener=_open_regular) as file:
            yield from file


def _append(newest: Path, older: list[Path], line: bytes) -> None:
    if newest.is_file() and newest.stat().st_size + len(line) >= MAX_BYTES:
        for target, source in pairwise([*reversed(older), newest]):
            with suppress(FileNotFoundError):
                source.replace(target)
    with open(newest, "a+b", buffering=0, opener=_open_regular) as file:
        size = os.fstat(file.fileno()).st_size
        is_torn = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
        data = b"\n" + line + b"\n" if is_torn else line + b"\n"
        if file.write(data) != len(data):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _generations(path: Path) -> list[Path]:
    """For a symbolic link, its target is rotated."""
    target = os.path.realpath(path)
    return [Path(target), *(Path(f"{target}.{number}") for number in range(1, ROTATED_FILES + 1))]


def _open_regular(path: str, flags: int) -> int:
    # Without O_NONBLOCK, opening a FIFO waits for its other end.
    descriptor = os.open(path, flags | os.O_NONBLOCK | os.O_NOCTTY, 0o600)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "not a regular file")
    return descriptor
