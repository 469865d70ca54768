"""What each of a person's requests would change. The terminal and the chat both show a plan, and then apply it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cortexd.errors import BadInputError
from cortexd.hosts.hermes.memory_format import LOADED_FILES, MemoryFile
from cortexd.memory import changes
from cortexd.memory.assessment import Assessment
from cortexd.memory.changes import Change
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.memory.report import Entry
from cortexd.memory.service.editing import Editor
from cortexd.memory.service.surveys import Survey
from cortexd.memory.tidy import LONG_FALSE, TidyReason
from cortexd.text.wording import count

_WHY = {
    TidyReason.EXPIRED: "its date has passed",
    TidyReason.FINISHED: "it is finished",
    TidyReason.FALSE: f"it has been false for over {LONG_FALSE.days} days",
}
_DONE = {
    ChangeCause.FIX: "Corrected",
    ChangeCause.REWORD: "Reworded",
    ChangeCause.FORGET: "Forgot",
    ChangeCause.TIDY: "Archived",
}
_OVERFLOW = "lost, and there was no room to restore it"


@dataclass(frozen=True, slots=True)
class Plan:
    cause: ChangeCause
    changes: Sequence[Change]
    reasons: Mapping[str, str] = field(default_factory=dict)
    """By id, why a change is proposed."""
    left: Mapping[str, str] = field(default_factory=dict)
    """By id, what is wrong with each entry that the plan does not mend."""
    overflow: Sequence[LedgerRecord] = ()
    """Lost entries that no longer fit, and go to the archive."""

    def apply(self, editor: Editor) -> list[Path]:
        """Gives the backups."""
        editor.archive([(record.last_wording, record.file, _OVERFLOW) for record in self.overflow])
        backups = editor.apply(self.changes, self.cause)
        if self.overflow:
            editor.dismiss_losses()
        return backups

    @property
    def outcome(self) -> str:
        overflow = f" {len(self.overflow)} more did not fit, and went to the archive." if self.overflow else ""
        return f"{_DONE.get(self.cause, 'Restored')} {count(len(self.changes), 'entry', 'entries')}.{overflow}"

    def room_gained(self, survey: Survey) -> dict[MemoryFile, tuple[int, int]]:
        """The characters of each file that changes, before and after."""
        sizes = {}
        for file in LOADED_FILES:
            if own := [change for change in self.changes if change.file is file]:
                entries = survey.files.contents[file].entries or ()
                sizes[file] = (changes.size_after(entries, ()), changes.size_after(entries, own))
        return sizes


def fix(survey: Survey, ids: Sequence[str]) -> Plan:
    chosen = {record.id for record in changes.present(survey.after.records, ids)}
    entries = [one for one in (*survey.assessments, *survey.archived) if one.record.id in chosen] or survey.assessments
    false = [one for one in entries if one.objections]
    return Plan(
        ChangeCause.FIX,
        [Change.of(one.record, one.corrected) for one in false if one.corrected],
        reasons={one.record.id: objection(one) for one in false if one.corrected},
        left={one.record.id: objection(one) for one in false if not one.corrected},
    )


def edit(survey: Survey, entry_id: str, text: str) -> Plan:
    (record,) = changes.present(survey.after.records, [entry_id])
    return Plan(ChangeCause.REWORD, [changes.rewording(record, text)])


def forget(survey: Survey, ids: Sequence[str]) -> Plan:
    return Plan(ChangeCause.FORGET, [Change.of(one, None) for one in changes.present(survey.after.records, ids)])


def undo(survey: Survey, entry_id: str | None, version: int | None = None) -> Plan:
    records = survey.after.records
    if entry_id is None:
        return Plan(ChangeCause.UNDO, changes.undoing_the_last_command(records))
    if version is None:
        return Plan(ChangeCause.UNDO, [changes.undoing(changes.find(records, entry_id))])
    return Plan(ChangeCause.RESTORE, [changes.restoring(changes.find(records, entry_id), version)])


def tidy(survey: Survey, entries: Sequence[Entry], ids: Sequence[str]) -> Plan:
    """With `ids`, just those entries go, for whatever reason."""
    chosen = [record.id for record in changes.present(survey.after.records, ids)]
    if archived := set(chosen) - {entry.id for entry in entries}:
        raise BadInputError(f"{min(archived)} is in the archive already")
    secrets = [one.id for one in entries if TidyReason.SECRET in one.tidy and one.id in (chosen or [one.id])]
    going = [one for one in entries if (one.id in chosen if chosen else one.tidy) and one.id not in secrets]
    reasons = {entry.id: "; ".join(_why(entry, reason) for reason in entry.tidy) or "you asked" for entry in going}
    return Plan(
        ChangeCause.TIDY,
        [Change.of(changes.find(survey.after.records, one.id), None, ", ".join(one.tidy) or "tidied") for one in going],
        reasons,
        dict.fromkeys(secrets, "it holds a secret, which is sent to the model in every session"),
    )


def restore(survey: Survey, ids: Sequence[str]) -> Plan:
    """Bring entries back from the archive, or with no `ids`, those that vanished at once."""
    records = survey.after.records
    if ids:
        found = list(dict.fromkeys(changes.find(records, one) for one in ids))
        if loaded := [one.id for one in found if one.text and one.file in LOADED_FILES]:
            raise BadInputError(f"{loaded[0]} is in memory already")
        return Plan(
            ChangeCause.RESTORE,
            [changes.unarchiving(records, one) if one.text else Change.of(one, one.last_wording) for one in found],
        )
    lost = dict.fromkeys(one for loss in survey.after.losses for one in loss.ids)
    if not lost:
        raise BadInputError("no entries have vanished at once; give the id of an archived or removed entry")
    returning: list[Change] = []
    overflow = []
    for record in (one for wanted in lost for one in records if one.id == wanted and not one.text):
        change = Change.of(record, record.last_wording)
        own = [one for one in (*returning, change) if one.file is record.file]
        size = changes.size_after(survey.files.contents[record.file].entries or (), own)
        if size <= survey.config.memory_limits[record.file]:
            returning.append(change)
        else:
            overflow.append(record)
    return Plan(ChangeCause.RESTORE, returning, overflow=overflow)


def objection(entry: Assessment) -> str:
    return "; ".join(entry.objections)


def _why(entry: Entry, reason: TidyReason) -> str:
    return _WHY.get(reason) or (
        f"{entry.repeats} says the same" if entry.repeats else f"{Path(entry.said_by or '').name} says the same"
    )
