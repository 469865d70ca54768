"""The events for what a look at memory has newly found. A look that finds nothing new records nothing."""

from cortexd.config.schema import Level
from cortexd.engine.feature import Call, Shared
from cortexd.engine.memory.surveys import Survey
from cortexd.memory.claims import Status
from cortexd.memory.entries import MemoryFile
from cortexd.scan import Verdict
from cortexd.system.memories import memory_path
from cortexd.system.store.ledgers import Ledger
from cortexd.text.secrets import preview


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
        is_clean = shared.verdicts.scan(assessment.text, call.revision).verdict is Verdict.CLEAN
        path, entry = memory_path(call.home, record.file), preview(assessment.text) if is_clean else "(flagged)"
        evidence = [check.observed for _, check in assessment.checks if check.status is status]
        about = {"path": path, "entry": record.id, "text": entry, "evidence": evidence}
        decision = journal.decision(
            "memory", f"{record.id} is {status}: {entry}", call.revision.number, status=status, **about
        )
        if status is Status.CONTRADICTED:
            message = f"{record.id} is no longer true: {evidence[0]}"
            journal.record("entry_contradicted", message, Level.WARNING, id=decision, **about)


def _texts(ledger: Ledger, file: MemoryFile) -> list[str]:
    return [record.text for record in ledger.records if record.text and record.file is file]
