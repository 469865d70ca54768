"""Noticing that most of a memory file has vanished at once."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from cortexd.hosts.formats import ARCHIVE
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.wording import vanished

FEWEST_ENTRIES = 3
WARN_FOR = timedelta(days=7)
_TOPICS = "the topic files"


class Loss(Struct, frozen=True):
    file: str
    at: datetime
    ids: tuple[str, ...]
    """Of the entries that vanished at once."""
    had: int
    """How many entries the file had."""

    @property
    def summary(self) -> str:
        return vanished(len(self.ids), self.had, self.file)


def current_losses(
    known: Sequence[Loss],
    before: Sequence[LedgerRecord],
    after: Sequence[LedgerRecord],
    main_files: Collection[str],
    now: datetime,
) -> tuple[Loss, ...]:
    """`before` and `after` are on each side of a change that cortexd did not make. A loss ends when most is back."""

    def group(record: LedgerRecord) -> str:
        return record.file if record.file in (*main_files, ARCHIVE) else _TOPICS

    def has_moved(record: LedgerRecord) -> bool:
        return any(record.last_wording in one.text for one in after if one.text and one.file != ARCHIVE)

    present = {record.id for record in after if record.text}
    lasting = [one for one in known if now - one.at < WARN_FOR and 2 * len(set(one.ids) - present) > len(one.ids)]
    for file in (*main_files, _TOPICS) if main_files else ():
        old, new = ([record for record in side if group(record) == file and record.text] for side in (before, after))
        gone = tuple(record.id for record in old if record.id not in present and not has_moved(record))
        # When the agent merges entries, most of them go, but most of the text stays.
        if len(gone) >= FEWEST_ENTRIES and 2 * len(gone) > len(old) and 2 * _size(new) < _size(old):
            lasting.append(Loss(file, now, gone, len(old)))
    return tuple(lasting)


def _size(records: Sequence[LedgerRecord]) -> int:
    return sum(len(record.last_wording) for record in records)
