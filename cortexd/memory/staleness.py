"""Signs that a checkpoint or a skill has fallen behind. They are hints for the person, not contradictions."""

import re
from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from cortexd.memory.claims import VersionClaim
from cortexd.probes.known_programs import ORDINARY_WORDS, commands_for, is_range, known_program

_OPENING_CHARS = 4_000
_MADE_FOR = (
    r"(?:written|built|made|designed|valid) (?:for|against)|(?:tested|verified) (?:with|on|against)|applies to|targets"
)
_NEEDS = r"(?P<minimum>requires|needs|compatibility:(?: requires)?)"
_PROGRAM = r"[\"`*]{0,2}(?P<program>[a-z][\w.+-]{0,30})[`*]{0,2}"
_VERSION = r"(?:version )?(?P<relation>>= ?)?v?(?P<number>\d{1,4}(?:\.\d{1,4}){0,2})"
_OR_NEWER = r"(?P<more>\+| or (?:newer|later|higher|above))"
_WRITTEN_FOR = re.compile(rf"\b(?:{_MADE_FOR}|{_NEEDS}) {_PROGRAM} {_VERSION}{_OR_NEWER}?", re.IGNORECASE)


class Indicator(StrEnum):
    CHECKPOINT_BEFORE_COMMIT = "checkpoint_before_commit"
    SKILL_FOR_ANOTHER_VERSION = "skill_for_another_version"


class Stale(Struct, frozen=True):
    path: str
    indicator: Indicator
    message: str


def versions_written_for(skill: str) -> list[VersionClaim]:
    """What a skill's opening says that it was written for, loosened so that only a new release line disagrees."""
    claims = []
    for found in _WRITTEN_FOR.finditer(skill[:_OPENING_CHARS]):
        program, number = found["program"], found["number"]
        if known_program(program) and (program.lower() not in ORDINARY_WORDS or "." in number):
            at_least = found["minimum"] or found["relation"] or found["more"]
            claims.append(VersionClaim(program, f"{number}+" if at_least else _release_line(program, number)))
    return list(dict.fromkeys(claims))


def skill_for_another_version(path: str, claim: VersionClaim, observed: str) -> Stale:
    verb = "needs" if is_range(claim.version) else "was written for"
    return Stale(
        path, Indicator.SKILL_FOR_ANOTHER_VERSION, f"it {verb} {claim.program} {claim.version}, and {observed}"
    )


def checkpoint_before_commit(path: str, at: datetime, project: str, last_commit: datetime | None) -> Stale | None:
    if last_commit is None or last_commit <= at:
        return None
    message = f"it is older than the last commit in {project}, of {last_commit:%Y-%m-%d %H:%M} UTC"
    return Stale(path, Indicator.CHECKPOINT_BEFORE_COMMIT, message)


def _release_line(program: str, number: str) -> str:
    """The major version, and the minor too where the major never changes."""
    parts = number.split(".")
    return ".".join(parts[: 2 if parts[0] in ("0", "1") or "python3" in commands_for(program) else 1])
