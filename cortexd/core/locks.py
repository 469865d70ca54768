"""A lock for each key, so that slow work on one session or project holds up no other.

A read from a dead mount may never return, so no one waits for a holder longer than `PATIENCE_SECONDS`. The next comer
then takes the key over, in case the file works again. Each takeover that hangs too doubles the time until the next,
and those who come in between are refused at once. A key that hangs all day so costs about a dozen threads.
"""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from cortexd.errors import UnavailableError

PATIENCE_SECONDS = 10


@dataclass
class _Lock:
    takeovers: int = 0
    since: float = field(default_factory=time.monotonic)
    held: threading.Lock = field(default_factory=threading.Lock)

    def age(self) -> float:
        return time.monotonic() - self.since


class Locks:
    """A key's lock lives only while someone holds or awaits it, so there is no table to bound."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._locks: WeakValueDictionary[Hashable, _Lock] = WeakValueDictionary()

    @contextmanager
    def __getitem__(self, key: Hashable) -> Iterator[None]:
        lock = self._current(key)
        while not lock.held.acquire(timeout=max(PATIENCE_SECONDS - lock.age(), 0)):
            lock = self._current(key)
        lock.since = time.monotonic()
        try:
            yield
        finally:
            lock.since, lock.takeovers = time.monotonic(), 0
            lock.held.release()

    def held_for(self, key: Hashable) -> float:
        """In seconds. A key that was taken over counts from its first holder."""
        lock = self._locks.get(key)
        return lock.age() + lock.takeovers * PATIENCE_SECONDS if lock else 0

    def _current(self, key: Hashable) -> _Lock:
        with self._guard:
            lock = self._locks.get(key)
            if lock is None:
                lock = self._locks[key] = _Lock()
            elif lock.age() >= PATIENCE_SECONDS * 2**lock.takeovers:
                lock = self._locks[key] = _Lock(lock.takeovers + 1)
            elif lock.age() >= PATIENCE_SECONDS:
                raise UnavailableError(
                    f"the same work has been under way for {lock.age():.0f} s; a file system may be hanging"
                )
            return lock
