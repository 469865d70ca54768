"""Changes that a person asks for: what each would do to a file and to the ledger."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from cortexd.errors import BadInputError
from cortexd.hosts.formats import MemoryFormat
from cortexd.memory.archive import USUAL_ORIGIN
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.text.secrets import MASK


@dataclass(frozen=True, slots=True)
class Change:
    id: str
    file: str
    old: str | None
    """None brings a removed entry back."""
    new: str | None
    """None removes the entry."""
    archive_as: str | None = None
    """Why a removed entry goes to the archive, if it does."""
    origin: str | None = None
    """Of an entry of the archive."""

    @classmethod
    def of(cls, record: LedgerRecord, new: str | None, archive_as: str | None = None) -> "Change":
        return cls(record.id, record.file, record.text, new, archive_as, record.origin)


def find(records: Sequence[LedgerRecord], wanted: str) -> LedgerRecord:
    for record in records:
        if wanted and record.id == wanted.lower():
            return record
    raise BadInputError(f'no entry has the id "{wanted}"; `cortexd memory` and `cortexd memory history` list them')


def present(records: Sequence[LedgerRecord], ids: Iterable[str]) -> list[LedgerRecord]:
    """Each once, however often it is asked for."""
    found = list(dict.fromkeys(find(records, wanted) for wanted in ids))
    for record in found:
        if record.text is None:
            raise BadInputError(
                f"{record.id} has been removed; `cortexd memory undo {record.id}` brings it back, "
                f"and `cortexd memory forget --purge {record.id}` destroys its copies"
            )
    return found


def undoing(record: LedgerRecord) -> Change:
    """One step back, whoever took it."""
    if len(record.undoable) < 2:
        raise BadInputError(f"{record.id} has no earlier wording; `cortexd memory forget {record.id}` removes it")
    earlier = record.undoable[-2]
    return Change.of(record, earlier.text, "tidied" if earlier.cause is ChangeCause.TIDY else None)


def undoing_the_last_command(records: Sequence[LedgerRecord]) -> list[Change]:
    """The agent's own edits are undone only by id, since it may have made one since the person last looked."""
    tops = [(record.undoable[-1], record) for record in records if len(record.undoable) > 1]
    times = [top.at for top, _ in tops if top.cause is not ChangeCause.EDIT]
    if not times:
        raise BadInputError(
            "nothing that you asked for is left to undo; for another change give an id from `cortexd memory history`"
        )
    return [undoing(record) for top, record in tops if top.at == max(times)]


def restoring(record: LedgerRecord, number: int) -> Change:
    """Back to the version with that number in the entry's history, which counts from 1."""
    if not 1 <= number <= len(record.versions):
        raise BadInputError(
            f"{record.id} has versions 1 to {len(record.versions)}; see `cortexd memory history {record.id}`"
        )
    if record.versions[number - 1].text == record.text:
        raise BadInputError(f"{record.id} is already as it was in version {number}, so nothing was written")
    return Change.of(record, record.versions[number - 1].text)


def rewording(record: LedgerRecord, text: str) -> Change:
    """`text` is as a person typed it."""
    wording = text.replace("\r\n", "\n").strip()
    if not wording:
        raise BadInputError(
            f"the new wording is empty, so nothing was written; `cortexd memory forget {record.id}` removes it"
        )
    if MASK in wording and MASK not in record.last_wording:
        raise BadInputError(f"{MASK} stands for a secret, which would be lost, so nothing was written; leave it out")
    if wording == record.text:
        raise BadInputError(f"{record.id} already says that, so nothing was written")
    return Change.of(record, wording)


def unarchiving(records: Sequence[LedgerRecord], archived: LedgerRecord) -> Change:
    """Back into the file that it was meant for, under the id that it had there, if it had one."""
    file = archived.origin or USUAL_ORIGIN
    former = (one.id for one in records if one.file == file and not one.text and one.last_wording == archived.text)
    return Change(next(former, archived.id), file, None, archived.text)


def edited(form: MemoryFormat, text: str, changes: Sequence[Change]) -> str | None:
    return form.edited(changes[0].file, text, [(change.old, change.new) for change in changes])


def applied(form: MemoryFormat, text: str, changes: Sequence[Change], limit: int | None) -> str | None:
    """The file's text afterwards. A file may stay past its limit, but not grow there."""
    file, result = changes[0].file, edited(form, text, changes)
    if limit and (after := form.room(file, result or "", limit)).share > max(1, form.room(file, text, limit).share):
        raise BadInputError(
            f"{file} would be {after.share:.0%} full ({after.chars:,} of {limit:,} characters), so nothing was "
            "written; make room with `cortexd memory tidy` or `cortexd memory forget ID`"
        )
    return result


def require_unchanged(change: Change, entries: Sequence[str]) -> None:
    if change.old is not None and change.old not in entries:
        raise BadInputError(f"{change.id} has just been changed by something else, so nothing was written; look again")


def recorded(
    records: Sequence[LedgerRecord], changes: Sequence[Change], cause: ChangeCause, at: datetime
) -> tuple[LedgerRecord, ...]:
    """An entry that comes to equal another is merged into it, as Hermes would, and so counts as removed."""
    wanted = {change.id: change for change in changes}
    standing = {(record.file, record.text) for record in records if record.id not in wanted}
    result = []
    for record in records:
        if (change := wanted.get(record.id)) and change.file == record.file:
            record = record.changed(None if (change.file, change.new) in standing else change.new, at, cause)
            standing.add((change.file, change.new))
        result.append(record)
    return tuple(result)
