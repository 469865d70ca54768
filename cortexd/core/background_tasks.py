"""Background work that one hanging file cannot hold up."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from cortexd.errors import UnavailableError

_Key = TypeVar("_Key", bound=Hashable)

PATIENCE_SECONDS = 2


@dataclass
class _Round(Generic[_Key]):
    waiting: deque[_Key]
    work: Callable[[_Key], None]
    last_start: float = field(default_factory=time.monotonic)


class BackgroundTasks(Generic[_Key]):
    """Works through keys on a thread, and goes on with a new thread when one key takes too long.

    A key has at most one thread. If it is asked for while that is still at work, `catch_up` follows when it ends.
    """

    def __init__(self, catch_up: Callable[[_Key], None]) -> None:
        self._catch_up = catch_up
        self._lock = threading.Lock()
        self._running: set[_Key] = set()
        self._missed: set[_Key] = set()
        self._error: Exception | None = None

    def run(self, keys: Iterable[_Key], work: Callable[[_Key], None]) -> None:
        """Returns when each key is done or left behind, and then raises what any key has raised since last time."""
        this = _Round(deque(keys), work)
        while this.waiting:
            this.last_start = time.monotonic()
            thread = threading.Thread(target=self._work_through, args=(this,), name="background", daemon=True)
            thread.start()
            while thread.is_alive() and (left := this.last_start + PATIENCE_SECONDS - time.monotonic()) > 0:
                thread.join(left)
        error, self._error = self._error, None
        if error:
            raise error

    def _work_through(self, this: _Round[_Key]) -> None:
        while True:
            with self._lock:
                if not this.waiting:
                    return
                key, this.last_start = this.waiting.popleft(), time.monotonic()
                if key in self._running:
                    self._missed.add(key)
                    continue
                self._running.add(key)
            self._attempt(this.work, key)
            while self._was_missed(key):
                self._attempt(self._catch_up, key)

    def _attempt(self, work: Callable[[_Key], None], key: _Key) -> None:
        try:
            work(key)
        except UnavailableError:
            pass  # Health has the cause, and the next sweep tries again.
        except Exception as error:  # noqa: BLE001 - one key's fault must not cost the others their turn.
            self._error = error

    def _was_missed(self, key: _Key) -> bool:
        with self._lock:
            missed = key in self._missed
            (self._missed if missed else self._running).remove(key)
            return missed
