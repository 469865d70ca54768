"""Running the engine off the event loop, bounded in number and time."""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue

from cortexd.errors import UnavailableError

MAX_THREADS = 16
MAX_WAITING = 512
DEADLINE_SECONDS = 60

_Job = tuple[Callable[[], bytes], asyncio.Future[bytes]]


class Workers:
    """One route's threads, so that a route that is slow or stuck holds up no other.

    They are daemon threads, unlike an executor's: one stuck on a dead network mount must not keep the process alive.
    """

    def __init__(self, route: str, report_stuck: Callable[[str | None], None]) -> None:
        self._route, self._report_stuck = route, report_stuck
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        self._threads = self._unfinished = 0
        self._overdue: set[asyncio.Future[bytes]] = set()

    async def run(self, work: Callable[[], bytes]) -> bytes:
        if self._unfinished >= MAX_WAITING:
            raise UnavailableError(f"{MAX_WAITING} requests are already waiting for {self._route}; try again shortly")
        self._unfinished += 1
        if self._threads < min(self._unfinished, MAX_THREADS):
            self._threads += 1
            threading.Thread(target=self._serve, name=self._route, daemon=True).start()
        result: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._jobs.put((work, result))
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                return await result
        except TimeoutError:
            cause = f"{self._route} did not finish within {DEADLINE_SECONDS} s"
            self._overdue.add(result)
            await asyncio.to_thread(self._report_stuck, cause)
            raise UnavailableError(f"{cause}; a file system may be hanging") from None

    def _serve(self) -> None:
        while True:
            self._do(*self._jobs.get())

    def _do(self, work: Callable[[], bytes], result: asyncio.Future[bytes]) -> None:
        outcome: bytes | Exception = b""
        try:
            if not result.cancelled():
                outcome = work()
        except Exception as error:  # noqa: BLE001 - raised again on the loop.
            outcome = error
        if not result.get_loop().is_closed():
            result.get_loop().call_soon_threadsafe(self._finish, result, outcome)

    def _finish(self, result: asyncio.Future[bytes], outcome: bytes | Exception) -> None:
        self._unfinished -= 1
        if result in self._overdue:
            self._overdue.remove(result)
            if not self._overdue:
                result.get_loop().run_in_executor(None, self._report_stuck, None)
        elif result.cancelled():
            return
        elif isinstance(outcome, Exception):
            result.set_exception(outcome)
        else:
            result.set_result(outcome)
