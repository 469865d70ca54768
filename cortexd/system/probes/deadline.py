"""Running probes side by side, bounded in number and time.

A stat on a dead network mount never returns, and cannot be interrupted. So each probe has a daemon thread, which
holds up neither the answer nor the process's exit, and one that is overdue is not started again until it ends.
"""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from cortexd.errors import UnreadableError
from cortexd.memory.observations import Observation, Unknown

MAX_PROBES = 256
"""For one call."""
_SLOTS = threading.BoundedSemaphore(32)
_LATE = Unknown("the check did not finish in time")


@dataclass(frozen=True, slots=True)
class Probe:
    look: Callable[..., Observation]
    arguments: tuple[Hashable, ...] = ()


_overdue: dict[Probe, threading.Thread] = {}
_overdue_lock = threading.Lock()


def gather(probes: Sequence[Probe], seconds: float) -> list[Observation]:
    """One observation for each probe, in order. Equal probes run once."""
    deadline = time.monotonic() + seconds
    distinct = list(dict.fromkeys(probes))
    seen: dict[Probe, Observation] = dict.fromkeys(distinct[MAX_PROBES:], Unknown("there are too many claims to check"))
    stuck, threads = _still_running({}), {}
    for probe in distinct[:MAX_PROBES]:
        if probe not in stuck and _SLOTS.acquire(timeout=max(deadline - time.monotonic(), 0)):
            threads[probe] = threading.Thread(target=_look, args=(probe, seen), name="probe", daemon=True)
            threads[probe].start()
    for thread in threads.values():
        thread.join(max(deadline - time.monotonic(), 0))
    _still_running(threads)
    return [seen.get(probe, _LATE) for probe in probes]


def _look(probe: Probe, seen: dict[Probe, Observation]) -> None:
    try:
        seen[probe] = probe.look(*probe.arguments)
    except (OSError, ValueError, UnreadableError) as error:
        seen[probe] = Unknown(f"the check failed: {getattr(error, 'strerror', None) or error}")
    finally:
        _SLOTS.release()


def _still_running(late: dict[Probe, threading.Thread]) -> set[Probe]:
    with _overdue_lock:
        running = {probe: thread for probe, thread in (*_overdue.items(), *late.items()) if thread.is_alive()}
        _overdue.clear()
        _overdue.update(running)
    return set(running)
