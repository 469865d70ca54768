"""Running background work key by key, so that a key that hangs does not block the others."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from cortexd.errors import UnavailableError

_Key = TypeVar("_Key", bound=Hashable)

SLOW_SECONDS = 2


@dataclass
class _TaskBatch(Generic[_Key]):
    waiting: deque[_Key]
    work: Callable[[_Key], None]
    last_start: float = field(default_factory=time.monotonic)


class BackgroundTasks(Generic[_Key]):
    """Processes keys on one thread, and continues on a new thread when a key takes longer than `SLOW_SECONDS`.

    A key runs on at most one thread. If it is requested again while it runs, `catch_up` is called when it finishes.
    """

    def __init__(self, catch_up: Callable[[_Key], None]) -> None:
        self._catch_up = catch_up
        self._lock = threading.Lock()
        self._running: set[_Key] = set()
        self._missed: set[_Key] = set()
        self._error: Exception | None = None

    def run(self, keys: Iterable[_Key], work: Callable[[_Key], None]) -> None:
        """Return once each key has finished or been left running. Then raise the last error since the previous call."""
        batch = _TaskBatch(deque(keys), work)
        while batch.waiting:
            batch.last_start = time.monotonic()
            thread = threading.Thread(target=self._process, args=(batch,), name="background", daemon=True)
            thread.start()
            while thread.is_alive() and (left := batch.last_start + SLOW_SECONDS - time.monotonic()) > 0:
                thread.join(left)
        error, self._error = self._error, None
        if error:
            raise error

    def _process(self, batch: _TaskBatch[_Key]) -> None:
        while True:
            with self._lock:
                if not batch.waiting:
                    return
                key, batch.last_start = batch.waiting.popleft(), time.monotonic()
                if key in self._running:
                    self._missed.add(key)
                    continue
                self._running.add(key)
            self._attempt(batch.work, key)
            while self._was_missed(key):
                self._attempt(self._catch_up, key)

    def _attempt(self, work: Callable[[_Key], None], key: _Key) -> None:
        try:
            work(key)
        except UnavailableError:
            pass  # Health reports the cause, and the next sweep tries again.
        except Exception as error:  # noqa: BLE001 - one key's failure must not stop the others.
            self._error = error

    def _was_missed(self, key: _Key) -> bool:
        with self._lock:
            missed = key in self._missed
            (self._missed if missed else self._running).remove(key)
            return missed
