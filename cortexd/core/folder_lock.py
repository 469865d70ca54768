"""Keeping two processes from editing a folder's file at once, with no lock file to leave behind."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cortexd.errors import BadInputError, UnavailableError

_LOCK_SECONDS = 30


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
    """The same, with a failure to write put into words."""
    try:
        with folder_lock(folder):
            yield
    except OSError as error:
        raise BadInputError(f"{folder} cannot be written to: {error.strerror}") from error
