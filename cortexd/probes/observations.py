"""What the live checks saw. The probes make these values, and `checks` judges claims against them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Unknown:
    """The probe did not work, or could prove nothing."""

    reason: str


@dataclass(frozen=True, slots=True)
class PathState:
    exists: bool
    reading: int = 0
    """Which of the paths that were tried exists."""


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


Observation = Unknown | PathState | Listeners | Installation | FileText | Repository


@dataclass(frozen=True, slots=True)
class Vitals:
    disk_free: int
    disk_total: int
    memory_free: int
    memory_total: int
    load: float
    cores: int
