"""The routes for health, status, config reload and the journal."""

import os
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from cortexd import __version__
from cortexd.context.service import ContextService
from cortexd.core.dispatch import Call, Request, Service, Shared, operation
from cortexd.core.health import HealthWarning
from cortexd.core.journal import Event
from cortexd.hosts.hermes.home import profiles_in
from cortexd.hosts.hermes.plugin_report import PluginReport, read_report
from cortexd.text.paths import path_text


class HealthStatus(StrEnum):
    OK = "ok"
    DEGRADED = "degraded"


class HealthReply(Struct, frozen=True):
    status: HealthStatus
    version: str
    pid: int
    config_revision: int
    warnings: tuple[HealthWarning, ...]


class StatusReply(HealthReply, frozen=True):
    started: datetime
    config: str
    home: str
    store: str
    watching: bool
    projects: tuple[str, ...]
    plugins: dict[str, PluginReport]
    """By Hermes home, for those in which the plugin has taken part in a turn."""


class ReloadReply(Struct, frozen=True):
    config_revision: int


class LogRequest(Request, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 20
    event: str | None = None
    """Only events of this name."""


class LogReply(Struct, frozen=True):
    events: tuple[Event, ...]


class StatusService(Service):
    def __init__(self, shared: Shared, context: ContextService) -> None:
        super().__init__(shared)
        self._context = context
        self._started = datetime.now(UTC)

    @operation("/v1/health", "GET")
    def health(self, request: Request, call: Call) -> HealthReply:
        """Whether the daemon is well, and what to do if it is not."""
        self.shared.store.check()
        self.shared.health.check()
        warnings = self.shared.health.warnings()
        status = HealthStatus.DEGRADED if warnings else HealthStatus.OK
        return HealthReply(status, __version__, os.getpid(), call.revision.number, warnings)

    @operation("/v1/status", "GET")
    def status(self, request: Request, call: Call) -> StatusReply:
        """Health, and what the daemon reads and watches."""
        health = self.health(request, call)
        return StatusReply(
            **{name: getattr(health, name) for name in health.__struct_fields__},
            started=self._started,
            config=path_text(self.shared.revisions.path),
            home=path_text(call.home),
            store=path_text(self.shared.store.path),
            watching=call.revision.config.watch.enabled,
            projects=tuple(map(path_text, self._context.projects(call))),
            plugins=_reports([call.home, *self._context.homes()]),
        )

    @operation("/v1/reload")
    def reload(self, request: Request, call: Call) -> ReloadReply:
        """Read the config again. If it has a problem, the old one stays."""
        return ReloadReply(self.shared.revisions.reload().number)

    @operation("/v1/log")
    def log(self, request: LogRequest, call: Call) -> LogReply:
        """The most recent events, oldest first."""
        return LogReply(tuple(self.shared.journal.recent(request.limit, request.event)))


def _reports(homes: list[Path]) -> dict[str, PluginReport]:
    homes = [*homes, *profiles_in(homes[0])]
    return {path_text(home): report for home in dict.fromkeys(homes) if (report := read_report(home))}
