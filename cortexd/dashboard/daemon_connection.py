"""The connection to the daemon: requests, its events, and a heartbeat that tells a hung daemon from a slow answer."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import aiohttp
import msgspec

from cortexd import __version__
from cortexd.errors import BadInputError, CortexdError

_Reply = TypeVar("_Reply", bound=msgspec.Struct)

_HEARTBEAT_SECONDS = 1
_HUNG_SECONDS = 4
_ANSWER_SECONDS = 30
_BYPASS_SECONDS = 30
"""After a bad answer from a daemon whose heartbeat is sound."""


class _Version(msgspec.Struct):
    version: str


class _Refusal(msgspec.Struct):
    detail: str


class DaemonConnection:
    def __init__(self, socket: Path, on_event: Callable[[], None]) -> None:
        self.problem = ""
        """Why a daemon that is there is not in use."""
        self._socket, self._on_event = socket, on_event
        self._session: tuple[aiohttp.ClientSession, asyncio.AbstractEventLoop] | None = None
        self._bad_answer = ""

    @property
    def is_up(self) -> bool:
        return self._session is not None

    def ask(self, route: str, body: Mapping[str, object] | None, kind: type[_Reply]) -> _Reply | None:
        """From a worker thread. None if the daemon is not in use, or stops being so before it answers."""
        if not (session := self._session):
            return None
        http, loop = session
        return asyncio.run_coroutine_threadsafe(self._answer(http, route, body, kind), loop).result()

    async def hold(self, on_connected: Callable[[], Awaitable[None]]) -> None:
        """Connect, and return when the daemon is gone or cannot be used."""
        if self._bad_answer:
            await asyncio.sleep(_BYPASS_SECONDS)
            self._bad_answer = ""
        connector = aiohttp.UnixConnector(str(self._socket))
        async with aiohttp.ClientSession("http://localhost", connector=connector) as http:
            try:
                self.problem = await self._follow(http, on_connected)
            except TimeoutError:
                self.problem = f"it gave no answer in {_HUNG_SECONDS} seconds"
            except (aiohttp.ClientResponseError, msgspec.DecodeError):
                self.problem = "its answers make no sense"
            except aiohttp.ClientError as error:
                is_backlog_full = isinstance(error.__cause__, BlockingIOError)
                self.problem = "it accepts no connection" if is_backlog_full else ""
            finally:
                self._session = None  # Closing the session then ends the requests that still wait.

    async def _follow(self, http: aiohttp.ClientSession, on_connected: Callable[[], Awaitable[None]]) -> str:
        if (version := await _heartbeat(http)) != __version__:
            return f"it is version {version}, and this command is {__version__}"
        async with asyncio.timeout(_HUNG_SECONDS):
            events = await http.get("/v1/events", raise_for_status=True, timeout=aiohttp.ClientTimeout())
        self._session, self.problem = (http, asyncio.get_running_loop()), ""
        reading = asyncio.create_task(self._read(events))
        try:
            await on_connected()
            while not (reading.done() or self._bad_answer):
                await asyncio.wait([reading], timeout=_HEARTBEAT_SECONDS)
                await _heartbeat(http)
        finally:
            reading.cancel()
            events.close()
        return self._bad_answer

    async def _read(self, events: aiohttp.ClientResponse) -> None:
        with suppress(aiohttp.ClientError):
            async for chunk in events.content.iter_any():
                if b"event: " in chunk:
                    self._on_event()

    async def _answer(
        self, http: aiohttp.ClientSession, route: str, body: Mapping[str, object] | None, kind: type[_Reply]
    ) -> _Reply | None:
        if http.closed or self._bad_answer:
            return None
        try:
            async with (
                asyncio.timeout(_ANSWER_SECONDS),
                http.request("GET" if body is None else "POST", route, json=body) as response,
            ):
                content = await response.read()
            if response.ok:
                return msgspec.json.decode(content, type=kind)
            refusal = BadInputError if response.status == BadInputError.status else CortexdError
            raise refusal(msgspec.json.decode(content, type=_Refusal).detail)
        except aiohttp.ClientError:
            pass  # The heartbeat finds the cause.
        except TimeoutError:
            self._bad_answer = f"{route} gave no answer in {_ANSWER_SECONDS} seconds"
        except msgspec.DecodeError as error:
            self._bad_answer = f"{route} gave an answer that makes no sense: {error}"
        return None


async def _heartbeat(http: aiohttp.ClientSession) -> str:
    async with asyncio.timeout(_HUNG_SECONDS), http.get("/v1/health", raise_for_status=True) as response:
        return msgspec.json.decode(await response.read(), type=_Version).version
