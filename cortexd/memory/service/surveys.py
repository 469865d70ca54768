"""One check of a memory folder: reading its files, bringing the ledger up to date, and judging each entry."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from cortexd.core.freshness import Dependencies, Disk
from cortexd.core.store import Store, StoreError
from cortexd.hosts.formats import ARCHIVE, Room
from cortexd.hosts.protocol import MemoryFolder, MemoryLayout
from cortexd.memory import archive
from cortexd.memory.archive import Archived
from cortexd.memory.assessment import Assessment
from cortexd.memory.claims import CatalogKey, CatalogKind, Lookup, PortClaim, VersionClaim
from cortexd.memory.ledger import KEEP_REMOVED, LedgerRecord, Version, reconcile
from cortexd.memory.losses import current_losses
from cortexd.memory.report import Notice
from cortexd.memory.service.files import Contents, read_entries
from cortexd.memory.service.machine import Machine
from cortexd.memory.store import AgentEnvironment, Ledger, load_ledger, swap_ledger
from cortexd.probes.observations import Observation, Unknown

MAX_ENTRIES = 400
"""For each file: the first of memory, and the last of the archive. Hermes's default limit allows a few dozen."""
_ATTEMPTS = 5
_GOOD_FOR = timedelta(minutes=15)
"""After this even an unchanged memory is surveyed again, to keep the dates in its ledger current."""


@dataclass(frozen=True, slots=True)
class MemoryFiles:
    folder: MemoryFolder
    layout: MemoryLayout
    contents: Mapping[str, Contents]
    records: tuple[LedgerRecord, ...]
    """The ledger's, brought into line with the files."""

    @property
    def archive(self) -> tuple[Archived, ...]:
        return archive.parse(self.contents[ARCHIVE].text)

    def present(self, *files: str) -> list[LedgerRecord]:
        readable = {file for file in files if self.contents[file].entries}
        return [one for one in self.records if one.text and one.file in readable]

    @property
    def untracked(self) -> list[LedgerRecord]:
        """The archive's oldest entries, past `MAX_ENTRIES`. They are still found, but have no id or history."""
        tracked = {record.text for record in self.present(ARCHIVE)}
        return [
            LedgerRecord("", ARCHIVE, at, (Version(entry.text, at),), origin=entry.origin)
            for entry in self.archive
            if entry.text not in tracked and (at := entry.at or self.contents[ARCHIVE].modified)
        ]

    def rooms(self) -> dict[str, Room]:
        """Of the files that have a limit."""
        room = self.folder.format.room
        return {file: room(file, self.contents[file].text, limit) for file, limit in self.layout.limits.items()}

    def orphans(self) -> list[str]:
        """The topic files that the agent has no way to find, through the first file or a topic that it leads to."""
        pointers, (index, *topics) = self.folder.format.pointers, self.layout.files
        if pointers("") is None or self.contents[index].entries is None:
            return []
        reached = [index]
        for file in reached:
            named = dict.fromkeys(pointers(self.contents[file].text) or ())
            reached += [one for one in named if one in topics and one not in reached]
        return [topic for topic in topics if topic not in reached and self.contents[topic].entries]


@dataclass(frozen=True, slots=True)
class Survey:
    at: datetime
    before: Ledger
    after: Ledger
    files: MemoryFiles
    machine: Machine
    seen: Mapping[Lookup, Observation]
    """For `assessments` alone, so that the archive costs the timer nothing."""
    assessments: tuple[Assessment, ...]
    archived: tuple[Assessment, ...]
    """All of the archive if that was asked for, and else only what is new in it."""
    sources: Dependencies
    """The memory files, and the agent's settings."""
    assessed_at: datetime
    """Earlier than `at` if the assessments are an earlier survey's."""

    @property
    def folder(self) -> MemoryFolder:
        return self.files.folder

    def notices(self) -> Iterator[Notice]:
        """What could not be read or found."""
        for file, contents in self.files.contents.items():
            if contents.notice:
                yield Notice(self.folder.path / file, contents.notice, "Save it as UTF-8 text that you may read.")
        for kind, (path, _) in self.folder.catalogs().items():
            if isinstance(seen := self.seen.get(CatalogKey(CatalogKind(kind))), Unknown):
                yield Notice(path, f"{seen.reason}, so cortexd cannot tell what has changed in it", "Mend that file.")
        for file in self.files.orphans():
            remedy = f"Link to it from {self.files.layout.files[0]}, or delete it."
            yield Notice(self.folder.path / file, "nothing points to it, so the agent may never open it", remedy)

    def still_holds(self, *, files_only: bool = False) -> bool:
        """Whether another survey would find the same. The probes run, but neither the ledger nor an entry is read."""
        costly = (PortClaim, VersionClaim) if files_only else ()
        seen = {lookup: found for lookup, found in self.seen.items() if not isinstance(lookup, costly)}
        return self._is_recent() and self.sources.are_unchanged() and self.machine.observe(seen) == seen

    def would_repeat(self, records: list[LedgerRecord], machine: Machine) -> bool:
        """Whether assessing them would give its own assessments again. The probes run."""
        is_settled = self.before.records == self.after.records
        is_same = machine == self.machine and records == [one.record for one in self.assessments]
        return is_settled and is_same and self._is_recent() and machine.observe(self.seen) == self.seen

    def _is_recent(self) -> bool:
        return timedelta() <= datetime.now(UTC) - self.assessed_at < _GOOD_FOR


def survey(
    store: Store,
    folder: MemoryFolder,
    environment: AgentEnvironment | None = None,
    last: Survey | None = None,
    *,
    with_archive: bool = False,
) -> Survey:
    """Every file is read and every probe runs. `last` says which will be wanted, and spares judging the same again.

    The ledger is loaded before the files are read, so a survey that an edit overtakes is noticed and made again.
    """
    for _ in range(_ATTEMPTS):
        result = _survey_once(_load(store, folder), folder, environment, last, with_archive)
        try:
            if result.after == result.before or swap_ledger(store, folder.key, result.before, result.after):
                break
        except StoreError:  # The store reports its own failure, and the answer is good without it.
            break
    return result


def read_files(store: Store, folder: MemoryFolder) -> MemoryFiles:
    return _read(_load(store, folder), folder, Disk(), datetime.now(UTC))


def reconciled(records: tuple[LedgerRecord, ...], file: str, contents: Contents) -> tuple[LedgerRecord, ...]:
    """A file that cannot be read says nothing about its entries."""
    if contents.entries is None:
        return records
    tracked = contents.entries[-MAX_ENTRIES:] if file == ARCHIVE else contents.entries[:MAX_ENTRIES]
    return reconcile(records, file, tracked, contents.modified)


def _survey_once(
    ledger: Ledger, folder: MemoryFolder, environment: AgentEnvironment | None, last: Survey | None, with_archive: bool
) -> Survey:
    now, disk, environment = datetime.now(UTC), Disk(), environment or ledger.environment
    files = _read(ledger, folder, disk, now)
    machine = _machine(environment, files)
    present = files.present(*files.layout.files)
    if last and last.would_repeat(present, machine):
        assessments, seen, assessed_at = last.assessments, last.seen, last.assessed_at
    else:
        assessments, seen = machine.assess(present, now, last.seen if last else ())
        assessed_at = now
    known = {(record.id, record.text) for record in ledger.records}
    due = [one for one in files.present(ARCHIVE) if with_archive or (one.id, one.text) not in known]
    archived, _ = machine.assess(due, now)
    assessed = {one.record.id: one.record for one in (*assessments, *archived)}
    records = tuple(assessed.get(record.id, record) for record in files.records)
    losses = current_losses(ledger.losses, ledger.records, records, files.layout.limits, now)
    # A project that has no memory yet takes no row, which would push out one that has.
    after = Ledger(records, environment, losses) if records or ledger.records or not folder.project else ledger
    return Survey(now, ledger, after, files, machine, seen, assessments, archived, disk.dependencies, assessed_at)


def _read(ledger: Ledger, folder: MemoryFolder, disk: Disk, now: datetime) -> MemoryFiles:
    layout, contents = folder.layout(disk), {}
    for file in dict.fromkeys((*layout.files, ARCHIVE, *(record.file for record in ledger.records))):
        disk.dependencies.observe_content(folder.path / file)
        contents[file] = read_entries(folder, file, now)
    records = tuple(one for one in ledger.records if one.file in layout.files or not _is_long_gone(one, now))
    for file, found in contents.items():
        records = reconciled(records, file, found)
    origins = {entry.text: entry.origin for entry in archive.parse(contents[ARCHIVE].text)}
    records = tuple(
        replace(one, origin=origins[one.text]) if one.file == ARCHIVE and one.text in origins else one
        for one in records
    )
    return MemoryFiles(folder, layout, contents, records)


def _is_long_gone(record: LedgerRecord, now: datetime) -> bool:
    return record.text is None and now - record.versions[-1].at > KEEP_REMOVED


def _machine(environment: AgentEnvironment, files: MemoryFiles) -> Machine:
    """This process's own PATH may lead into the project that it was started in, as under direnv."""
    project = environment.project or (None if environment.search_path else _working_directory())
    return Machine(
        search_path=environment.search_path or os.environ.get("PATH", os.defpath),
        project=Path(project) if project else files.folder.project,
        local=not (files.layout.sandboxed or environment.sandboxed),
        memory=files.folder,
    )


def _working_directory() -> Path | None:
    with suppress(OSError):
        return Path.cwd()
    return None


def _load(store: Store, folder: MemoryFolder) -> Ledger:
    with suppress(StoreError):
        return load_ledger(store, folder.key)
    return Ledger()
