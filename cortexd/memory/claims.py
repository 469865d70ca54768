"""What a note can say about the machine, and what came of checking it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar


class Status(StrEnum):
    CONFIRMED = "confirmed"
    CONTRADICTED = "contradicted"
    UNCHECKED = "unchecked"


class ClaimKind(StrEnum):
    PATH = "path"
    PORT = "port"
    PROGRAM = "program"
    VERSION = "version"
    SETTING = "setting"
    BRANCH = "branch"
    REMOTE = "remote"


class Excuse(StrEnum):
    """Why a claim is not about this machine in the present, and so is not checked at all."""

    ELSEWHERE = "it is about another machine"
    PAST = "it is about the past"
    EXAMPLE = "it is an example"
    WISH = "it is a wish or a plan"
    GUESS = "it is a condition or a guess"
    NEGATED = "it is not asserted"
    PLACEHOLDER = "it is a pattern or a placeholder"


@dataclass(frozen=True, slots=True)
class PathClaim:
    kind: ClassVar = ClaimKind.PATH
    path: str
    """Absolute, or starting with `~/`, as is every path in a claim."""
    exists: bool = True
    other_readings: tuple[str, ...] = ()
    """Without quotes, nothing says where a path with spaces ends. The claim holds if any reading does."""


@dataclass(frozen=True, slots=True)
class PortClaim:
    kind: ClassVar = ClaimKind.PORT
    port: int
    listening: bool = True
    service: str = ""
    """What is said to listen there, in the note's words."""


@dataclass(frozen=True, slots=True)
class ProgramClaim:
    kind: ClassVar = ClaimKind.PROGRAM
    program: str
    installed: bool = True


@dataclass(frozen=True, slots=True)
class VersionClaim:
    kind: ClassVar = ClaimKind.VERSION
    program: str
    version: str
    """A prefix (`3.11`, `20.x`) or a range (`18+`, `>=3.10`, `<4`, `18-20`)."""


@dataclass(frozen=True, slots=True)
class SettingClaim:
    kind: ClassVar = ClaimKind.SETTING
    path: str
    key: str
    value: str
    exact_key: bool = True
    """False when the key is a word of prose, which the file may spell another way."""


@dataclass(frozen=True, slots=True)
class BranchClaim:
    kind: ClassVar = ClaimKind.BRANCH
    path: str
    branch: str
    checked_out: bool = True
    """False when the note only says that the repository has this branch."""


@dataclass(frozen=True, slots=True)
class RemoteClaim:
    kind: ClassVar = ClaimKind.REMOTE
    path: str
    url: str
    name: str = ""


Claim = PathClaim | PortClaim | ProgramClaim | VersionClaim | SettingClaim | BranchClaim | RemoteClaim


@dataclass(frozen=True, slots=True)
class Mention:
    """A claim where an entry makes it."""

    claim: Claim
    span: tuple[int, int]
    """The part of the entry that a correction replaces."""
    firm: bool = True
    """False when the wording is loose enough that a check may confirm it but not contradict it."""
    excuse: Excuse | None = None
    topic: str = ""
    """The words that say what a path or port is for. Two entries on one topic can disagree."""


@dataclass(frozen=True, slots=True)
class Check:
    status: Status
    observed: str
    """One masked line for a person: `node is 22.3.0`."""
    correction: str | None = None
    """The live value of the very same thing: an upgraded program, a restarted server, a key in a file."""


def subject(claim: Claim) -> str:
    match claim:
        case PortClaim():
            return str(claim.port)
        case ProgramClaim() | VersionClaim():
            return claim.program
        case SettingClaim():
            return f"{claim.key} in {claim.path}"
        case _:
            return claim.path
