"""What each of a person's requests would change. The terminal and the chat both show a plan, and then apply it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cortexd.errors import BadInputError
from cortexd.hosts.formats import ARCHIVE, Room
from cortexd.memory import changes
from cortexd.memory.assessment import Assessment
from cortexd.memory.changes import Change
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.memory.report import Entry
from cortexd.memory.service.editing import Editor
from cortexd.memory.service.surveys import Survey
from cortexd.memory.tidy import LONG_FALSE, TidyReason
from cortexd.memory.wording import TIDY_REASONS
from cortexd.text.wording import count

_DONE = {
    ChangeCause.FIX: "Corrected",
    ChangeCause.REWORD: "Reworded",
    ChangeCause.FORGET: "Forgot",
    ChangeCause.TIDY: "Archived",
}
_OVERFLOW = "lost, and there was no room to restore it"


@dataclass(frozen=True, slots=True)
class ChangePlan:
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

    def room_gained(self, survey: Survey) -> dict[str, tuple[Room, Room]]:
        """For each file that has a limit and changes, before and after."""
        return {
            file: (before, _room_after(survey, own))
            for file, before in survey.files.rooms().items()
            if (own := [change for change in self.changes if change.file == file])
        }


def fix(survey: Survey, ids: Sequence[str]) -> ChangePlan:
    chosen = {record.id for record in changes.present(survey.after.records, ids)}
    entries = [one for one in (*survey.assessments, *survey.archived) if one.record.id in chosen] or survey.assessments
    false = [one for one in entries if one.objections]
    return ChangePlan(
        ChangeCause.FIX,
        [Change.of(one.record, one.corrected) for one in false if one.corrected],
        reasons={one.record.id: objection(one) for one in false if one.corrected},
        left={one.record.id: objection(one) for one in false if not one.corrected},
    )


def edit(survey: Survey, entry_id: str, text: str) -> ChangePlan:
    (record,) = changes.present(survey.after.records, [entry_id])
    return ChangePlan(ChangeCause.REWORD, [changes.rewording(record, text)])


def forget(survey: Survey, ids: Sequence[str]) -> ChangePlan:
    removals = [Change.of(one, None) for one in changes.present(survey.after.records, ids)]
    return ChangePlan(ChangeCause.FORGET, with_pointers(survey, removals))


def with_pointers(survey: Survey, removals: Sequence[Change]) -> list[Change]:
    """When a topic file goes, so do the lines of the index that point to nothing else."""
    files, going = survey.files, {change.id for change in removals}
    emptied = {one.file for one in removals if all(record.id in going for record in files.present(one.file))}
    lines = (record for record in files.present(files.layout.files[0]) if record.id not in going)
    dead = (one for one in lines if (to := survey.folder.format.pointers(one.last_wording)) and emptied.issuperset(to))
    return [*removals, *(Change.of(record, None) for record in dead)]


def undo(survey: Survey, entry_id: str | None, version: int | None = None) -> ChangePlan:
    records = survey.after.records
    if entry_id is None:
        return ChangePlan(ChangeCause.UNDO, changes.undoing_the_last_command(records))
    if version is None:
        return ChangePlan(ChangeCause.UNDO, [changes.undoing(changes.find(records, entry_id))])
    return ChangePlan(ChangeCause.RESTORE, [changes.restoring(changes.find(records, entry_id), version)])


def tidy(survey: Survey, entries: Sequence[Entry], ids: Sequence[str]) -> ChangePlan:
    """With `ids`, just those entries go, for whatever reason."""
    chosen = [record.id for record in changes.present(survey.after.records, ids)]
    if archived := set(chosen) - {entry.id for entry in entries}:
        raise BadInputError(f"{min(archived)} is in the archive already")
    candidates = [one for one in entries if (one.id in chosen if chosen else one.tidy)]
    secrets = [one.id for one in candidates if TidyReason.SECRET in one.tidy]
    going = [one for one in candidates if one.id not in secrets]
    reasons = {entry.id: "; ".join(_why(entry, reason) for reason in entry.tidy) or "you asked" for entry in going}
    records = survey.after.records
    moves = [Change.of(changes.find(records, one.id), None, ", ".join(one.tidy) or "tidied") for one in going]
    moves = with_pointers(survey, moves)
    return ChangePlan(
        ChangeCause.TIDY,
        moves,
        {change.id: reasons.get(change.id, "its topic goes") for change in moves},
        dict.fromkeys(secrets, "it holds a secret, which is sent to the model in every session"),
    )


def restore(survey: Survey, ids: Sequence[str]) -> ChangePlan:
    """Bring entries back from the archive, or with no `ids`, those that vanished at once."""
    records = survey.after.records
    if ids:
        found = list(dict.fromkeys(changes.find(records, one) for one in ids))
        if loaded := [one.id for one in found if one.text and one.file != ARCHIVE]:
            raise BadInputError(f"{loaded[0]} is in memory already")
        back = [changes.unarchiving(records, one) if one.text else Change.of(one, one.last_wording) for one in found]
        return ChangePlan(ChangeCause.RESTORE, _with_former_pointers(survey, back))
    lost = dict.fromkeys(one for loss in survey.after.losses for one in loss.ids)
    if not lost:
        raise BadInputError("no entries have vanished at once; give the id of an archived or removed entry")
    returning: list[Change] = []
    overflow = []
    for record in (one for wanted in lost for one in records if one.id == wanted and not one.text):
        change = Change.of(record, record.last_wording)
        own = [one for one in (*returning, change) if one.file == record.file]
        if record.file not in survey.files.layout.limits or _room_after(survey, own).share <= 1:
            returning.append(change)
        else:
            overflow.append(record)
    return ChangePlan(ChangeCause.RESTORE, returning, overflow=overflow)


def _with_former_pointers(survey: Survey, back: Sequence[Change]) -> list[Change]:
    index, pointers = survey.files.layout.files[0], survey.folder.format.pointers
    missing = {change.file for change in back} - {
        *survey.files.layout.files,
        *(pointers(survey.files.contents[index].text) or ()),
    }
    removed = (one for one in survey.after.records if one.file == index and not one.text)
    last = {to[0]: one for one in reversed(list(removed)) if (to := pointers(one.last_wording)) and to[0] in missing}
    ids = {change.id for change in back}
    return [*back, *(Change.of(one, one.last_wording) for one in last.values() if one.id not in ids)]


def _room_after(survey: Survey, own: Sequence[Change]) -> Room:
    form, file = survey.folder.format, own[0].file
    text = changes.edited(form, survey.files.contents[file].text, own)
    return form.room(file, text or "", survey.files.layout.limits[file])


def objection(entry: Assessment) -> str:
    return "; ".join(entry.objections)


def _why(entry: Entry, reason: TidyReason) -> str:
    if reason is TidyReason.REPEAT:
        return f"{entry.repeats or Path(entry.said_by or '').name} says the same"
    if reason is TidyReason.FALSE:
        return f"it has been false for over {LONG_FALSE.days} days"
    return TIDY_REASONS[reason]
