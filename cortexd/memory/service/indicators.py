"""Looking for checkpoints and skills that have fallen behind."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.core.git import last_commit_time
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.hosts.hermes.skills import skill_folders, skill_roots
from cortexd.memory import staleness
from cortexd.memory.checks import judge
from cortexd.memory.claims import Status, VersionClaim
from cortexd.memory.service.checkpoints import read_checkpoints
from cortexd.memory.service.machine import Machine
from cortexd.memory.staleness import Stale
from cortexd.probes.observations import Installation
from cortexd.text.paths import path_text


def stale_sources(home: Path, machine: Machine) -> tuple[Stale, ...]:
    return (*_checkpoints(home), *_skills(home, machine)) if machine.local else ()


def _checkpoints(home: Path) -> Iterator[Stale]:
    """Only each project's latest, since the earlier ones are history already."""
    latest = {}
    for path, checkpoint in read_checkpoints(home):
        if checkpoint.project and checkpoint.at and checkpoint.project not in latest:
            latest[checkpoint.project] = (path, checkpoint.at)
    for project, (path, at) in latest.items():
        if stale := staleness.checkpoint_before_commit(path_text(path), at, project, last_commit_time(Path(project))):
            yield stale


def _skills(home: Path, machine: Machine) -> Iterator[Stale]:
    claims: dict[Path, list[VersionClaim]] = {}
    for folder in skill_folders(skill_roots(home)):
        with suppress(UnreadableError):
            claims[folder / SKILL_FILE] = staleness.versions_written_for(read_text(folder / SKILL_FILE).text)
    seen = machine.observe(claim for found in claims.values() for claim in found)
    for path, found in sorted(claims.items()):
        checks = {claim: judge(claim, seen[claim]) for claim in found}
        suited = {claim.program.lower() for claim, check in checks.items() if check.status is Status.CONFIRMED}
        for claim, check in checks.items():
            # A skill whose program is absent is not in use, and so not stale.
            is_installed = isinstance(found_here := seen[claim], Installation) and found_here.executables
            if check.status is Status.CONTRADICTED and is_installed and claim.program.lower() not in suited:
                yield staleness.skill_for_another_version(path_text(path), claim, check.observed)
