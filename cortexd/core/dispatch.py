"""The base class of a feature's service, the typed operations that it declares, and the context that they run in."""

import os
import threading
import typing
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from cortexd.core.config import Revision, Revisions
from cortexd.core.freshness import Disk
from cortexd.core.health import Concern, Health
from cortexd.core.journal import Event, Journal
from cortexd.core.locks import Locks
from cortexd.core.settings import CoreConfig
from cortexd.core.store import Store
from cortexd.errors import BadInputError
from cortexd.text.secrets import mask
from cortexd.text.wording import printable

_Handler = TypeVar("_Handler", bound=Callable[..., Struct])
_directory_locks = Locks()
_parsed_path = lru_cache(maxsize=256)(
    Path
)  # The same few recur, and a `Path` keeps its text and hash once it has them.

PathText = Annotated[str, Meta(min_length=1, max_length=4_096, description="An absolute path")]
SearchPath = Annotated[str, Meta(max_length=32_768)]
SessionId = Annotated[str, Meta(min_length=1, max_length=512)]


class Request(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    home: PathText | None = None
    """The Hermes home to answer for. The default is the daemon's."""


class AgentRequest(Request, frozen=True, kw_only=True):
    session_id: SessionId | None = None
    """If it is set, the caller is the agent, which gets no more access than it already has."""
    sandboxed: bool = False
    """The agent's terminal is in a container or on another host, whatever Hermes's config says."""


@dataclass(frozen=True, slots=True)
class Call:
    """The config revision and Hermes home of one request."""

    revision: Revision
    home: Path
    """The Hermes home, which need not exist."""


@dataclass(frozen=True, slots=True)
class Shared:
    """The objects that all services share."""

    default_home: Path
    store: Store
    journal: Journal
    health: Health
    revisions: Revisions
    rewatch: threading.Event = field(default_factory=threading.Event)
    """Set it to make the watcher recompute which directories to watch."""

    @classmethod
    def open(
        cls,
        config_path: Path,
        defaults: CoreConfig,
        state_directory: Path,
        home: Path,
        listeners: Iterable[Callable[[Event], None]] = (),
    ) -> "Shared":
        journal = Journal()
        journal.listeners += listeners
        health = Health(journal)
        revisions = Revisions(config_path, defaults, journal, health)
        store = journal.store = Store(
            state_directory,
            failing=partial(health.report, Concern.STORE_FAILING),
            replaced=partial(health.report, Concern.STORE_REPLACED),
        )
        return cls(home, store, journal, health, revisions)


@dataclass(frozen=True, slots=True)
class Operation:
    """One route. Validation and the OpenAPI document derive from the handler's annotations."""

    method: str
    route: str
    summary: str
    request: type[Request]
    reply: type[Struct]
    handler: Callable[[Any, Call], Struct]


def operation(route: str, method: str = "POST") -> Callable[[_Handler], _Handler]:
    """Mark a method `(self, request, call) -> reply` as a route, with its docstring's first line as the summary.

    It runs on a worker thread, concurrently with other requests.
    """

    def mark(handler: _Handler) -> _Handler:
        handler.__dict__["route"] = (method, route)
        return handler

    return mark


class Service:
    """A feature's operations, and its hooks for the daemon's start and the watcher."""

    def __init__(self, shared: Shared) -> None:
        self.shared = shared

    def operations(self) -> Iterator[Operation]:
        for name, member in vars(type(self)).items():
            if marked := getattr(member, "route", None):
                hints = typing.get_type_hints(member)
                summary = (member.__doc__ or "").partition("\n")[0]
                method, route = marked
                yield Operation(method, route, summary, hints["request"], hints["return"], getattr(self, name))

    def warm_up(self, call: Call) -> None:
        """Load what the first request would otherwise wait for. Only the daemon calls it, once."""

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        """Update cached results. `changed` is None for a periodic sweep, and when events may have been lost."""

    def watched(self) -> Iterable[Disk]:
        """The file checks that each cached result depends on, the most recently used first."""
        return ()


def absolute_path(text: str, name: str) -> Path:
    """Validate the request field `name` as an absolute path."""
    if not text.startswith("/") or "\0" in text:
        raise BadInputError(f"{name} is {_quoted(text)}; give an absolute path")
    return _parsed_path(text)


def existing_directory(text: str, name: str) -> Path:
    path = absolute_path(text, name)
    with _directory_locks[path]:  # On a dead mount, each request would otherwise leave a thread stuck here.
        exists = os.path.isdir(path)  # noqa: PTH112 - the method can raise.
    if not exists:
        raise BadInputError(f"{name} is {_quoted(text)}, which is not a directory; give one that exists")
    return path


def _quoted(text: str) -> str:
    return f'"{printable(mask(text)[:200])}"'
