"""The building blocks of set-up: steps that `install` can list before it runs them, and the results of `doctor`."""

import shlex
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path

from msgspec import Struct

from cortexd.core.files import write_atomically
from cortexd.errors import BadInputError

_COMMAND_SECONDS = 100  # systemd waits 90 for a service to become ready.


@dataclass(frozen=True, slots=True)
class Step:
    verb: str
    subject: Path | str
    act: Callable[[], object]

    def perform(self) -> None:
        try:
            self.act()
        except OSError as error:
            raise BadInputError(
                f"cannot {self.verb} {self.subject}: {error.strerror}; mend that and run this again"
            ) from error


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    left_to_do: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def write(path: Path, content: bytes) -> Iterator[Step]:
    """Yields no step if the file already has this content."""
    if not holds(path, content):
        yield Step("write", path, partial(write_atomically, path, content, new_mode=0o644))


def remove(path: Path) -> Iterator[Step]:
    if path.exists():
        yield Step("remove", path, path.unlink)


def command(*argv: str, may_fail: bool = False) -> Step:
    def act() -> None:
        result = run(argv)
        if result.returncode and not may_fail:
            raise BadInputError(f"`{shlex.join(argv)}` failed: {result.stderr.strip()}\n`cortexd doctor` may say why.")

    return Step("run", shlex.join(argv), act)


def run(argv: Sequence[str], env: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Run a program. One that is missing or times out gives exit status 127."""
    try:
        return subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_COMMAND_SECONDS,
            env=env,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(argv, 127, "", str(error))


def holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False


class CheckOutcome(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILURE = "failure"


class DoctorCheck(Struct, frozen=True):
    name: str
    outcome: CheckOutcome
    message: str
    fix: str | None = None


def passed(name: str, message: str) -> DoctorCheck:
    return DoctorCheck(name, CheckOutcome.OK, message)


def warned(name: str, message: str, fix: str) -> DoctorCheck:
    return DoctorCheck(name, CheckOutcome.WARNING, message, fix)


def failed(name: str, message: str, fix: str) -> DoctorCheck:
    return DoctorCheck(name, CheckOutcome.FAILURE, message, fix)
