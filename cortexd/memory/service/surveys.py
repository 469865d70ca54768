"""One look at a home's memory, the events for what it newly found, and the changes on disk that are worth another.

A system journal has other readers and cannot be purged, so an event names an entry by its id and never quotes it.
"""

import os
import resource
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cortexd.core.dispatch import Call, Shared
from cortexd.core.freshness import Dependencies, Disk
from cortexd.core.settings import Level
from cortexd.core.store import Store, StoreError
from cortexd.hosts.hermes.config import HermesConfig, read_hermes_config
from cortexd.hosts.hermes.memories import Contents, memory_path, read_memory
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory.assessment import Assessment, assess, claims_to_check, dated
from cortexd.memory.claims import (
    BranchClaim,
    Check,
    Claim,
    PathClaim,
    PortClaim,
    ProgramClaim,
    SettingClaim,
    Status,
    VersionClaim,
)
from cortexd.memory.ledger import LedgerRecord, reconcile
from cortexd.memory.service.machine import Machine
from cortexd.memory.store import AgentEnvironment, Ledger, load_ledger, swap_ledger
from cortexd.probes.known_programs import known_program
from cortexd.probes.observations import Observation

MAX_ENTRIES = 400
"""For each file. Hermes's default limit allows a few dozen."""
_ATTEMPTS = 5
_GOOD_FOR = timedelta(minutes=15)
"""After this even an unchanged memory is surveyed again, to keep the dates in its ledger current."""


_MAX_TICKS_SKIPPED = 4


@dataclass(frozen=True, slots=True)
class Survey:
    at: datetime
    before: Ledger
    after: Ledger
    contents: Mapping[MemoryFile, Contents]
    config: HermesConfig
    machine: Machine
    seen: Mapping[Claim, Observation]
    assessments: tuple[Assessment, ...]
    sources: Dependencies
    """The memory files, and Hermes's settings."""

    def still_holds(self) -> bool:
        """Whether another survey would find the same. The probes run, but neither the ledger nor an entry is read."""
        is_recent = timedelta() <= datetime.now(UTC) - self.at < _GOOD_FOR
        return is_recent and self.sources.are_unchanged() and self.machine.observe(self.seen) == self.seen


def survey(
    store: Store, home: Path, surroundings: AgentEnvironment | None = None, last: Survey | None = None
) -> Survey:
    """Every file is read and every probe runs; `last` only saves judging the same evidence again.

    The ledger is loaded before the files are read, so a look that an edit overtakes is noticed and made again.
    """
    for _ in range(_ATTEMPTS):
        result = _look(_load(store, home), home, surroundings, last)
        try:
            if result.after == result.before or swap_ledger(store, home, result.before, result.after):
                break
        except StoreError:  # The store reports its own failure, and the answer is good without it.
            break
    return result


def present_records(store: Store, home: Path) -> list[LedgerRecord]:
    records, contents = _read(_load(store, home), home, datetime.now(UTC))
    return _present(records, contents)


def reconciled(records: tuple[LedgerRecord, ...], file: MemoryFile, contents: Contents) -> tuple[LedgerRecord, ...]:
    """A file that cannot be read says nothing about its entries."""
    if contents.entries is None:
        return records
    return reconcile(records, file, contents.entries[:MAX_ENTRIES], contents.modified)


def _machine(surroundings: AgentEnvironment, config: HermesConfig) -> Machine:
    """This process's own PATH may lead into the project that it was started in, as under direnv."""
    folder = surroundings.project or (None if surroundings.search_path else _working_directory())
    return Machine(
        search_path=surroundings.search_path or os.environ.get("PATH", os.defpath),
        project=Path(folder) if folder else None,
        local=not (config.sandboxed or surroundings.sandboxed),
    )


def _working_directory() -> Path | None:
    with suppress(OSError):
        return Path.cwd()
    return None


def _load(store: Store, home: Path) -> Ledger:
    with suppress(StoreError):
        return load_ledger(store, home)
    return Ledger()


def _read(ledger: Ledger, home: Path, now: datetime) -> tuple[tuple[LedgerRecord, ...], dict[MemoryFile, Contents]]:
    records, contents = ledger.records, {file: read_memory(memory_path(home, file), now) for file in MemoryFile}
    for file, found in contents.items():
        records = reconciled(records, file, found)
    return records, contents


def _present(records: tuple[LedgerRecord, ...], contents: Mapping[MemoryFile, Contents]) -> list[LedgerRecord]:
    return [record for record in records if record.text and contents[record.file].entries]


def _look(ledger: Ledger, home: Path, surroundings: AgentEnvironment | None, last: Survey | None) -> Survey:
    sources = Dependencies()
    for path in (home / "config.yaml", home / ".env", *(memory_path(home, file) for file in MemoryFile)):
        sources.observe_content(path)
    now, config = datetime.now(UTC), read_hermes_config(home)
    surroundings = surroundings or ledger.surroundings
    records, contents = _read(ledger, home, now)
    present = _present(records, contents)
    machine = _machine(surroundings, config)
    seen = machine.observe(claim for record in present for claim in claims_to_check(record))
    if last and seen == last.seen and present == [assessment.record for assessment in last.assessments]:
        assessments = tuple(dated(assessment, now) for assessment in last.assessments)
    else:
        assessments = tuple(assess(record, seen, now) for record in present)
    assessed = {assessment.record.id: assessment.record for assessment in assessments}
    after = Ledger(tuple(assessed.get(record.id, record) for record in records), surroundings)
    return Survey(now, ledger, after, contents, config, machine, seen, assessments, sources)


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
        evidence = [_evidence(mention.claim, check) for mention, check in checks if check.status is status]
        about = {"path": memory_path(call.home, record.file), "entry": record.id, "evidence": evidence}
        decision = journal.decision("memory", f"{record.id} is {status}", call.revision.number, status=status, **about)
        if status is Status.CONTRADICTED:
            message = f"{record.id} is no longer true: {evidence[0]}"
            journal.record("entry_contradicted", message, Level.WARNING, id=decision, **about)


def _evidence(claim: Claim, check: Check) -> str:
    """What was observed, without the paths, names and values that are the entry's own words."""
    holds = check.status is Status.CONFIRMED
    match claim:
        case PortClaim():
            return check.observed
        case ProgramClaim(program) | VersionClaim(program) if known_program(program):
            return check.observed
        case PathClaim(exists=expected):
            return f"a path that it names {'exists' if holds == expected else 'does not exist'}"
    return f"a {claim.kind} that it names is {'' if holds else 'not '}as it says"


def _texts(ledger: Ledger, file: MemoryFile) -> list[str]:
    return [record.text for record in ledger.records if record.text and record.file is file]


class Watch:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._ticks_to_skip = 0
        self._read = set(survey.sources.paths)
        self._existed: dict[Path, bool] = {}
        for mention, check in (pair for assessment in survey.assessments for pair in assessment.checks):
            # Folders outside the home are often busy (`/var/log`) or on mounts that can hang.
            if check.status is Status.UNCHECKED or not getattr(mention.claim, "path", "").startswith("~/"):
                continue
            match mention.claim:
                case PathClaim(path, exists):
                    self._existed[survey.machine.expanded(path)] = exists == (check.status is Status.CONFIRMED)
                case SettingClaim(path):
                    self._read.add(survey.machine.expanded(path))
                case BranchClaim(path):
                    self._read.add(survey.machine.expanded(path) / ".git/HEAD")
        self.disk = Disk()
        self.disk.directories = {path.parent: True for path in (*sorted(self._read), *self._existed)}
        self._leading_there = {parent for path in (*self._read, *self._existed) for parent in path.parents}

    def tick(self, look: Callable[[], object], budget: float) -> None:
        """Calls `look` if anything has changed.

        After a tick that costs more CPU than `budget`, some are skipped. That delays an event, and never an answer.
        """
        if self._ticks_to_skip:
            self._ticks_to_skip -= 1
            return
        started = _cpu_seconds()
        if not self.survey.still_holds():
            look()
        self._ticks_to_skip = min(int((_cpu_seconds() - started) / budget), _MAX_TICKS_SKIPPED)

    def is_touched_by(self, changed: set[Path]) -> bool:
        """A log that an entry merely names may be written all day without a second look."""
        return any(
            os.path.lexists(path) != self._existed[path]
            if path in self._existed and path not in self._read
            else path in self._read or path in self._leading_there
            for path in changed
        )


def _cpu_seconds() -> float:
    """With that of the version commands."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
