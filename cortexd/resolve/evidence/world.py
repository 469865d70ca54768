"""What a chain may look at. The engine supplies it, and with it decides what the caller may see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from cortexd.confidence import Source
from cortexd.probes.observations import Vitals
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.question import Question


class UnobservableError(Exception):
    """A look did not work, or is not the caller's to take. The message says why."""


@dataclass(frozen=True, slots=True)
class SeenProgram:
    name: str
    path: str | None
    version: str | None = None
    is_known: bool = False
    """An unknown name that is not on PATH may be a library, a desktop application, or no program at all."""


@dataclass(frozen=True, slots=True)
class SeenListener:
    port: int
    process: str = ""
    command: str = ""
    in_project: bool = False


@dataclass(frozen=True, slots=True)
class Setting:
    where: str
    key: tuple[str, ...]
    value: str


@dataclass(frozen=True, slots=True)
class File:
    where: str
    text: str
    """For a folder, its layout."""
    settings: tuple[Setting, ...] = ()


@dataclass(frozen=True, slots=True)
class Missing:
    """No file of the name was found."""

    project_was_searched: bool = False
    """Otherwise only the path as written was tried."""
    search_was_cut_short: bool = False


@dataclass(frozen=True, slots=True)
class SeenRepository:
    branch: str | None
    remotes: tuple[str, ...]
    last_commit: str | None
    changed: tuple[str, ...] | None


@dataclass(frozen=True, slots=True)
class LiveCheck:
    """One thing that a note says of the machine, checked."""

    said: str
    holds: bool
    observed: str
    moved_to: str | None = None
    """The port on which the same command, in the same folder, now listens."""


class World(Protocol):
    """Any method may raise `UnobservableError`. Text comes masked and scanned."""

    def passages(self, source: Source, question: Question) -> Sequence[Passage]: ...

    def check(self, note: str) -> Sequence[LiveCheck]: ...

    def program(self, name: str) -> SeenProgram: ...

    def meets(self, program: SeenProgram, version: str) -> bool: ...

    def package_version(self, name: str) -> str | None:
        """Of a library in the project's own environment."""

    def listeners(self) -> Sequence[SeenListener]: ...

    def may_be(self, listener: SeenListener, service: str) -> bool:
        """False when the listener is plainly another server."""

    def is_running(self, name: str) -> bool: ...

    def file(self, name: str) -> File | Missing:
        """`.` is the project's folder."""

    def settings(self) -> Sequence[Setting]:
        """From the project's configuration files."""

    def repository(self) -> SeenRepository: ...

    def vitals(self) -> Vitals: ...

    def platform(self) -> str | None:
        """Where the caller's chat takes place."""
