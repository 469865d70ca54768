"""The lock on a file in a Hermes home's `memories` folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cortexd.core.files import take_lock

_LOCK_SECONDS = 10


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
