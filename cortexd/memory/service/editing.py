"""Changing memory at the person's request."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cortexd.core.dispatch import Call, Shared
from cortexd.core.freshness import Disk
from cortexd.errors import BadInputError, UnavailableError
from cortexd.hosts.formats import ARCHIVE
from cortexd.hosts.protocol import MemoryFolder
from cortexd.memory import archive, changes
from cortexd.memory.changes import Change
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.memory.links import Link
from cortexd.memory.service.files import backups_of, read_entries, read_to_change, write_with_backup
from cortexd.memory.service.surveys import Survey, reconciled, survey
from cortexd.memory.store import Ledger, load_ledger, swap_ledger
from cortexd.text.digest import digest


@dataclass(frozen=True, slots=True)
class Editor:
    shared: Shared
    call: Call
    folder: MemoryFolder

    @property
    def backups(self) -> Path:
        return self.shared.store.path.parent / "backups" / digest(str(self.folder.key))[:12]

    def survey(self) -> Survey:
        return survey(self.shared.store, self.folder, with_archive=True)

    def confirm(self, records: Sequence[LedgerRecord]) -> None:
        """Reset the entries' age, and accept the changes that had been found when `records` were shown."""
        now, ids = datetime.now(UTC), [record.id for record in records]
        shown = {(one.id, link.claim, link.world) for one in records for link in one.links if link.broken_at}

        def accepted(record: LedgerRecord, link: Link) -> Link:
            return (
                replace(link, is_accepted=True)
                if link.broken_at and (record.id, link.claim, link.world) in shown
                else link
            )

        def confirmed(record: LedgerRecord) -> LedgerRecord:
            links = tuple(accepted(record, link) for link in record.links)
            return replace(record, last_confirmed=now, links=links) if record.id in ids else record

        self._update(lambda ledger: replace(ledger, records=tuple(map(confirmed, ledger.records))))
        self.shared.journal.decision("memory", f"confirm: {', '.join(ids)}", self.call.revision.number)

    def dismiss_losses(self) -> None:
        self._update(lambda ledger: replace(ledger, losses=()))

    def archive(self, entries: Sequence[tuple[str, str, str]]) -> None:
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
        for file in sorted({change.file for change in wanted}):
            own, path = [change for change in wanted if change.file == file], self.folder.path / file
            try:
                with self.folder.lock(path):
                    backups.append(self._rewrite(own, cause, now, self.backups if back_up else None))
            except OSError as error:
                raise UnavailableError(f"{path} was not changed: {error.strerror} ({error.filename})") from error
            message = f"{cause}: {', '.join(change.id for change in own)} in {path}"
            self.shared.journal.decision("memory", message, self.call.revision.number, path=path, backup=backups[-1])
        self._unarchive([one.new for one in wanted if one.new and one.old is None and one.file != ARCHIVE], now)
        return [backup for backup in backups if backup]

    def _rewrite(self, own: Sequence[Change], cause: ChangeCause, now: datetime, backups: Path | None) -> Path | None:
        store, key, file = self.shared.store, self.folder.key, own[0].file
        contents = read_to_change(self.folder, file, now)
        for change in own:
            changes.require_unchanged(change, contents.entries or ())
        if file == ARCHIVE:
            text: str | None = _with_changes(own, now, contents.text)
        else:
            limit = self.folder.layout(Disk()).limits.get(file)
            text = changes.applied(self.folder.format, contents.text, own, limit)
            text = self._as_it_was(own, contents.text, now) or text
            self.archive([(one.old, file, one.archive_as) for one in own if one.old and one.archive_as])
        # The file changes inside the transaction, so that the daemon never takes this change for the agent's.
        with store.writing(must_last=True):
            ledger = load_ledger(store, key)
            records = changes.recorded(reconciled(ledger.records, file, contents), own, cause, now)
            swap_ledger(store, key, ledger, replace(ledger, records=records))
            return write_with_backup(self.folder.path / file, text, backups)

    def _as_it_was(self, own: Sequence[Change], text: str, now: datetime) -> str | None:
        """The last backup, if the changes just undo what has happened since. It has the order and the front matter."""
        file, undone = own[0].file, [(change.new, change.old) for change in own]
        for backup in backups_of(file, self.backups)[-1:]:
            earlier = read_entries(self.folder, file, now, backup)
            has_them = all(change.new in (earlier.entries or ()) for change in own)
            with suppress(BadInputError):
                if (
                    has_them
                    and not earlier.notice
                    and (self.folder.format.edited(file, earlier.text, undone) or "") == text
                ):
                    return earlier.text
        return None

    def _unarchive(self, texts: Sequence[str], now: datetime) -> None:
        """What has come back to memory need not be in the archive too."""
        contents = read_entries(self.folder, ARCHIVE, now)
        if not contents.notice and (copies := set(texts).intersection(contents.entries or ())):
            self._edit_archive(partial(_with_changes, [Change("", ARCHIVE, text, None) for text in copies], now))

    def _edit_archive(self, edit: Callable[[str], str]) -> None:
        path = self.folder.path / ARCHIVE
        try:
            with self.folder.lock(path):
                before = read_to_change(self.folder, ARCHIVE, datetime.now(UTC)).text
                if (after := edit(before)) != before:
                    write_with_backup(path, after, None)
        except OSError as error:
            raise UnavailableError(f"{path} was not changed: {error.strerror}") from error

    def _update(self, edit: Callable[[Ledger], Ledger]) -> None:
        store, key = self.shared.store, self.folder.key
        with store.writing(must_last=True):
            ledger = load_ledger(store, key)
            swap_ledger(store, key, ledger, edit(ledger))


def _with_changes(wanted: Sequence[Change], now: datetime, text: str) -> str:
    for change in wanted:
        if change.old is not None:
            text = archive.with_text_replaced(text, change.old, change.new)
        elif change.new:
            text = archive.with_entry(
                text, change.new, change.origin or archive.USUAL_ORIGIN, "brought back", now.date()
            )
    return text
