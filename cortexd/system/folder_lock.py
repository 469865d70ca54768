"""Keeping two processes from editing a folder's file at once, with no lock file to leave behind."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cortexd.errors import BadInputError


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Creates the folder if need be. Raises `OSError`."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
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
