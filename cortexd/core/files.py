"""Bounded reads of whatever is at a path, atomic writes, and locks between processes."""

import errno
import fcntl
import os
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cortexd.errors import BadInputError, MissingError, TooLargeError, UnavailableError, UnreadableError
from cortexd.text.decoding import Decoded, NotTextError, decode

MAX_FILE_BYTES = 8 * 2**20

_RESOURCE_ERRORS = (errno.EMFILE, errno.ENFILE, errno.ENOMEM)
_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP)  # FAT, and many network shares.
_REASONS = {
    errno.EACCES: "permission to read it is denied",
    errno.EPERM: "permission to read it is denied",
    errno.ELOOP: "it is a symbolic link that loops",
    errno.ENXIO: "it is a socket, not a regular file",
}
_LOCK_SECONDS = 30


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        # Without O_NONBLOCK, opening a FIFO waits for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            return _read_regular(descriptor, limit)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise unreadable(error, path) from error


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> Decoded:
    """Raises `UnreadableError` with the reason, which is `MissingError` when nothing is there."""
    try:
        return decode(read_bytes(path, limit))
    except NotTextError as error:
        raise UnreadableError(str(error)) from error


def unreadable(error: OSError, path: Path) -> UnreadableError | UnavailableError:
    if error.errno in _RESOURCE_ERRORS:  # These say nothing about the file, so the result must not be cached.
        return UnavailableError(f"{path} cannot be read just now: {error.strerror}; try again shortly")
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        if os.path.islink(path):  # noqa: PTH114 - the method can raise.
            return UnreadableError("it is a symbolic link to nothing")
        return MissingError("it does not exist")
    return UnreadableError(_REASONS.get(error.errno or 0, f"it cannot be read: {error.strerror}"))


def write_atomically(path: Path, data: bytes, *, new_mode: int = 0o600) -> None:
    """Replace the file that `path` leads to, keeping its mode. A link to it stays a link."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = _write_temporary(target, data, stat.S_IMODE(target.stat().st_mode) if target.exists() else new_mode)
    try:
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def create_exclusively(path: Path, data: bytes) -> None:
    """Create the file whole, or raise `FileExistsError`."""
    temporary = _write_temporary(path, data, 0o600)
    try:
        path.hardlink_to(temporary)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        path.touch(exist_ok=False)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _read_regular(descriptor: int, limit: int) -> bytes:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
        raise UnreadableError(f"it is {kind}, not a regular file")
    data = bytearray()
    while status.st_size <= limit and len(data) <= limit and (chunk := os.read(descriptor, max(status.st_size, 4096))):
        data += chunk
    if max(status.st_size, len(data)) > limit:
        raise TooLargeError(f"it is larger than {limit / 2**20:g} MiB; split it")
    return bytes(data)


def _write_temporary(path: Path, data: bytes, mode: int) -> Path:
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:50]}.", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            os.fchmod(descriptor, mode)
            file.write(data)
            file.flush()
            os.fsync(descriptor)
    except BaseException:
        Path(name).unlink()
        raise
    return Path(name)


def take_lock(descriptor: int, path: Path, seconds: float) -> None:
    """An exclusive `flock`, which lasts until the descriptor is closed."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise UnavailableError(f"another program has held {path} for {seconds} s; try again") from None
            time.sleep(0.002)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Creates the folder if need be. Raises `OSError`."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        take_lock(descriptor, folder, _LOCK_SECONDS)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """`folder_lock`, with any `OSError` turned into a message for the user."""
    try:
        with folder_lock(folder):
            yield
    except OSError as error:
        raise BadInputError(f"{folder} cannot be written to: {error.strerror}") from error
