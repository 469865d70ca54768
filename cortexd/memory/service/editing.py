"""Changing memory at the person's request. There is no route for it: the agent has its own tool."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from cortexd.core.dispatch import Call, Shared
from cortexd.errors import BadInputError, UnavailableError
from cortexd.hosts.hermes.config import read_hermes_config
from cortexd.hosts.hermes.memories import hermes_lock, memory_path, read_memory, write_memory
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory import changes
from cortexd.memory.changes import Change
from cortexd.memory.claims import Status
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.memory.service.surveys import Survey, reconciled, survey
from cortexd.memory.store import load_ledger, swap_ledger
from cortexd.text.digest import digest


@dataclass(frozen=True, slots=True)
class Editor:
    shared: Shared
    call: Call

    @property
    def backups(self) -> Path:
        return self.shared.store.path.parent / "backups" / digest(str(self.call.home))[:12]

    def survey(self) -> Survey:
        return survey(self.shared.store, self.call.home)

    def confirm(self, ids: Sequence[str]) -> list[LedgerRecord]:
        """Reset the entries' age. The person's word does not outweigh the machine's about the machine."""
        found = self.survey()
        records = changes.present(found.after.records, ids)
        for assessment in found.assessments:
            if assessment.record in records and assessment.status is Status.CONTRADICTED:
                raise BadInputError(
                    f"{assessment.record.id} cannot be confirmed, because {assessment.objection}; "
                    'use `cortexd memory fix`, or have it say when or where it holds ("when started", "on the VPS")'
                )
        confirmed = {record.id for record in records}
        with self.shared.store.writing(must_last=True):
            ledger = load_ledger(self.shared.store, self.call.home)
            dated = tuple(
                replace(one, last_confirmed=found.at) if one.id in confirmed else one for one in ledger.records
            )
            swap_ledger(self.shared.store, self.call.home, ledger, replace(ledger, records=dated))
        return records

    def apply(self, wanted: Sequence[Change], cause: ChangeCause, *, back_up: bool = True) -> list[Path]:
        """Make each file's changes all or not at all, and give the backups."""
        now, backups = datetime.now(UTC), []
        for file in MemoryFile:
            if own := [change for change in wanted if change.file is file]:
                path = memory_path(self.call.home, file)
                try:
                    backups.append(self._rewrite(path, own, cause, now, self.backups if back_up else None))
                except OSError as error:
                    raise UnavailableError(f"{path} was not changed: {error.strerror} ({error.filename})") from error
                message = f"{cause}: {', '.join(change.id for change in own)} in {path}"
                self.shared.journal.decision(
                    "memory", message, self.call.revision.number, path=path, backup=backups[-1]
                )
        return [backup for backup in backups if backup]

    def _rewrite(
        self, path: Path, own: Sequence[Change], cause: ChangeCause, now: datetime, backups: Path | None
    ) -> Path | None:
        store, home, file = self.shared.store, self.call.home, own[0].file
        limit = read_hermes_config(home).memory_limits[file]
        # The file changes inside the transaction, so that the daemon never takes this change for the agent's.
        with hermes_lock(path), store.writing(must_last=True):
            contents = read_memory(path, now)
            if contents.entries is None or contents.is_guessed:
                raise BadInputError(f"{path} was not changed, because {contents.notice}")
            texts = changes.applied(contents.entries, own, limit)
            ledger = load_ledger(store, home)
            records = changes.recorded(reconciled(ledger.records, file, contents), own, cause, now)
            swap_ledger(store, home, ledger, replace(ledger, records=records))
            return write_memory(path, texts, backups)
