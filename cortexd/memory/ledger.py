"""The dates and the history that Hermes does not keep.

A record follows one entry through its wordings. Hermes does not say which entry it replaced, so a new entry that
resembles one that has just gone is taken for its rewording. Either way the old words stay here and can be restored.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from cortexd.hosts.formats import ARCHIVE
from cortexd.memory.links import Link, carried
from cortexd.text.digest import digest

MAX_VERSIONS = 20
MAX_REMOVED = 200
KEEP_REMOVED = timedelta(days=90)
_REWORDING_WINDOW = timedelta(minutes=5)
"""An agent often rewords in two steps: remove, then add."""
_ALIKE = 0.5
_MAX_COMPARISONS = 2_500


class ChangeCause(StrEnum):
    EDIT = "edit"
    """By the agent or by hand."""
    FIX = "fix"
    FORGET = "forget"
    UNDO = "undo"
    RESTORE = "restore"
    REWORD = "reword"
    """By `memory edit`."""
    TIDY = "tidy"
    """Moved to the archive."""


class Version(Struct, frozen=True, omit_defaults=True):
    text: str | None
    """None when the entry was removed."""
    at: datetime
    cause: ChangeCause = ChangeCause.EDIT
    alarms: tuple[Link, ...] = ()
    """The links that were broken when it was reworded, so that they come back with it."""


class Witness(Struct, frozen=True):
    """The server that had a port when an entry about it was last true, so that it can be found if it moves."""

    port: int
    identity: str
    """Empty when the process could not be identified."""
    other_ports: tuple[int, ...]
    pid: int | None = None


class LedgerRecord(Struct, frozen=True, omit_defaults=True):
    id: str
    file: str
    first_seen: datetime
    versions: tuple[Version, ...]
    """Oldest first."""
    last_confirmed: datetime | None = None
    contradicted_since: datetime | None = None
    """In any world."""
    witnesses: tuple[Witness, ...] = ()
    links: tuple[Link, ...] = ()
    """Of its last wording."""
    origin: str | None = None
    """For an archived entry, the file that it was meant for."""

    @property
    def salt(self) -> str:
        return digest(f"{self.id} {self.first_seen.timestamp()}")[:16]

    @property
    def text(self) -> str | None:
        return self.versions[-1].text

    @property
    def last_wording(self) -> str:
        return self.text or next((version.text for version in reversed(self.versions) if version.text), "")

    @property
    def wordings(self) -> list[str]:
        return [version.text for version in self.versions if version.text]

    @property
    def written_at(self) -> datetime:
        """When it came to have these words. Bringing old words back does not make them new."""
        if self.versions[-1].cause in (ChangeCause.UNDO, ChangeCause.RESTORE):
            return next(version.at for version in self.versions if version.text == self.text)
        return self.versions[-1].at

    @property
    def known_at(self) -> datetime:
        """What its age is counted from."""
        return max(self.written_at, self.last_confirmed or self.written_at)

    @property
    def undoable(self) -> list[Version]:
        """The versions as a stack, from which each undo has taken one."""
        stack: list[Version] = []
        for version in self.versions:
            stack = stack[:-1] if version.cause is ChangeCause.UNDO and len(stack) > 1 else [*stack, version]
        return stack

    def changed(self, text: str | None, at: datetime, cause: ChangeCause) -> "LedgerRecord":
        versions, links, old = list(self.versions), self.links, self.last_wording
        if text and text != old:
            alarms = tuple(link for link in links if link.broken_at)
            versions = [replace(one, alarms=alarms) if one.text == old else one for one in versions]
            earlier = next((one.alarms for one in versions if one.text == text), ())
            links = earlier or tuple(carried(links, old, text))
        versions.append(Version(text, at, cause))
        return replace(
            self, versions=tuple(versions[-MAX_VERSIONS:]), last_confirmed=None, contradicted_since=None, links=links
        )


def reconcile(
    records: Sequence[LedgerRecord], file: str, texts: Sequence[str], modified: datetime
) -> tuple[LedgerRecord, ...]:
    """The records once `file` is seen to hold `texts`: its entries in their order, then all the others."""
    own = [record for record in records if record.file == file]
    if [record.text for record in own if record.text] == list(texts):
        return tuple(records)
    known = {record.last_wording: record for record in sorted(own, key=lambda record: record.text is not None)}
    found = {text: _returned(known[text], text, modified) for text in texts if text in known}
    kept = {record.id for record in found.values()}
    gone = [record for record in own if record.id not in kept]
    recent = [record for record in gone if record.text or _has_just_gone(record, modified)]
    if file == ARCHIVE:  # Its entries come and go one at a time, and many are alike.
        recent = [record for record in recent if record.text]
    for text, record in _rewordings([text for text in texts if text not in found], recent):
        found[text] = (record if record.text else _without_removal(record)).changed(text, modified, ChangeCause.EDIT)
        gone.remove(record)
    taken = {record.id for record in records}
    elsewhere = {record.last_wording: record for record in records if record.file != file}
    for text in texts:
        if text not in found:
            found[text] = _new_record(_new_id(text, taken), file, text, modified, elsewhere.get(text))
            taken.add(found[text].id)
    removed = [_removed(record, modified) if record.text else record for record in gone]
    others = [record for record in records if record.file != file]
    in_order = [*(found[text] for text in texts), *_worth_keeping(removed, modified), *others]
    return tuple(sorted(in_order, key=lambda record: record.file))


def untracked(records: Sequence[LedgerRecord], copies: Iterable[tuple[str, str, datetime]]) -> list[LedgerRecord]:
    """A removed record for each text among `copies` that no record has. It gets the id that it had, if that is free."""
    known = {(record.file, text) for record in records for text in record.wordings}
    taken, found = {record.id for record in records}, []
    for file, text, at in copies:
        if (file, text) not in known:
            found.append(LedgerRecord(_new_id(text, taken), file, at, (Version(text, at), Version(None, at))))
            known.add((file, text))
            taken.add(found[-1].id)
    return found


def purged(records: Sequence[LedgerRecord], unwanted: Sequence[LedgerRecord]) -> tuple[LedgerRecord, ...]:
    """Without those records, and without their wordings in the past of another, where a merge can leave them."""
    ids = {record.id for record in unwanted if record.id}
    texts = {(record.file, text) for record in unwanted for text in record.wordings}
    result = []
    for record in records:
        past = (version for version in record.versions[:-1] if (record.file, version.text) not in texts)
        kept = replace(record, versions=(*past, record.versions[-1]))
        if record.id not in ids and record not in unwanted and kept.wordings:
            result.append(kept)
    return tuple(result)


def _new_record(new_id: str, file: str, text: str, at: datetime, copied: LedgerRecord | None) -> LedgerRecord:
    """An entry that moves between memory and the archive keeps its age and its links."""
    if copied and ARCHIVE in (file, copied.file):
        written = next(version.at for version in copied.versions if version.text == text)
        return replace(copied, id=new_id, file=file, versions=(Version(text, written),), origin=None)
    return LedgerRecord(new_id, file, at, (Version(text, at),))


def _removed(record: LedgerRecord, at: datetime) -> LedgerRecord:
    return replace(record, versions=(*record.versions, Version(None, at))[-MAX_VERSIONS:])


def _returned(record: LedgerRecord, text: str, at: datetime) -> LedgerRecord:
    """A file that was caught half-saved, or moved away for a moment, leaves no trace."""
    if record.text:
        return record
    return _without_removal(record) if _has_just_gone(record, at) else record.changed(text, at, ChangeCause.EDIT)


def _without_removal(record: LedgerRecord) -> LedgerRecord:
    return replace(record, versions=record.versions[:-1])


def _has_just_gone(record: LedgerRecord, at: datetime) -> bool:
    removal = record.versions[-1]
    return removal.cause is ChangeCause.EDIT and at - removal.at < _REWORDING_WINDOW


def _rewordings(texts: Sequence[str], records: Sequence[LedgerRecord]) -> Iterable[tuple[str, LedgerRecord]]:
    """The most alike pairs first, each text and each record once."""
    if len(texts) * len(records) > _MAX_COMPARISONS:
        return []
    scored = [(_likeness(text, record.last_wording), text, record) for text in texts for record in records]
    pairs: dict[str, LedgerRecord] = {}
    for likeness, text, record in sorted(scored, key=lambda pair: -pair[0]):
        if likeness >= _ALIKE and text not in pairs and record not in pairs.values():
            pairs[text] = record
    return pairs.items()


def _likeness(first: str, second: str) -> float:
    words = [re.findall(r"[\u3040-\u9fff]|\w+", text[:1_000].casefold()) for text in (first, second)]
    return SequenceMatcher(None, words[0], words[1], autojunk=False).ratio()


def _new_id(text: str, taken: Collection[str]) -> str:
    while (hashed := digest(text))[:4] in taken:
        text = hashed
    return hashed[:4]


def _worth_keeping(removed: Sequence[LedgerRecord], now: datetime) -> list[LedgerRecord]:
    newest_first = sorted(removed, key=lambda record: (record.versions[-1].at, record.id), reverse=True)
    return [record for record in newest_first[:MAX_REMOVED] if now - record.versions[-1].at < KEEP_REMOVED]
