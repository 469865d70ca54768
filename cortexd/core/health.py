"""The current health warnings. Each kind is declared once, with its fix, for health, status, doctor and the journal."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from enum import Enum

from msgspec import Struct

from cortexd.core.journal import Journal
from cortexd.core.settings import Level
from cortexd.text.secrets import mask

STUCK_SECONDS = 50  # Learning a skill may take 45.
_MAX_WARNINGS = 100
_JUMP_BACK_SECONDS = 60
_JUMP_FORWARD_SECONDS = 86_400  # A virtual machine that resumes jumps forward to the correct time.
_JUMP_WARNING_SECONDS = 600
# CLOCK_BOOTTIME on Linux, and CLOCK_MONOTONIC on macOS, include the time that the machine sleeps.
_STEADY_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


class Concern(Enum):
    """A kind of health warning. Its value tells the user what to do."""

    CONFIG_INVALID = "The previous config is still in use."
    ROUTER_CONFIG_INVALID = "The rest of that file is in use; correct the line and save it."
    CLASSIFIER_FAILING = "Routing goes on without it; check semantic_classifier_url and its key."
    AUDIT_UNWRITABLE = "Routing goes on; make the folder writable, or change decision_log_path."
    PROJECT_MISSING = "Create it, or remove it from projects in the config."
    SKILLS_UNSEARCHED = "Skills past that point are not checked; look for a large folder or a link among them."
    MEMORY_FULL = "Hermes refuses a write that does not fit. `cortexd memory tidy` shows what can go."
    MEMORY_LOST = "`cortexd memory restore` brings them back. If that was meant, add --dismiss."
    STORE_REPLACED = "What could be read was kept, but some memory ages and trust may be lost. A restart clears this."
    STORE_FAILING = "Answers go on, but nothing new is kept past a restart. Check the free space and permissions there."
    DELETION_UNFINISHED = "It is tried again each minute. Check the free space and permissions there."
    WATCHER_FAILING = "Answers stay correct, but events come late. On Linux, raise fs.inotify.max_user_watches."
    WORK_STUCK = "Other work goes on. A file system may be hanging; look for a network mount that does not answer."
    CLOCK_JUMPED = "Ages and expiry follow the clock, so check that it is right. This clears in ten minutes."

    @property
    def code(self) -> str:
        return self.name.lower()


class HealthWarning(Struct, frozen=True):
    code: str
    message: str


class Health:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self._causes: dict[tuple[Concern, str], str] = {}
        self._clock = _ClockMonitor()
        self._running: dict[object, tuple[str, float]] = {}

    def report(self, concern: Concern, cause: str | None, subject: str = "") -> None:
        """Raise a warning, or clear it if `cause` is None. `subject` distinguishes several warnings of one kind."""
        with self._lock:
            previous = self._causes.pop((concern, subject), None)
            if cause is not None:
                self._causes[concern, subject] = cause
            if len(self._causes) > _MAX_WARNINGS:
                del self._causes[next(iter(self._causes))]
        if cause is not None and cause != previous:
            self._journal.record("fault", _warning(concern, cause).message, Level.WARNING, code=concern.code)
        elif cause is None and previous is not None:
            self._journal.record("recovered", f"no longer so: {previous}", code=concern.code)

    def clear_all_but(self, concern: Concern, subjects: set[str]) -> None:
        with self._lock:
            gone = [subject for one, subject in self._causes if one is concern and subject not in subjects]
        for subject in gone:
            self.report(concern, None, subject)

    @contextmanager
    def timing(self, work: str) -> Iterator[None]:
        """Track running work, so that `check` can report it as stuck even after its caller has timed out."""
        self._running[ticket := object()] = (work, time.monotonic())
        try:
            yield
        finally:
            del self._running[ticket]

    def check(self) -> None:
        """Report stuck work and clock jumps, which nothing else detects."""
        long_ago = time.monotonic() - STUCK_SECONDS
        stuck = {work for work, began in self._running.copy().values() if began < long_ago}
        self.clear_all_but(Concern.WORK_STUCK, stuck)
        for work in stuck:
            self.report(Concern.WORK_STUCK, f"{work} has been under way for more than {STUCK_SECONDS} s", work)
        jump = self._clock.jump()
        self.report(Concern.CLOCK_JUMPED, _describe_jump(jump) if jump else None)

    def warnings(self) -> tuple[HealthWarning, ...]:
        with self._lock:
            return tuple(_warning(concern, cause) for (concern, _), cause in self._causes.items())


class _ClockMonitor:
    def __init__(self) -> None:
        self._offset = _clock_offset()
        self._jumped_at: float | None = None

    def jump(self) -> float | None:
        """The clock's jump in seconds, until it is set back or has kept its new time for ten minutes."""
        offset, now = _clock_offset(), time.monotonic()
        jump = offset - self._offset
        if -_JUMP_BACK_SECONDS < jump < _JUMP_FORWARD_SECONDS or now - (self._jumped_at or now) > _JUMP_WARNING_SECONDS:
            self._offset, self._jumped_at = offset, None
            return None
        self._jumped_at = self._jumped_at or now
        return jump


def _clock_offset() -> float:
    return time.time() - time.clock_gettime(_STEADY_CLOCK)


def _describe_jump(seconds: float) -> str:
    return f"the clock jumped {'forward' if seconds > 0 else 'back'} by {timedelta(minutes=round(abs(seconds) / 60))}"


def _warning(concern: Concern, cause: str) -> HealthWarning:
    return HealthWarning(concern.code, mask(f"{cause}\n{concern.value}"))
