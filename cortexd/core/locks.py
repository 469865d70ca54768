"""A lock for each key, so that slow work on one session or project does not block the others.

A read from a dead mount may never return, so nobody waits for a holder longer than `TAKEOVER_SECONDS`. The next caller
then takes the key over, in case the file works again. Each takeover that also hangs doubles the time until the next,
and callers in between are refused at once. A key that hangs all day therefore costs about a dozen threads.
"""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from cortexd.errors import UnavailableError

TAKEOVER_SECONDS = 10


@dataclass
class _Lock:
    takeovers: int = 0
    since: float = field(default_factory=time.monotonic)
    held: threading.Lock = field(default_factory=threading.Lock)

    def age(self) -> float:
        return time.monotonic() - self.since


class _Holding:
    """A `with` block on one key. A request enters several, and `contextmanager` would take twice as long."""

    __slots__ = ("_current", "_key", "_lock")

    def __init__(self, current: Callable[[Hashable], _Lock], key: Hashable) -> None:
        self._current, self._key = current, key

    def __enter__(self) -> None:
        lock = self._current(self._key)
        while not (
            lock.held.acquire(blocking=False) or lock.held.acquire(timeout=max(TAKEOVER_SECONDS - lock.age(), 0))
        ):
            lock = self._current(self._key)
        self._lock, lock.since = lock, time.monotonic()

    def __exit__(self, *_: object) -> None:
        lock = self._lock
        lock.since, lock.takeovers = time.monotonic(), 0
        lock.held.release()


class Locks:
    """A key's lock exists only while it is held or awaited, so the table needs no size limit."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._locks: WeakValueDictionary[Hashable, _Lock] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> "_Holding":
        return _Holding(self._current, key)

    def held_for(self, key: Hashable) -> float:
        """Seconds for which the key has been held, counted from the first holder if it was taken over."""
        lock = self._locks.get(key)
        return lock.age() + lock.takeovers * TAKEOVER_SECONDS if lock else 0

    def _current(self, key: Hashable) -> _Lock:
        with self._guard:
            lock = self._locks.get(key)
            if lock is None:
                lock = self._locks[key] = _Lock()
            elif lock.age() >= TAKEOVER_SECONDS * 2**lock.takeovers:
                lock = self._locks[key] = _Lock(lock.takeovers + 1)
            elif lock.age() >= TAKEOVER_SECONDS:
                raise UnavailableError(
                    f"the same work has been under way for {lock.age():.0f} s; a file system may be hanging"
                )
            return lock
