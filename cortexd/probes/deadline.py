"""Running probes, bounded in number and time.

A stat on a dead network mount never returns, and cannot be interrupted. So probes run on daemon threads, which hold up
neither the answer nor the process's exit, and one that is overdue is not started again until it ends. Most probes take
less time than starting a thread does, so a second thread is added only when the first is slow.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from cortexd.errors import UnreadableError
from cortexd.probes.observations import Observation, Unknown

MAX_PROBES = 4_096
"""For one call."""
_PATIENCE = 0.02
_THREADS = threading.BoundedSemaphore(32)
_LATE = Unknown("the check did not finish in time")
_TOO_MANY = Unknown("there are too many claims to check")


class Probe(NamedTuple):
    look: Callable[..., Observation]
    arguments: tuple[Hashable, ...] = ()


_lock = threading.Lock()
_overdue: set[Probe] = set()


def gather(probes: Sequence[Probe], seconds: float) -> list[Observation]:
    """One observation for each probe, in order. Equal probes run once."""
    distinct = list(dict.fromkeys(probes))
    batch = _Batch([probe for probe in distinct[:MAX_PROBES] if probe not in _overdue])
    seen = batch.run(time.monotonic() + seconds) | dict.fromkeys(distinct[MAX_PROBES:], _TOO_MANY)
    return [seen.get(probe, _LATE) for probe in probes]


class _Batch:
    def __init__(self, probes: Sequence[Probe]) -> None:
        self._waiting = deque(probes)
        self._running: set[Probe] = set()
        self._seen: dict[Probe, Observation] = {}
        self._finished = threading.Event()

    def run(self, deadline: float) -> dict[Probe, Observation]:
        while (self._waiting or self._running) and time.monotonic() < deadline:
            if self._waiting and _THREADS.acquire(blocking=False):
                threading.Thread(target=self._work, name="probe", daemon=True).start()
            self._finished.wait(_PATIENCE)
        with _lock:
            self._waiting.clear()
            _overdue.update(self._running)
            return dict(self._seen)

    def _work(self) -> None:
        try:
            while probe := self._take():
                self._look(probe)
        finally:
            _THREADS.release()

    def _take(self) -> Probe | None:
        with _lock:
            if not self._waiting:
                return None
            self._running.add(self._waiting[0])
            return self._waiting.popleft()

    def _look(self, probe: Probe) -> None:
        seen: Observation = Unknown("the check failed")
        try:
            seen = probe.look(*probe.arguments)
        except (OSError, ValueError, UnreadableError) as error:
            seen = Unknown(f"the check failed: {getattr(error, 'strerror', None) or error}")
        finally:
            with _lock:
                self._seen[probe] = seen
                self._running.discard(probe)
                _overdue.discard(probe)
                if not (self._waiting or self._running):
                    self._finished.set()
