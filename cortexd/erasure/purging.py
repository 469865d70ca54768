"""Removing an entry together with every copy of it that cortexd keeps.

The ledger's record goes last, so that a purge which fails part of the way can be run again with the same id.
"""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cortexd.core.files import read_text, write_atomically
from cortexd.core.store import StoreError
from cortexd.erasure.quotations import Quotations
from cortexd.erasure.rows import delete_damaged, is_quoting_decision, purge_rows
from cortexd.errors import BadInputError, MissingError, UnavailableError, UnreadableError
from cortexd.hosts.formats import ARCHIVE
from cortexd.hosts.hermes.home import memories_folder
from cortexd.hosts.hermes.memories import hermes_lock
from cortexd.memory import changes, checkpoints
from cortexd.memory.changes import Change
from cortexd.memory.ledger import ChangeCause, LedgerRecord, purged, untracked
from cortexd.memory.service.checkpoints import read_checkpoints, recovery_path
from cortexd.memory.service.editing import Editor
from cortexd.memory.service.files import backed_up_file, backups_of, read_entries, without_entries
from cortexd.memory.service.plans import with_pointers
from cortexd.memory.store import load_ledger, swap_ledger
from cortexd.resolve import records as chains
from cortexd.routing.service import audit


class Purged(Struct, frozen=True):
    purged: tuple[str, ...]
    rewritten: tuple[str, ...]
    deleted: tuple[str, ...]
    rows: int
    """Events, decisions and offers in the store."""
    other_entries: tuple[str, ...]
    """The ids of entries that have some of the same words or the same secret, now or in their history."""
    other_files: tuple[str, ...]
    """Files beside memory that quote the entry, and that cortexd did not write."""


@dataclass(frozen=True, slots=True)
class Purger:
    editor: Editor
    audit: Path
    """The router's."""

    def purge(self, ids: Sequence[str]) -> Purged:
        try:
            return self._purge(ids)
        except OSError as error:
            raise UnavailableError(
                f"the purge is not complete: {error.filename}: {error.strerror}; put that right and run it again"
            ) from error
        except UnreadableError as error:
            raise UnavailableError(f"the purge is not complete: {self.audit}: {error}") from error

    def _purge(self, ids: Sequence[str]) -> Purged:
        store, folder = self.editor.shared.store, self.editor.folder
        survey = self.editor.survey()
        tracked = [*survey.after.records, *survey.files.untracked]
        records = [*tracked, *backed_up_only(self.editor, tracked)]
        wanted = _with_archived_copies(records, [changes.find(records, one) for one in ids])
        removals = with_pointers(survey, [Change.of(one, None) for one in wanted if one.text])
        wanted = list(dict.fromkeys([*wanted, *(changes.find(records, one.id) for one in removals if one.id)]))
        others = purged(records, wanted)
        wordings = [text for record in wanted for text in record.wordings]
        quotations = Quotations(wordings, (record.text for record in others if record.text))

        self.editor.apply(removals, ChangeCause.FORGET, back_up=False)
        rewritten = [*self._backups(wanted, others), *self._checkpoints(quotations), *self._chains(quotations)]
        quotes = partial(is_quoting_decision, quotations=quotations)
        if any(map(quotes, audit.newest_first(self.audit))):
            audit.remove_lines(self.audit, quotes)
            rewritten.append(self.audit)
        deleted = delete_damaged(store, [one.id for one in wanted], quotations)
        rows = purge_rows(store, {(str(folder.path / one.file), one.id) for one in wanted}, quotations)
        self._drop(wanted)

        gone = tuple(one.id for one in wanted if one.id)
        self.editor.shared.journal.decision("memory", f"purge: {', '.join(gone)}", self.editor.call.revision.number)
        alike = Quotations(wordings)
        return Purged(
            gone,
            tuple(map(str, rewritten)),
            tuple(map(str, deleted)),
            rows,
            tuple(one.id for one in others if any(map(alike.occur_in, one.wordings))),
            tuple(map(str, _quoting(folder.path, survey.files.contents, quotations))),
        )

    def _drop(self, wanted: Sequence[LedgerRecord]) -> None:
        store, home = self.editor.shared.store, self.editor.folder.key
        with store.writing(must_last=True):
            ledger = load_ledger(store, home)
            swap_ledger(store, home, ledger, replace(ledger, records=purged(ledger.records, wanted)))
        try:
            store.scrub()
        except StoreError:
            # Without the record there would be no id with which to try again.
            with store.writing(must_last=True):
                now = load_ledger(store, home)
                gone = [one.changed(None, datetime.now(UTC), ChangeCause.FORGET) if one.text else one for one in wanted]
                swap_ledger(store, home, now, replace(now, records=(*now.records, *gone)))
            raise

    def _backups(self, wanted: Sequence[LedgerRecord], others: Sequence[LedgerRecord]) -> Iterator[Path]:
        for file in {one.file for one in wanted}:
            texts = {text for one in wanted if one.file == file for text in one.wordings}
            texts -= {one.text for one in others if one.file == file}
            for path in backups_of(file, self.editor.backups) if texts else ():
                if _rewrite(path, partial(without_entries, self.editor.folder, file, unwanted=list(texts))):
                    yield path

    def _checkpoints(self, quotations: Quotations) -> Iterator[Path]:
        home = self.editor.call.home
        recovery = recovery_path(home)
        if recovery.parent.is_dir():
            with hermes_lock(recovery):
                paths = [recovery, *(path for path, _ in read_checkpoints(home))]
                edit = partial(checkpoints.with_body_edited, edit=quotations.removed_from)
                yield from [path for path in paths if _rewrite(path, edit)]

    def _chains(self, quotations: Quotations) -> Iterator[Path]:
        for name in (chains.CHAINS_FILE, chains.CONFLICTS_FILE):
            if (path := memories_folder(self.editor.call.home) / name).exists():
                with hermes_lock(path):
                    if _rewrite(path, lambda log: chains.without(log, quotations.occur_in, quotations.include)):
                        yield path


def backed_up_only(editor: Editor, records: Sequence[LedgerRecord]) -> list[LedgerRecord]:
    """Entries that the ledger has let go, or lost, and that a backup still holds."""
    now = datetime.now(UTC)
    backups = {path: backed_up_file(path) for path in sorted(editor.backups.glob("*.md.*"))}
    copies = ((file, read_entries(editor.folder, file, now, path)) for path, file in backups.items())
    return untracked(records, ((file, text, one.modified) for file, one in copies for text in one.entries or ()))


def _with_archived_copies(records: Sequence[LedgerRecord], wanted: Sequence[LedgerRecord]) -> list[LedgerRecord]:
    """An entry that went to the archive, or came from it, has a record on each side."""
    archived = {text for one in wanted if one.file == ARCHIVE for text in one.wordings}
    wordings = {text for one in wanted for text in one.wordings}
    copies = (
        one
        for one in records
        if (one.file == ARCHIVE and one.last_wording in wordings) or (not one.text and one.last_wording in archived)
    )
    return list(dict.fromkeys([*wanted, *copies]))


def _rewrite(path: Path, edit: Callable[[str], str]) -> bool:
    """The file keeps its date, by which the oldest of its kind is known."""
    try:
        decoded = read_text(path)
    except MissingError:
        return False
    except UnreadableError as error:
        raise UnavailableError(f"the purge is not complete: {path}: {error}; delete it and run this again") from error
    if (text := edit(decoded.text)) == decoded.text:
        return False
    if decoded.notice:
        raise BadInputError(f"the purge is not complete: {path} was not changed, because {decoded.notice}")
    status = path.stat()
    write_atomically(path, text.encode())
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    return True


def _quoting(folder: Path, memory_files: Collection[str], quotations: Quotations) -> Iterator[Path]:
    """The memory files are left out, since their entries are reported by id."""
    for path in sorted(folder.rglob("*")):
        try:
            if path.name not in memory_files and quotations.occur_in(read_text(path).text):
                yield path
        except UnreadableError:
            continue
