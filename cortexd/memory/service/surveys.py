"""One check of a home's memory: reading its files, bringing the ledger up to date, and judging each entry."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from cortexd.core.freshness import Dependencies
from cortexd.core.store import Store, StoreError
from cortexd.hosts.hermes.config import HermesConfig, read_hermes_config
from cortexd.hosts.hermes.home import CONFIG_NAME, ENV_NAME, JOBS_NAME
from cortexd.hosts.hermes.memories import Contents, memory_path, read_memory
from cortexd.hosts.hermes.memory_format import LOADED_FILES, MemoryFile
from cortexd.memory.archive import Archived
from cortexd.memory.assessment import Assessment
from cortexd.memory.claims import CatalogKey, CatalogKind, Lookup, PortClaim, VersionClaim
from cortexd.memory.ledger import LedgerRecord, Version, reconcile
from cortexd.memory.losses import current_losses
from cortexd.memory.service.files import read_archive
from cortexd.memory.service.machine import Machine
from cortexd.memory.store import AgentEnvironment, Ledger, load_ledger, swap_ledger
from cortexd.probes.observations import Observation, Unknown

MAX_ENTRIES = 400
"""For each file: the first of memory, and the last of the archive. Hermes's default limit allows a few dozen."""
_SOURCES = {CatalogKind.JOBS: JOBS_NAME, CatalogKind.CONFIG: CONFIG_NAME, CatalogKind.ENV: ENV_NAME}
_ATTEMPTS = 5
_GOOD_FOR = timedelta(minutes=15)
"""After this even an unchanged memory is surveyed again, to keep the dates in its ledger current."""


@dataclass(frozen=True, slots=True)
class MemoryFiles:
    contents: Mapping[MemoryFile, Contents]
    archive: tuple[Archived, ...]
    records: tuple[LedgerRecord, ...]
    """The ledger's, brought into line with the files."""

    def present(self, *files: MemoryFile) -> list[LedgerRecord]:
        return [one for one in self.records if one.text and one.file in files and self.contents[one.file].entries]

    @property
    def untracked(self) -> list[LedgerRecord]:
        """The archive's oldest entries, past `MAX_ENTRIES`. They are still found, but have no id or history."""
        tracked = {record.text for record in self.present(MemoryFile.ARCHIVE)}
        return [
            LedgerRecord("", MemoryFile.ARCHIVE, at, (Version(entry.text, at),), origin=entry.origin)
            for entry in self.archive
            if entry.text not in tracked and (at := entry.at or self.contents[MemoryFile.ARCHIVE].modified)
        ]


@dataclass(frozen=True, slots=True)
class Survey:
    at: datetime
    before: Ledger
    after: Ledger
    files: MemoryFiles
    config: HermesConfig
    machine: Machine
    seen: Mapping[Lookup, Observation]
    """For `assessments` alone, so that the archive costs the timer nothing."""
    assessments: tuple[Assessment, ...]
    archived: tuple[Assessment, ...]
    """All of the archive if that was asked for, and else only what is new in it."""
    sources: Dependencies
    """The memory files, and Hermes's settings."""

    @property
    def notices(self) -> list[str]:
        """What could not be read, apart from memory itself."""
        archive = self.files.contents[MemoryFile.ARCHIVE].notice
        found = {name: self.seen.get(CatalogKey(kind)) for kind, name in _SOURCES.items()}
        return [
            *([f"{memory_path(self.machine.agent_home, MemoryFile.ARCHIVE)}: {archive}"] if archive else []),
            *(
                f"{self.machine.agent_home / name}: {one.reason}, so cortexd cannot tell what has changed in it"
                for name, one in found.items()
                if isinstance(one, Unknown)
            ),
        ]

    def still_holds(self, *, files_only: bool = False) -> bool:
        """Whether another survey would find the same. The probes run, but neither the ledger nor an entry is read."""
        is_recent = timedelta() <= datetime.now(UTC) - self.at < _GOOD_FOR
        costly = (PortClaim, VersionClaim) if files_only else ()
        seen = {lookup: found for lookup, found in self.seen.items() if not isinstance(lookup, costly)}
        return is_recent and self.sources.are_unchanged() and self.machine.observe(seen) == seen


def survey(
    store: Store,
    home: Path,
    surroundings: AgentEnvironment | None = None,
    last: Survey | None = None,
    *,
    with_archive: bool = False,
) -> Survey:
    """Every file is read and every probe runs; `last` only says which probes will be wanted.

    The ledger is loaded before the files are read, so a survey that an edit overtakes is noticed and made again.
    """
    for _ in range(_ATTEMPTS):
        result = _survey_once(_load(store, home), home, surroundings, last, with_archive)
        try:
            if result.after == result.before or swap_ledger(store, home, result.before, result.after):
                break
        except StoreError:  # The store reports its own failure, and the answer is good without it.
            break
    return result


def read_files(store: Store, home: Path) -> MemoryFiles:
    return _read(_load(store, home), home, datetime.now(UTC))


def reconciled(records: tuple[LedgerRecord, ...], file: MemoryFile, contents: Contents) -> tuple[LedgerRecord, ...]:
    """A file that cannot be read says nothing about its entries."""
    if contents.entries is None:
        return records
    tracked = contents.entries[-MAX_ENTRIES:] if file is MemoryFile.ARCHIVE else contents.entries[:MAX_ENTRIES]
    return reconcile(records, file, tracked, contents.modified)


def _survey_once(
    ledger: Ledger, home: Path, surroundings: AgentEnvironment | None, last: Survey | None, with_archive: bool
) -> Survey:
    sources = Dependencies()
    for path in (home / CONFIG_NAME, home / ENV_NAME, *(memory_path(home, file) for file in MemoryFile)):
        sources.observe_content(path)
    now, config = datetime.now(UTC), read_hermes_config(home)
    surroundings = surroundings or ledger.surroundings
    files, machine = _read(ledger, home, now), _machine(surroundings, config, home)
    assessments, seen = machine.assess(files.present(*LOADED_FILES), now, last.seen if last else ())
    known = {(record.id, record.text) for record in ledger.records}
    due = [one for one in files.present(MemoryFile.ARCHIVE) if with_archive or (one.id, one.text) not in known]
    archived, _ = machine.assess(due, now)
    assessed = {one.record.id: one.record for one in (*assessments, *archived)}
    records = tuple(assessed.get(record.id, record) for record in files.records)
    after = Ledger(records, surroundings, current_losses(ledger.losses, ledger.records, records, now))
    return Survey(now, ledger, after, files, config, machine, seen, assessments, archived, sources)


def _read(ledger: Ledger, home: Path, now: datetime) -> MemoryFiles:
    contents = {file: read_memory(memory_path(home, file), now) for file in LOADED_FILES}
    contents[MemoryFile.ARCHIVE], archive = read_archive(memory_path(home, MemoryFile.ARCHIVE), now)
    records = ledger.records
    for file, found in contents.items():
        records = reconciled(records, file, found)
    origins = {entry.text: entry.origin for entry in archive}
    records = tuple(
        replace(one, origin=origins[one.text]) if one.file is MemoryFile.ARCHIVE and one.text in origins else one
        for one in records
    )
    return MemoryFiles(contents, archive, records)


def _machine(surroundings: AgentEnvironment, config: HermesConfig, home: Path) -> Machine:
    """This process's own PATH may lead into the project that it was started in, as under direnv."""
    folder = surroundings.project or (None if surroundings.search_path else _working_directory())
    return Machine(
        search_path=surroundings.search_path or os.environ.get("PATH", os.defpath),
        project=Path(folder) if folder else None,
        local=not (config.sandboxed or surroundings.sandboxed),
        agent_home=home,
    )


def _working_directory() -> Path | None:
    with suppress(OSError):
        return Path.cwd()
    return None


def _load(store: Store, home: Path) -> Ledger:
    with suppress(StoreError):
        return load_ledger(store, home)
    return Ledger()
