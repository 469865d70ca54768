"""What cortexd needs of an agent. Each folder beside this file meets it, and no feature asks which one it has."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from cortexd.core.freshness import Disk
from cortexd.core.steps import DoctorCheck, Plan
from cortexd.hosts.agents import Agent
from cortexd.hosts.formats import Loading, MemoryFormat
from cortexd.probes.deadline import Probe


@dataclass(frozen=True, slots=True)
class MemoryLayout:
    files: tuple[str, ...]
    """File names, the main one first, and without the archive. A file may not exist yet."""
    limits: Mapping[str, int]
    """By file name, the size limit of each file that has one."""
    in_use: tuple[str, ...]
    """The files that the agent's settings let it see."""
    sandboxed: bool = False
    """The agent's terminal is a container or another host."""


class MemoryFolder(Protocol):
    """One memory: a Hermes profile's, or a project's. Equal values are the same memory."""

    @property
    def key(self) -> Path:
        """Its key in the store."""

    @property
    def path(self) -> Path: ...

    @property
    def host(self) -> "Host": ...

    @property
    def project(self) -> Path | None:
        """The project that this memory belongs to. None if it is for every project."""

    @property
    def format(self) -> MemoryFormat: ...

    @property
    def is_read_only(self) -> bool: ...

    def layout(self, disk: Disk) -> MemoryLayout: ...

    def reference_folders(self) -> list[Path]:
        """What a relative path in an entry may start from."""

    def other_checkouts(self) -> list[Path]:
        """The project's worktrees, which share this memory."""

    def catalogs(self) -> Mapping[str, tuple[Path, Probe]]:
        """By kind, the agent's own named things: where they are, and how to read them."""

    def lock(self, path: Path) -> AbstractContextManager[None]:
        """Hold it from reading a file to replacing it. Raises `BadInputError` if the memory must not be changed."""


class Host(Protocol):
    @property
    def agent(self) -> Agent: ...

    @property
    def home(self) -> Path: ...

    @property
    def option(self) -> str:
        """What selects it in a cortexd command, with a space in front, or nothing."""

    def memory(self, cwd: Path | None) -> MemoryFolder: ...

    def loading(self, cwd: Path) -> Loading | None:
        """How it loads its instructions. None if cortexd composes them in its place."""

    def projects(self) -> list[Path]:
        """The folders that it has worked in, the latest first. Some may be gone."""

    def is_installed(self) -> bool: ...

    def plan_install(self, plan: Plan, program: Sequence[str], socket: Path) -> None:
        """`program` runs cortexd."""

    def plan_removal(self, plan: Plan) -> None: ...

    def checks(self, program: Sequence[str], socket: Path) -> Iterator[DoctorCheck]:
        """For `doctor`. They include `quick_checks`."""

    def quick_checks(self) -> Iterator[DoctorCheck]:
        """Whether an installed cortexd takes effect. They are quick enough for the list of what needs attention."""
