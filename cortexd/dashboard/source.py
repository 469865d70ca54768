"""The dashboard's data: from the daemon while it runs, and otherwise from an engine and watcher in this process."""

import asyncio
import json
from pathlib import Path
from typing import TypeVar

import msgspec

from cortexd import places
from cortexd.attention.service import AttentionReply, AttentionService
from cortexd.core.freshness import Dependencies, Disk
from cortexd.core.journal import Event
from cortexd.daemon.events import ANNOUNCED
from cortexd.daemon.watcher import Watcher
from cortexd.dashboard.daemon_connection import DaemonConnection
from cortexd.dashboard.projects import Projects, working_directory
from cortexd.engine import Engine
from cortexd.hosts.agents import Agent
from cortexd.hosts.protocol import MemoryFolder
from cortexd.hosts.registry import hooked_hosts
from cortexd.memory.service.messages import MemoryReply
from cortexd.routing.service import RoutingService
from cortexd.routing.settings import RouterSettings
from cortexd.status.service import StatusReply
from cortexd.text.paths import path_text

_Reply = TypeVar("_Reply", bound=msgspec.Struct)

_RETRY_SECONDS = 1


class DataSource:
    def __init__(self, socket: Path | None, config: Path, state: Path, home: Path) -> None:
        self.home = home
        self._changes = 0
        self.engine = Engine(config, state, home, listeners=[self._listen])
        self._silent_engine = Engine(config, state, home)
        self._silent_engine.shared.journal.store = None
        self.projects = Projects(self._silent_engine)
        self.daemon = DaemonConnection(socket, self._count_change) if socket else None
        self.has_started = asyncio.Event()
        """Set once it is known whether the daemon is in use."""
        self._memory_folders = Dependencies()
        self._with_rows: tuple[Path, ...] = ()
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
        if "wiki" in operation.request.__struct_fields__ and (wiki := places.wiki_path()):
            body["wiki"] = str(wiki)
        if self.daemon and (reply := self.daemon.ask(route, body if operation.method == "POST" else None, kind)):
            return reply
        return msgspec.json.decode(self.engine.answer(operation, json.dumps(body).encode()), type=kind)

    def router_settings(self) -> RouterSettings:
        return self._silent_engine.service(RoutingService).settings(self._silent_engine.call())

    def attention(self) -> AttentionReply:
        homes = {host.agent: path_text(host.home) for host in hooked_hosts()}
        cwd = next(map(path_text, working_directory()), None)
        reply = self.ask("/v1/attention", AttentionReply, cwd=cwd, agent_homes=homes)
        self._with_rows = tuple(dict.fromkeys(Path(row.project) for row in reply.rows if row.project))
        return reply

    def known_projects(self) -> list[Path]:
        """Where agents have worked, what is watched or listed, and each project that the overview has linked to."""
        used = self.engine.service(AttentionService).known_folders(self.engine.call(), self.projects.hosts())
        watched = map(Path, self.ask("/v1/status", StatusReply).projects)
        return self.projects.among([*used, *watched], self._with_rows)

    def memories(self) -> list[MemoryFolder]:
        """Those that exist, or else the first that may."""
        places = (*working_directory(), *self.known_projects()) or (Path.home(),)
        folders = {(folder := host.memory(place)).key: folder for host in self.projects.hosts() for place in places}
        disk = Disk()
        found = [folder for key, folder in folders.items() if disk.is_directory(key)]
        self._memory_folders = disk.dependencies
        return found or [*folders.values()][:1]

    def ask_memory(self, folder: MemoryFolder) -> MemoryReply:
        agent, home = folder.host.agent, path_text(folder.host.home)
        whose = {"home": home} if agent is Agent.HERMES else {"agent": agent, "agent_home": home}
        return self.ask("/v1/memory", MemoryReply, staleness=True, cwd=folder.project and str(folder.project), **whose)

    def changes(self) -> int:
        """A counter that rises with each change that is announced, or is found in what the views last read."""
        if self._memory_folders.have_changed():
            self._memory_folders = Dependencies()
            self._count_change()
        return self._changes + self.projects.changes()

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
            self._count_change()

    def _count_change(self) -> None:
        self._changes += 1
