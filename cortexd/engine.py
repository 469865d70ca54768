"""The engine builds every feature's service and dispatches requests. The daemon and the daemonless CLI both use it."""

import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from cortexd.attention.service import AttentionService, FeatureServices
from cortexd.config import Config
from cortexd.context.service import ContextService
from cortexd.core.background_tasks import BackgroundTasks
from cortexd.core.dispatch import Call, Operation, Request, Service, Shared, absolute_path
from cortexd.core.freshness import Disk
from cortexd.core.journal import Event
from cortexd.core.request_parsing import decode_request
from cortexd.core.settings import Level
from cortexd.core.store import StoreError
from cortexd.drift.service import DriftService
from cortexd.drift.service.notes import DriftNotesService
from cortexd.drift.service.reports import Reports
from cortexd.erasure.deletions import CopyLocation, Deletions
from cortexd.errors import CortexdError
from cortexd.hooks.service import HookService
from cortexd.memory.service import MemoryService
from cortexd.resolve.service import ResolveService
from cortexd.routing.service import RoutingService
from cortexd.routing.settings import RouterSettings
from cortexd.scan.service import ScanService
from cortexd.scan.service.verdicts import Verdicts
from cortexd.skills.service import SkillsService
from cortexd.status.service import StatusService
from cortexd.usage.service import UsageService
from cortexd.wiki.service import WikiService

_Service = TypeVar("_Service", bound=Service)


class Engine:
    """Synchronous, and safe to call from many threads."""

    def __init__(
        self, config_path: Path, state_directory: Path, home: Path, listeners: Iterable[Callable[[Event], None]] = ()
    ) -> None:
        shared = self.shared = Shared.open(config_path, Config(), state_directory, home, listeners)
        verdicts = self.verdicts = Verdicts(shared.store)

        self._deletions = Deletions(shared, self._router_settings)
        context, wiki = ContextService(shared, verdicts), WikiService(shared, verdicts)
        routing = RoutingService(shared, self._deletions.before_showing_decisions)
        memory = MemoryService(shared, verdicts, context, routing.is_chatter)
        drift = DriftService(shared, verdicts)
        reports, skills = Reports(drift), SkillsService(shared, verdicts)
        drift_notes = DriftNotesService(shared, verdicts, reports)
        self._services = [
            StatusService(shared, context),
            context,
            ScanService(shared, verdicts),
            memory,
            routing,
            UsageService(shared),
            ResolveService(shared, verdicts, memory, wiki),
            drift,
            drift_notes,
            HookService(shared, verdicts, context, memory, drift_notes),
            wiki,
            skills,
            AttentionService(shared, verdicts, FeatureServices(context, memory, reports, wiki, skills)),
        ]
        self.operations = {one.route: one for service in self._services for one in service.operations()}
        self._background_tasks = BackgroundTasks[Service](catch_up=partial(self._refresh, None))

    def answer(self, operation: Operation, body: bytes | bytearray) -> bytes:
        """The reply to a JSON request, as JSON. Every failure is a `CortexdError`."""
        request = decode_request(body, operation.request)
        try:
            with self.shared.health.timing(_describe_request(operation, request)):
                call = self.call(request.home)
                self._follow_deletions(operation, request, call)
                try:
                    return msgspec.json.encode(operation.handler(request, call))
                except StoreError:  # The store has moved to memory by now, and the failed transaction changed nothing.
                    return msgspec.json.encode(operation.handler(request, call))
        except CortexdError:
            raise
        except Exception as error:
            self.record_fault(operation.route, error)
            raise CortexdError(
                f"cortexd failed on {operation.route}; `cortexd log --event fault` has the cause"
            ) from error

    def call(self, home: str | None = None) -> Call:
        return Call(self.shared.revisions.current(), absolute_path(home, "home") if home else self.shared.default_home)

    def service(self, kind: type[_Service]) -> _Service:
        """Direct access to a service, for the commands that deliberately have no route."""
        return next(service for service in self._services if isinstance(service, kind))

    def warm_up(self) -> None:
        call = self.call()
        for service in self._services:
            service.warm_up(call)

    def refresh(self, changed: set[Path] | None) -> None:
        """Recompute what `changed` may affect, or check everything if it is None."""
        if self.call().revision.config.watch.enabled:
            try:
                self._background_tasks.run(self._services, partial(self._refresh, changed))
            except Exception as error:  # noqa: BLE001 - a fault must not end the watching.
                self.record_fault("precomputing", error)

    def sweep_deletions(self) -> None:
        """Remove the copies of sessions that Hermes has deleted, whether or not watching is on."""
        try:
            self._deletions.sweep()
        except Exception as error:  # noqa: BLE001 - a fault must not end the watching.
            self.record_fault("following Hermes's deletions", error)

    def watched(self) -> list[Disk]:
        """With watching off, only the config is watched, so that watching can be turned on again."""
        services = self._services if self.shared.revisions.latest.config.watch.enabled else ()
        return [self.shared.revisions.disk, *(disk for service in services for disk in service.watched())]

    def record_fault(self, doing: str, error: BaseException) -> None:
        trace = "".join(traceback.format_exception(error, limit=-8))
        self.shared.journal.record("fault", f"{doing} failed: {error!r}", Level.ERROR, code="internal", traceback=trace)

    def close(self) -> None:
        self.shared.store.close()

    def _follow_deletions(self, operation: Operation, request: Request, call: Call) -> None:
        if session_id := getattr(request, "session_id", None):
            self._deletions.track_session(call.home, session_id)
        if operation.route == "/v1/log":
            self._deletions.before_showing_journal()
        elif operation.route == "/v1/resolve":
            self._deletions.before_showing(call.home, CopyLocation.CHECKPOINTS, CopyLocation.CHAINS)
        elif operation.route == "/v1/router/command":
            self._deletions.before_showing(call.home)

    def _router_settings(self, home: Path) -> RouterSettings:
        return self.service(RoutingService).settings(self.call(str(home)))

    def _refresh(self, changed: set[Path] | None, service: Service) -> None:
        with self.shared.health.timing("precomputing"):
            service.refresh(self.call(), changed)


def _describe_request(operation: Operation, request: Request) -> str:
    place = getattr(request, "path", None) or getattr(request, "cwd", None) or request.home
    return f"{operation.route} for {place}" if place else operation.route
