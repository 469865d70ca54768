"""The events and the health warnings for what a survey found.

A system journal has other readers and cannot be purged, so an event names an entry by its id and never quotes it.
"""

from pathlib import Path

from cortexd.core.dispatch import Call, Shared
from cortexd.core.health import Concern
from cortexd.core.settings import Level
from cortexd.hosts.hermes.home import is_profile
from cortexd.hosts.hermes.memories import memory_path
from cortexd.hosts.hermes.memory_format import LOADED_FILES, MemoryFile, render
from cortexd.memory.claims import Check, Claim, PathClaim, PortClaim, ProgramClaim, Status, VersionClaim
from cortexd.memory.report import NEARLY_FULL
from cortexd.memory.service.surveys import Survey
from cortexd.memory.store import Ledger
from cortexd.probes.known_programs import known_program


def announce(shared: Shared, call: Call, survey: Survey, *, is_first: bool) -> None:
    journal = shared.journal
    for file in MemoryFile:
        if not is_first and _texts(survey.before, file) != _texts(survey.after, file):
            path = memory_path(call.home, file)
            journal.record("file_changed", f"{path} changed", path=path)
    earlier = {record.id: record for record in survey.before.records}
    for assessment in survey.assessments:
        record, status, before = assessment.record, assessment.status, earlier.get(assessment.record.id)
        is_new = before is None or before.text != record.text
        if before and not is_new and before.contradicted_since == record.contradicted_since:
            continue
        checks = [] if status is Status.UNCHECKED else assessment.checks
        found = (_evidence(mention.claim, check) for mention, check in checks if check.status is status)
        evidence = list(dict.fromkeys(found))
        about = {"path": memory_path(call.home, record.file), "entry": record.id, "evidence": evidence}
        decision = journal.decision("memory", f"{record.id} is {status}", call.revision.number, status=status, **about)
        if status is Status.CONTRADICTED:
            message = f"{record.id} is no longer true: {evidence[0]}"
            journal.record("entry_contradicted", message, Level.WARNING, id=decision, **about)


def report_health(shared: Shared, home: Path, survey: Survey | None) -> None:
    """With no survey, the home is no longer followed, and its warnings are cleared."""
    for file in LOADED_FILES:
        path, full, lost = memory_path(home, file), None, None
        profile = f" (add `--profile {home.name}` to commands)" if is_profile(home) else ""
        if survey:
            size, limit = len(render(survey.files.contents[file].entries or ())), survey.config.memory_limits[file]
            full = f"{path} is at least {NEARLY_FULL:.0%} full{profile}" if size >= NEARLY_FULL * limit else None
            for loss in survey.after.losses:
                if loss.file is file:
                    lost = f"{loss.summary}, in {path.parent}{profile}"
        shared.health.report(Concern.MEMORY_FULL, full, str(path))
        shared.health.report(Concern.MEMORY_LOST, lost, str(path))


def _evidence(claim: Claim, check: Check) -> str:
    """What was observed, without the paths, names and values that are the entry's own words."""
    holds, kind = check.status is Status.CONFIRMED, claim.kind.replace("_", " ")
    match claim:
        case PortClaim():
            return check.observed
        case ProgramClaim(program) | VersionClaim(program) if known_program(program):
            return check.observed
        case PathClaim(exists=expected):
            return f"a path that it names {'exists' if holds == expected else 'does not exist'}"
    if check.state and not holds:
        return f"a {kind} that it names is {check.state}"
    return f"a {kind} that it names is {'' if holds else 'not '}as it says"


def _texts(ledger: Ledger, file: MemoryFile) -> list[str]:
    return [record.text for record in ledger.records if record.text and record.file is file]
