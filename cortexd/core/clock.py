"""Noticing that the time of day has been set, which changes every age that is counted from it."""

import time

_BACK_SECONDS = 60
_FORWARD_SECONDS = 86_400  # A virtual machine that wakes up jumps forward, and is then right.
_REMEMBERED_SECONDS = 600
# Each of these counts the time that the machine sleeps.
_STEADY = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


class Clock:
    def __init__(self) -> None:
        self._offset = _offset()
        self._jumped_at: float | None = None

    def jump(self) -> float | None:
        """In seconds, until the clock is put back, or has kept its new time for ten minutes."""
        offset, now = _offset(), time.monotonic()
        jump = offset - self._offset
        if -_BACK_SECONDS < jump < _FORWARD_SECONDS or now - (self._jumped_at or now) > _REMEMBERED_SECONDS:
            self._offset, self._jumped_at = offset, None
            return None
        self._jumped_at = self._jumped_at or now
        return jump


def _offset() -> float:
    return time.time() - time.clock_gettime(_STEADY)
