"""One look at a home's memory: read the files, bring the ledger up to date, and check every claim."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cortexd.core.freshness import Dependencies
from cortexd.core.store.database import Store, StoreError
from cortexd.hosts.hermes.config import HermesConfig, read_hermes_config
from cortexd.hosts.hermes.memories import Contents, memory_path, read_memory
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory import store as ledgers
from cortexd.memory.assessment import Assessment, assess, claims_to_check, dated
from cortexd.memory.claims import Claim
from cortexd.memory.ledger import LedgerRecord, reconcile
from cortexd.memory.service.machine import Machine
from cortexd.memory.store import AgentEnvironment, Ledger
from cortexd.probes.observations import Observation

MAX_ENTRIES = 400
"""For each file. Hermes's default limit allows a few dozen."""
_ATTEMPTS = 5
_GOOD_FOR = timedelta(minutes=15)
"""After this even an unchanged memory is surveyed again, to keep the dates in its ledger current."""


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
            if result.after == result.before or ledgers.swap(store, home, result.before, result.after):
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
        return ledgers.load(store, home)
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
