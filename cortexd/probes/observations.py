"""What the live checks saw. The probes make these values, and `checks` judges claims against them."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Unknown:
    """The probe did not work, or could prove nothing."""

    reason: str


@dataclass(frozen=True, slots=True)
class PathState:
    exists: bool
    reading: int = 0
    """Which of the paths that were tried exists."""
    identity: str = field(default="", compare=False)
    """Device, inode and mtime, by which it can be known after a move. A write to the file is no change of state."""


@dataclass(frozen=True, slots=True)
class NewPlace:
    path: str | None
    """None unless the very same file or folder was found."""


@dataclass(frozen=True, slots=True)
class Listener:
    port: int
    process: str = ""
    """Empty when the process is another user's."""
    command: str = ""
    """The command line, masked and shortened."""
    cwd: str = ""
    identity: str = ""
    """A hash of the command and its folder, without the ports that it listens on. Empty unless both are known."""
    udp: bool = False
    pid: int | None = None

    def is_run_as(self, identity: str) -> bool:
        return bool(identity) and self.identity == identity


@dataclass(frozen=True, slots=True)
class Listeners:
    all: tuple[Listener, ...]

    def on(self, port: int) -> Listener | None:
        return next((listener for listener in self.all if listener.port == port), None)


@dataclass(frozen=True, slots=True)
class Executable:
    command: str
    path: str
    version: str | None = None
    """None unless it was asked for, the program is on the allowlist, and it answered."""


@dataclass(frozen=True, slots=True)
class Installation:
    executables: tuple[Executable, ...]
    """Those of the program's commands that are on PATH, the usual one first. Empty when there is none."""
    other_versions: tuple[str, ...] = ()
    """Versions that a version manager holds, or that are on PATH under a name such as `python3.12`."""


@dataclass(frozen=True, slots=True)
class FileText:
    text: str
    private: bool = False
    """A credentials file: its values are compared and never shown."""


@dataclass(frozen=True, slots=True)
class Repository:
    branch: str | None
    """None when HEAD is detached."""
    branches: frozenset[str]
    """Local and remote-tracking ones, without the remote's name."""
    remotes: tuple[tuple[str, str], ...]
    """Pairs of name and URL, without credentials."""


class ThingKind(StrEnum):
    PATH = "path"
    PORT = "port"
    PROGRAM = "program"
    VERSION = "version"
    SETTING = "setting"
    BRANCH = "branch"
    REMOTE = "remote"
    SKILL = "skill"
    JOB = "job"
    PROFILE = "profile"
    MCP_SERVER = "mcp_server"
    VARIABLE = "variable"
    UNIT = "unit"
    GIT_IDENTITY = "git_identity"
    TASK = "task"
    PACKAGE_MANAGER = "package_manager"
    DEPENDENCY = "dependency"
    NAME = "name"
    """It looks like the name of something, and nothing here has it."""


@dataclass(frozen=True, slots=True)
class Thing:
    """One item of a catalog, with what people call it."""

    kind: ThingKind
    key: str
    names: tuple[str, ...] = ()
    """Besides the key."""
    keywords: tuple[str, ...] = ()
    """Words that mean this thing only beside one of its values."""
    values: tuple[str, ...] = ()
    """Each way to write its value, or a part of it: `22`, `22.3` and `22.3.0`."""
    aliases: tuple[str, ...] = ()
    """The values that name it by themselves, as the name of a model does."""
    shown: str = ""
    """Its value for a person. Empty when that is private."""
    state: str = ""
    """Such as `paused`. Empty while it is in use."""
    identity: str = ""
    """Survives a rename."""
    is_temporary: bool = False
    """It goes away by itself, as a reminder does."""
    path: Path | None = None
    """The file in which a change would show."""


@dataclass(frozen=True, eq=False)
class Catalog:
    """All the things of one source. It is made again only when that changes, so equality is identity."""

    things: tuple[Thing, ...] = ()
    is_complete: bool = True
    """False when there may be more, so that an absence proves nothing."""
    has_others: bool = False
    """There are more elsewhere, so only a thing that was once seen here can be missed."""

    def find(self, name: str) -> Thing | None:
        return self._by_name.get(name)

    def with_identity(self, identity: str) -> Thing | None:
        """None unless exactly one has it."""
        return self._by_identity.get(identity)

    @cached_property
    def _by_identity(self) -> dict[str, Thing]:
        counts = Counter(thing.identity for thing in self.things)
        return {thing.identity: thing for thing in self.things if thing.identity and counts[thing.identity] == 1}

    @cached_property
    def _by_name(self) -> dict[str, Thing]:
        by_name = {name: thing for thing in self.things for name in thing.names}
        return by_name | {thing.key: thing for thing in self.things}


@dataclass(frozen=True, slots=True)
class PathCommands:
    """The names in the folders of a PATH."""

    folders: tuple[frozenset[str], ...]

    def __contains__(self, name: str) -> bool:
        return any(name in folder for folder in self.folders)


Observation = Unknown | PathState | NewPlace | Listeners | Installation | FileText | Repository | Catalog | PathCommands


@dataclass(frozen=True, slots=True)
class Vitals:
    disk_free: int
    disk_total: int
    memory_free: int
    memory_total: int
    load: float
    cores: int
