"""What an entry can say or name, and what came of checking it.

A claim that held is stored in a link, so each class here is part of the store's format, under its tag.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from msgspec import Struct

from cortexd.probes.observations import ThingKind
from cortexd.text.digest import digest

Span = tuple[int, int]


class Status(StrEnum):
    CONFIRMED = "confirmed"
    CONTRADICTED = "contradicted"
    UNCHECKED = "unchecked"


class SkipReason(StrEnum):
    """Why a claim is not about this machine in the present, and so is not checked at all."""

    ELSEWHERE = "it is about another machine"
    PAST = "it is about the past"
    EXAMPLE = "it is an example"
    WISH = "it is a wish or a plan"
    GUESS = "it is a condition or a guess"
    NEGATED = "it is not asserted"
    REQUIREMENT = "it is not about what is installed"
    PLACEHOLDER = "it is a pattern or a placeholder"


class CatalogKind(StrEnum):
    SKILLS = "skills"
    JOBS = "jobs"
    CONFIG = "config"
    ENV = "env"
    SHELL = "shell"
    PROFILES = "profiles"
    UNITS = "units"
    GIT_IDENTITY = "git_identity"
    FILE = "file"
    PROJECT = "project"
    REPOSITORY = "repository"
    COMMANDS = "commands"


class CatalogKey(Struct, frozen=True, omit_defaults=True):
    kind: CatalogKind
    path: str = ""
    """Of a file, a project or a repository."""


class _Claim(Struct, frozen=True, omit_defaults=True):
    pass


class PathClaim(_Claim, frozen=True, tag="path"):
    kind: ClassVar = ThingKind.PATH
    path: str
    """Absolute, or starting with `~/`, as is every path in a claim."""
    exists: bool = True
    other_readings: tuple[str, ...] = ()
    """Where else a relative path may start, or an unquoted one may end. The claim holds if any reading does."""
    relative: str = ""
    """As it was written, if it was relative."""


class PortClaim(_Claim, frozen=True, tag="port"):
    kind: ClassVar = ThingKind.PORT
    port: int
    listening: bool = True
    service: str = ""
    """What is said to listen there, in the entry's words."""


class ProgramClaim(_Claim, frozen=True, tag="program"):
    kind: ClassVar = ThingKind.PROGRAM
    program: str
    installed: bool = True


class VersionClaim(_Claim, frozen=True, tag="version"):
    kind: ClassVar = ThingKind.VERSION
    program: str
    version: str
    """A prefix (`3.11`, `20.x`) or a range (`18+`, `>=3.10`, `<4`, `18-20`)."""


class SettingClaim(_Claim, frozen=True, tag="setting"):
    kind: ClassVar = ThingKind.SETTING
    path: str
    key: str
    value: str
    exact_key: bool = True
    """False when the key is a word of prose, which the file may spell another way."""


class BranchClaim(_Claim, frozen=True, tag="branch"):
    kind: ClassVar = ThingKind.BRANCH
    path: str
    branch: str
    checked_out: bool = True
    """False when the entry only says that the repository has this branch."""


class RemoteClaim(_Claim, frozen=True, tag="remote"):
    kind: ClassVar = ThingKind.REMOTE
    path: str
    url: str
    name: str = ""


class ThingClaim(_Claim, frozen=True, tag="thing"):
    """That a catalog has the thing."""

    kind: ThingKind
    catalog: CatalogKey
    key: str
    value: str = ""
    """One spelling of its value, if the entry gives that. With a `salt`, the hash of it."""
    salt: str = ""
    in_use: bool = True
    """False when it may be paused or disabled."""


class UnknownName(_Claim, frozen=True, tag="name"):
    kind: ClassVar = ThingKind.NAME
    name: str


MemoryClaim = (
    PathClaim
    | PortClaim
    | ProgramClaim
    | VersionClaim
    | SettingClaim
    | BranchClaim
    | RemoteClaim
    | ThingClaim
    | UnknownName
)


@dataclass(frozen=True, slots=True)
class MovedPath:
    """The question of where a file or folder went."""

    path: str
    identity: str


Lookup = MemoryClaim | CatalogKey | MovedPath
"""What the machine can be asked about."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A claim where an entry makes it."""

    claim: MemoryClaim
    span: Span
    """The part of the entry that a correction replaces."""
    plain: bool = False
    """It is stated so plainly that it can be contradicted at first sight. Otherwise it must have held before."""
    incidental: bool = False
    """It may be only a word. It is ignored unless it holds, and then it does not confirm the entry."""
    transient: bool = False
    """It comes and goes, so it may be confirmed, and is never contradicted."""
    skip: SkipReason | None = None


@dataclass(frozen=True, slots=True)
class Check:
    status: Status
    observed: str
    """One masked line for a person: `node is 22.3.0`."""
    correction: str | None = None
    """The live value of the very same thing: an upgraded program, a restarted server, a new name."""
    value: str = ""
    """What was seen, where that may be shown."""
    identity: str = ""
    """What the thing can be known by after a rename."""
    state: str = ""
    """`gone`, `paused` or the like, for a thing that is not in use."""


def lookup_of(claim: MemoryClaim) -> Lookup:
    return claim.catalog if isinstance(claim, ThingClaim) else claim


def hashed(secret: str, salt: str) -> str:
    return digest(f"{salt}\0{secret}")[:32]


def subject(claim: MemoryClaim) -> str:
    match claim:
        case PathClaim():
            return claim.relative or claim.path
        case PortClaim():
            return str(claim.port)
        case ProgramClaim() | VersionClaim():
            return claim.program
        case SettingClaim():
            return f"{claim.key} in {claim.path}"
        case ThingClaim():
            return claim.key
        case UnknownName():
            return claim.name
        case _:
            return claim.path
