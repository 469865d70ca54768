"""The events and the health warnings for what a survey found.

A system journal has other readers and cannot be purged, so an event names an entry by its id and never quotes it.
"""

from cortexd.core.dispatch import Call, Shared
from cortexd.core.health import Concern
from cortexd.core.settings import Level
from cortexd.memory.claims import Check, MemoryClaim, PathClaim, PortClaim, ProgramClaim, Status, VersionClaim
from cortexd.memory.service.surveys import Survey
from cortexd.memory.store import Ledger
from cortexd.memory.wording import NEARLY_FULL
from cortexd.probes.known_programs import known_program


def announce(shared: Shared, call: Call, survey: Survey, *, is_first: bool) -> None:
    journal = shared.journal
    for file in survey.files.contents:
        if not is_first and _texts(survey.before, file) != _texts(survey.after, file):
            journal.record("file_changed", f"{survey.folder.path / file} changed", path=survey.folder.path / file)
    earlier = {record.id: record for record in survey.before.records}
    for assessment in survey.assessments:
        record, status, before = assessment.record, assessment.status, earlier.get(assessment.record.id)
        is_new = before is None or before.text != record.text
        if before and not is_new and before.contradicted_since == record.contradicted_since:
            continue
        checks = [] if status is Status.UNCHECKED else assessment.checks
        found = (_evidence(mention.claim, check) for mention, check in checks if check.status is status)
        evidence = list(dict.fromkeys(found))
        about = {"path": survey.folder.path / record.file, "entry": record.id, "evidence": evidence}
        decision = journal.decision("memory", f"{record.id} is {status}", call.revision.number, status=status, **about)
        if status is Status.CONTRADICTED:
            message = f"{record.id} is no longer true: {evidence[0]}"
            journal.record("entry_contradicted", message, Level.WARNING, id=decision, **about)


def report_health(shared: Shared, survey: Survey, *, is_followed: bool = True) -> None:
    """The warnings of a memory that is no longer followed are cleared."""
    folder = survey.folder
    where = f" in {folder.project}" if folder.project else ""
    how = f" (add `{folder.host.option.strip()}` to commands{where})" if folder.host.option else ""
    for file, room in survey.files.rooms().items():
        full = f"{folder.path / file} is at least {NEARLY_FULL:.0%} full{how}"
        is_full = is_followed and room.share >= NEARLY_FULL
        shared.health.report(Concern.MEMORY_FULL, full if is_full else None, str(folder.path / file))
    lost = "; ".join(loss.summary for loss in survey.after.losses if is_followed)
    shared.health.report(Concern.MEMORY_LOST, f"{lost}, in {folder.path}{how}" if lost else None, str(folder.path))


def _evidence(claim: MemoryClaim, check: Check) -> str:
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


def _texts(ledger: Ledger, file: str) -> list[str]:
    return [record.text for record in ledger.records if record.text and record.file == file]
