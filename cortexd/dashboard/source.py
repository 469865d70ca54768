"""The dashboard's data: from the daemon while it runs, and otherwise from an engine and watcher in this process."""

import asyncio
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import aiohttp
import msgspec

from cortexd.client import Client, NoAnswerError, NotRunningError, RefusedError
from cortexd.context.service.projects import listed_projects
from cortexd.core.journal import Event
from cortexd.daemon.events import ANNOUNCED
from cortexd.daemon.watcher import Watcher
from cortexd.dashboard.projects import Projects
from cortexd.engine import Engine
from cortexd.errors import BadInputError, CortexdError
from cortexd.status.service import LogReply, StatusReply

_Reply = TypeVar("_Reply", bound=msgspec.Struct)

_TIMEOUT_SECONDS = 10
_BYPASS_SECONDS = 30
_READ_TIMEOUT_SECONDS = 40
"""The daemon sends a keep-alive every 15 seconds."""
_RETRY_SECONDS = 1
_CONTEXT_LOADS_READ = 500


class DataSource:
    def __init__(self, socket: Path | None, config: Path, state: Path, home: Path) -> None:
        self.home, self.socket = home, socket
        self.has_daemon = False
        self.announcements = 0
        """Counts the changes that the daemon or the local watcher has announced."""
        self.engine = Engine(config, state, home, listeners=[self._listen])
        self.projects = Projects(Engine(config, state, home))
        self._client = Client(socket) if socket else None
        self._watcher: Watcher | None = None
        self._daemon_problem = ("", 0.0)

    @property
    def daemon_problem(self) -> str:
        """Why the daemon is being bypassed for now (it hangs, or is another version). Empty if it is in use."""
        cause, until = self._daemon_problem
        return cause if time.monotonic() < until else ""

    def ask(self, route: str, kind: type[_Reply], /, **fields: object) -> _Reply:
        """`route` always comes from the view, never from the browser."""
        operation, body = self.engine.operations[route], {"home": str(self.home), **fields}
        if route.startswith("/v1/wiki/") and (wiki := os.environ.get("WIKI_PATH")):
            body["wiki"] = str(Path(wiki).expanduser().absolute())  # The daemon lacks this shell's variables.
        try:
            if self._client and not self.daemon_problem:
                sent = body if operation.method == "POST" else None
                return msgspec.convert(self._client.ask(route, sent, timeout=_TIMEOUT_SECONDS), kind)
        except RefusedError as error:
            raise (BadInputError if error.status == BadInputError.status else CortexdError)(str(error)) from error
        except NotRunningError:
            pass
        except (NoAnswerError, msgspec.ValidationError) as error:
            self._daemon_problem = (f"{route}: {error}", time.monotonic() + _BYPASS_SECONDS)
        return msgspec.json.decode(self.engine.answer(operation, json.dumps(body).encode()), type=kind)

    def known_projects(self) -> list[Path]:
        """The current directory; where context was loaded, the latest first; then watched and listed projects."""
        loads = self.ask("/v1/log", LogReply, event="context", limit=_CONTEXT_LOADS_READ).events
        names = (
            *(event.fields.get("cwd", "") for event in reversed(loads)),
            *self.ask("/v1/status", StatusReply).projects,
            *map(str, listed_projects(self.engine.call().revision.config.projects)),
        )
        return self.projects.among(names)

    async def follow(self) -> None:
        """Subscribe to the daemon's events, and watch files in this process while there is no daemon."""
        try:
            while True:
                if self.socket:
                    with suppress(aiohttp.ClientError, OSError):
                        await self._subscribe(self.socket)
                self._found_daemon(False)
                if not self._watcher:
                    self._watcher = Watcher(self.engine)
                    self._watcher.set_has_subscribers(True)
                    self._watcher.start()
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            await self._stop_watching()

    async def _subscribe(self, socket: Path) -> None:
        connector, timeout = aiohttp.UnixConnector(str(socket)), aiohttp.ClientTimeout(sock_read=_READ_TIMEOUT_SECONDS)
        async with (
            aiohttp.ClientSession(connector=connector, timeout=timeout) as http,
            http.get("http://localhost/v1/events", raise_for_status=True) as stream,
        ):
            self._found_daemon(True)
            await self._stop_watching()
            async for chunk in stream.content.iter_any():
                self.announcements += b"event: " in chunk

    def _found_daemon(self, is_there: bool) -> None:
        if is_there != self.has_daemon:
            self.has_daemon, self._daemon_problem = is_there, ("", 0.0)

    async def _stop_watching(self) -> None:
        if watcher := self._watcher:
            self._watcher = None
            await asyncio.to_thread(watcher.stop)

    def _listen(self, event: Event) -> None:
        self.announcements += event.event in ANNOUNCED
