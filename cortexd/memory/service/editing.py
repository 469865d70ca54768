"""Changing memory at the person's request."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cortexd.core.dispatch import Call, Shared
from cortexd.errors import BadInputError, UnavailableError
from cortexd.hosts.hermes.config import read_hermes_config
from cortexd.hosts.hermes.memories import hermes_lock, memory_path, write_memory
from cortexd.hosts.hermes.memory_format import LOADED_FILES, MemoryFile
from cortexd.memory import archive, changes
from cortexd.memory.changes import Change
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.memory.service.files import read_entries, rewrite_archive
from cortexd.memory.service.surveys import Survey, reconciled, survey
from cortexd.memory.store import Ledger, load_ledger, swap_ledger
from cortexd.text.digest import digest


@dataclass(frozen=True, slots=True)
class Editor:
    shared: Shared
    call: Call

    @property
    def backups(self) -> Path:
        return self.shared.store.path.parent / "backups" / digest(str(self.call.home))[:12]

    def survey(self) -> Survey:
        return survey(self.shared.store, self.call.home, with_archive=True)

    def confirm(self, records: Sequence[LedgerRecord]) -> None:
        """Reset the entries' age, and accept the changes that had been found when `records` were shown."""
        now = datetime.now(UTC)
        shown = {record.id: {(link.claim, link.world) for link in record.links if link.broken_at} for record in records}

        def confirmed(record: LedgerRecord) -> LedgerRecord:
            links = tuple(
                replace(link, is_accepted=True)
                if link.broken_at and (link.claim, link.world) in shown[record.id]
                else link
                for link in record.links
            )
            return replace(record, last_confirmed=now, links=links)

        self._update(
            lambda old: replace(old, records=tuple(confirmed(one) if one.id in shown else one for one in old.records))
        )
        self.shared.journal.decision("memory", f"confirm: {', '.join(shown)}", self.call.revision.number)

    def dismiss_losses(self) -> None:
        self._update(lambda ledger: replace(ledger, losses=()))

    def archive(self, entries: Sequence[tuple[str, MemoryFile, str]]) -> None:
        """Add each text, with the file that it was meant for and the reason, unless it is there."""

        def edit(text: str) -> str:
            for entry in entries:
                text = archive.with_entry(text, *entry, datetime.now(UTC).astimezone().date())
            return text

        if entries:
            self._edit_archive(edit)

    def apply(self, wanted: Sequence[Change], cause: ChangeCause, *, back_up: bool = True) -> list[Path]:
        """Make each file's changes all or not at all, and give the backups.

        An entry that moves reaches its new place before it leaves the old, so a failure leaves two and never none.
        """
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
        self._unarchive([one.new for one in wanted if one.new and one.old is None and one.file in LOADED_FILES], now)
        return [backup for backup in backups if backup]

    def _rewrite(
        self, path: Path, own: Sequence[Change], cause: ChangeCause, now: datetime, backups: Path | None
    ) -> Path | None:
        store, home, file = self.shared.store, self.call.home, own[0].file
        with hermes_lock(path):
            contents = read_entries(path, file, now)
            if contents.entries is None or contents.is_guessed:
                raise BadInputError(f"{path} was not changed, because {contents.notice}")
            if file is MemoryFile.ARCHIVE:
                for change in own:
                    changes.require_unchanged(change, contents.entries)
                write = partial(rewrite_archive, home, partial(_with_changes, own, now), backups)
            else:
                texts = changes.applied(contents.entries, own, read_hermes_config(home).memory_limits[file])
                write = partial(write_memory, path, texts, backups)
                self.archive([(one.old, file, one.archive_as) for one in own if one.old and one.archive_as])
            # The file changes inside the transaction, so that the daemon never takes this change for the agent's.
            with store.writing(must_last=True):
                ledger = load_ledger(store, home)
                records = changes.recorded(reconciled(ledger.records, file, contents), own, cause, now)
                swap_ledger(store, home, ledger, replace(ledger, records=records))
                return write()

    def _unarchive(self, texts: Sequence[str], now: datetime) -> None:
        """What has come back to memory need not be in the archive too."""
        contents = read_entries(memory_path(self.call.home, MemoryFile.ARCHIVE), MemoryFile.ARCHIVE, now)
        if not contents.is_guessed and (copies := set(texts).intersection(contents.entries or ())):
            self._edit_archive(
                partial(_with_changes, [Change("", MemoryFile.ARCHIVE, text, None) for text in copies], now)
            )

    def _edit_archive(self, edit: Callable[[str], str]) -> None:
        path = memory_path(self.call.home, MemoryFile.ARCHIVE)
        try:
            with hermes_lock(path):
                rewrite_archive(self.call.home, edit)
        except OSError as error:
            raise UnavailableError(f"{path} was not changed: {error.strerror}") from error

    def _update(self, edit: Callable[[Ledger], Ledger]) -> None:
        store, home = self.shared.store, self.call.home
        with store.writing(must_last=True):
            ledger = load_ledger(store, home)
            swap_ledger(store, home, ledger, edit(ledger))


def _with_changes(wanted: Sequence[Change], now: datetime, text: str) -> str:
    for change in wanted:
        if change.old is not None:
            text = archive.with_text_replaced(text, change.old, change.new)
        elif change.new:
            text = archive.with_entry(text, change.new, change.origin or MemoryFile.MEMORY, "brought back", now.date())
    return text
