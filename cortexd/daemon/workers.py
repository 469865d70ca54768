"""Worker threads that run requests off the event loop, with limits on their number and time."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from cortexd.errors import UnavailableError

MAX_AT_ONCE = 16
MAX_THREADS = 128
MAX_WAITING = 512
DEADLINE_SECONDS = 60
_SLOW_SECONDS = 1
_BRIEF_SECONDS = 0.004
"""The longest that the event loop stands still for a result. Being woken for one costs more than most requests do."""


@dataclass(eq=False, slots=True)
class _Job:
    work: Callable[[], bytes]
    result: asyncio.Future[bytes]
    slow_timer: asyncio.TimerHandle | None = None
    handover: "_Handover | None" = None


@dataclass(slots=True)
class _Handover:
    """Passes an outcome straight to the event loop while it waits. The first to take `_settled` decides if it does."""

    _outcomes: SimpleQueue[bytes | Exception] = field(default_factory=SimpleQueue)
    _settled: threading.Lock = field(default_factory=threading.Lock)

    def give(self, outcome: bytes | Exception) -> bool:
        """False if the loop has stopped waiting."""
        if is_awaited := self._settled.acquire(blocking=False):
            self._outcomes.put(outcome)
        return is_awaited

    def take(self) -> bytes | Exception | None:
        try:
            return self._outcomes.get(timeout=_BRIEF_SECONDS)
        except Empty:
            return None if self._settled.acquire(blocking=False) else self._outcomes.get()


class Workers:
    """One route's threads, so that a slow or stuck route blocks no other.

    A slow request stops counting towards `MAX_AT_ONCE`, so that one hanging project blocks no other. Unlike an
    executor's, these are daemon threads: one stuck on a dead network mount must not keep the process alive.
    """

    def __init__(self, route: str) -> None:
        self._route = route
        self._waiting: deque[_Job] = deque()
        self._started: SimpleQueue[_Job | None] = SimpleQueue()
        self._quick: set[_Job] = set()
        self._threads = self._busy = 0

    async def run(self, work: Callable[[], bytes]) -> bytes:
        if len(self._waiting) >= MAX_WAITING:
            self._waiting = deque(job for job in self._waiting if not job.result.cancelled())
        if len(self._waiting) >= MAX_WAITING:
            raise UnavailableError(f"{MAX_WAITING} requests are already waiting for {self._route}; try again shortly")
        job = _Job(work, asyncio.get_running_loop().create_future())
        if self._busy or not self._threads:
            self._waiting.append(job)
            self._start_waiting()
        elif (reply := self._run_alone(job)) is not None:
            return reply
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                return await job.result
        except TimeoutError:
            raise UnavailableError(
                f"{self._route} did not finish within {DEADLINE_SECONDS} s; a file system may be hanging"
            ) from None

    def _run_alone(self, job: _Job) -> bytes | None:
        """Start the route's only job, and give its reply if that comes at once."""
        job.handover = _Handover()
        self._started.put(job)
        outcome = job.handover.take()
        if isinstance(outcome, Exception):
            raise outcome
        if outcome is None:
            self._count_as_running(job)
        return outcome

    def _count_as_running(self, job: _Job) -> None:
        self._busy += 1
        self._quick.add(job)
        job.slow_timer = job.result.get_loop().call_later(_SLOW_SECONDS, self._release_slot, job)

    def _start_waiting(self) -> None:
        while self._waiting and len(self._quick) < MAX_AT_ONCE and (self._busy < self._threads or self._add_thread()):
            job = self._waiting.popleft()
            if not job.result.cancelled():
                self._count_as_running(job)
                self._started.put(job)

    def _add_thread(self) -> bool:
        if self._threads >= MAX_THREADS:
            return False
        try:
            threading.Thread(target=self._serve, name=self._route, daemon=True).start()
        except RuntimeError:  # The process is at its thread limit, so the job waits for an existing one.
            return False
        self._threads += 1
        return True

    def _release_slot(self, job: _Job) -> None:
        self._quick.discard(job)
        self._start_waiting()

    def _serve(self) -> None:
        while self._run_job(self._started.get()):
            pass

    def _run_job(self, job: _Job | None) -> bool:
        """A separate function, so that an idle thread keeps no request or reply alive."""
        if job is None:
            return False
        outcome: bytes | Exception
        try:
            outcome = job.work()
        except Exception as error:  # noqa: BLE001 - raised again on the loop.
            outcome = error
        if job.handover and job.handover.give(outcome):
            return True
        try:
            job.result.get_loop().call_soon_threadsafe(self._finish, job, outcome)
        except RuntimeError:  # The loop has closed.
            return False
        return True

    def _finish(self, job: _Job, outcome: bytes | Exception) -> None:
        self._busy -= 1
        if job.slow_timer:
            job.slow_timer.cancel()
        self._release_slot(job)
        if self._threads - self._busy > MAX_AT_ONCE:
            self._threads -= 1
            self._started.put(None)
        if job.result.cancelled():
            return
        if isinstance(outcome, Exception):
            job.result.set_exception(outcome)
        else:
            job.result.set_result(outcome)
