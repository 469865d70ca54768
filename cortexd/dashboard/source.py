"""The dashboard's data: from the daemon while it runs, and otherwise from an engine and watcher in this process."""

import asyncio
import json
import os
from pathlib import Path
from typing import TypeVar

import msgspec

from cortexd.context.service.projects import listed_projects
from cortexd.core.journal import Event
from cortexd.daemon.events import ANNOUNCED
from cortexd.daemon.watcher import Watcher
from cortexd.dashboard.daemon_link import DaemonLink
from cortexd.dashboard.projects import Projects
from cortexd.engine import Engine
from cortexd.routing.service import RoutingService
from cortexd.routing.settings import RouterSettings
from cortexd.status.service import LogReply, StatusReply

_Reply = TypeVar("_Reply", bound=msgspec.Struct)

_RETRY_SECONDS = 1
_CONTEXT_LOADS_READ = 500


class DataSource:
    def __init__(self, socket: Path | None, config: Path, state: Path, home: Path) -> None:
        self.home = home
        self.announcements = 0
        """Counts the changes that the daemon or the local watcher has announced."""
        self.engine = Engine(config, state, home, listeners=[self._listen])
        self._silent_engine = Engine(config, state, home)
        self._silent_engine.shared.journal.store = None
        self.projects = Projects(self._silent_engine)
        self.daemon = DaemonLink(socket, self._count_announcement) if socket else None
        self.has_started = asyncio.Event()
        """Set once it is known whether the daemon is in use."""
        self._watcher: Watcher | None = None

    @property
    def has_daemon(self) -> bool:
        return bool(self.daemon and self.daemon.is_up)

    @property
    def daemon_problem(self) -> str:
        return self.daemon.problem if self.daemon else ""

    def ask(self, route: str, kind: type[_Reply], /, **fields: object) -> _Reply:
        """`route` always comes from the view, never from the browser."""
        operation, body = self.engine.operations[route], {"home": str(self.home), **fields}
        if route.startswith("/v1/wiki/") and (wiki := os.environ.get("WIKI_PATH")):
            body["wiki"] = str(Path(wiki).expanduser().absolute())  # The daemon lacks this shell's variables.
        if self.daemon and (reply := self.daemon.ask(route, body if operation.method == "POST" else None, kind)):
            return reply
        return msgspec.json.decode(self.engine.answer(operation, json.dumps(body).encode()), type=kind)

    def router_settings(self) -> RouterSettings:
        return self._silent_engine.service(RoutingService).settings(self._silent_engine.call())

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
        """Follow the daemon's events, and watch files in this process while it is not in use."""
        try:
            while True:
                if self.daemon:
                    await self.daemon.hold(self._hand_over)
                if not self._watcher:
                    self._watcher = Watcher(self.engine)
                    self._watcher.set_has_subscribers(True)
                    self._watcher.start()
                self.has_started.set()
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            await self._stop_watching()

    async def _hand_over(self) -> None:
        self.has_started.set()
        await self._stop_watching()

    async def _stop_watching(self) -> None:
        if watcher := self._watcher:
            self._watcher = None
            await asyncio.to_thread(watcher.stop)

    def _listen(self, event: Event) -> None:
        if event.event in ANNOUNCED:
            self._count_announcement()

    def _count_announcement(self) -> None:
        self.announcements += 1
