"""`/cortex memory`. A change is shown first, and made when the same chat answers `yes`.

A chat can be quoted back to the model, so a flagged entry is named by its id alone.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cachetools import TTLCache

from cortexd.errors import BadInputError
from cortexd.hosts.formats import ARCHIVE
from cortexd.memory import changes
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.memory.report import Entry
from cortexd.memory.service import plans
from cortexd.memory.service.editing import Editor
from cortexd.memory.service.plans import ChangePlan
from cortexd.memory.service.surveys import Survey
from cortexd.memory.wording import NEARLY_FULL
from cortexd.text.secrets import preview
from cortexd.text.wording import count, printable

PENDING_SECONDS = 600
_MAX_PENDING = 256
_MAX_LISTED = 10
_SHORT, _WHOLE = 90, 600
_COMMAND = "/cortex memory"
_USAGE = f"""\
{_COMMAND}: what is no longer true, and how full memory is
{_COMMAND} list | archive: the entries, with their ids
{_COMMAND} fix [ID] | edit ID NEW TEXT | forget ID | confirm ID
{_COMMAND} tidy [ID] | restore [ID] | undo [ID]
A change is shown first. `{_COMMAND} yes` makes it."""


class PendingChanges:
    """The change that each chat was last shown."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: TTLCache[tuple[Path, str], Callable[[Editor], str]] = TTLCache(_MAX_PENDING, PENDING_SECONDS)

    def put(self, chat: tuple[Path, str], change: Callable[[Editor], str]) -> None:
        with self._lock:
            self._waiting[chat] = change

    def take(self, chat: tuple[Path, str]) -> Callable[[Editor], str] | None:
        with self._lock:
            return self._waiting.pop(chat, None)


@dataclass(frozen=True, slots=True)
class ChatCommand:
    editor: Editor
    survey: Survey
    entries: Callable[[], Sequence[Entry]]
    is_clean: Callable[[str], bool]
    pending: PendingChanges
    chat: tuple[Path, str]

    def run(self, args: str) -> str:
        action, *rest = args.split(maxsplit=1) or ["show"]
        action, text = action.lower(), "".join(rest)
        ids = [one for one in text.replace(",", " ").split() if one not in ("--yes", "-y")]
        views: dict[str, Callable[[], Iterator[str]]] = {
            "show": self._show,
            "list": partial(self._list, *self.survey.files.layout.files),
            "archive": partial(self._list, ARCHIVE),
        }
        try:
            if action in views:
                return "\n".join(views[action]())
            waiting = self.pending.take(self.chat)
            if action in ("yes", "y"):
                return (
                    waiting(self.editor)
                    if waiting
                    else f"No change is waiting. One waits for {PENDING_SECONDS // 60} minutes."
                )
            if action in ("no", "n", "cancel"):
                return "Nothing was changed."
            if action == "confirm" and ids:
                return self._confirm(ids)
            plan = self._plan(action, ids, text)
            return "\n".join(self._propose(plan)) if plan else _USAGE
        except BadInputError as error:
            return (
                printable(error)
                .replace("cortexd memory history", f"{_COMMAND} list")
                .replace("cortexd memory", _COMMAND)
            )

    def _plan(self, action: str, ids: list[str], text: str) -> ChangePlan | None:
        match action, ids:
            case "fix", _:
                return plans.fix(self.survey, ids)
            case "edit", [entry_id, _, *_]:
                wording = text.split(maxsplit=1)[1]
                if not self.is_clean(wording):
                    raise BadInputError("that wording looks like prompt injection, so nothing was changed")
                return plans.edit(self.survey, entry_id, wording)
            case "forget", [_, *_]:
                return plans.forget(self.survey, ids)
            case "tidy", _:
                return plans.tidy(self.survey, self.entries(), ids)
            case "restore", _:
                return plans.restore(self.survey, ids)
            case "undo", [] | [_]:
                return plans.undo(self.survey, next(iter(ids), None))
        return None

    def _show(self) -> Iterator[str]:
        entries = [one for one in self.survey.assessments if self._may_see(one.record)]
        false = [one for one in entries if one.objections]
        total = count(len(entries), "entry", "entries")
        yield (
            f"{len(false)} of {total} {'is' if len(false) == 1 else 'are'} no longer true."
            if false
            else f"Nothing is contradicted in {total}."
        )
        for one in false[:_MAX_LISTED]:
            yield f"✗ {one.record.id} {self._quoted(one.text)}"
            yield f"    {self._evidence(one.text, plans.objection(one))}"
            if one.corrected:
                yield f"    `{_COMMAND} fix {one.record.id}` corrects it."
        if len(false) > _MAX_LISTED:
            yield f"and {len(false) - _MAX_LISTED} more"
        if unmended := next((one.record.id for one in false if not one.corrected), None):
            yield _next_steps(unmended)
        yield from self._room()
        yield from (f"⚠️ {notice}" for notice in self.survey.notices())
        yield f"More: `{_COMMAND} help`"

    def _room(self) -> Iterator[str]:
        files = self.survey.files
        for file, room in files.rooms().items():
            if file in files.layout.in_use:
                advice = f" `{_COMMAND} tidy` makes room." if room.share >= NEARLY_FULL else ""
                yield f"{file} is {room.share:.0%} full ({room.chars:,} of {room.limit:,} characters).{advice}"
                yield from (f"⚠️ {file}: {one}" for one in (files.contents[file].notice, room.notice) if one)
        for loss in self.survey.after.losses:
            yield f"⚠️ {loss.summary}. `{_COMMAND} restore` brings them back."
        if archived := sum(entry.origin in self.survey.files.layout.in_use for entry in self.survey.files.archive):
            yield f"The archive has {count(archived, 'entry', 'entries')}."

    def _list(self, *files: str) -> Iterator[str]:
        records = list(filter(self._may_see, self.survey.files.present(*files)))
        most = 4 * _MAX_LISTED
        yield from (f"{one.id} {self._quoted(one.last_wording)}" for one in records[-most:])
        if len(records) > most:
            yield f"These are the last {most} of {len(records)}."
        elif not records:
            yield "There are no entries."

    def _confirm(self, ids: Sequence[str]) -> str:
        records = changes.present(list(filter(self._may_see, self.survey.after.records)), ids)
        false = [
            one for one in (*self.survey.assessments, *self.survey.archived) if one.record in records and one.objections
        ]

        def confirm(editor: Editor) -> str:
            editor.confirm(records)
            return f"✓ Confirmed {count(len(records), 'entry', 'entries')}."

        if not false:
            return confirm(self.editor)
        self.pending.put(self.chat, confirm)
        lines = (
            f"{one.record.id} {self._quoted(one.text)} would stand, "
            f"although {self._evidence(one.text, plans.objection(one))}."
            for one in false
        )
        return "\n".join([*lines, f"Send `{_COMMAND} yes` to accept that."])

    def _propose(self, plan: ChangePlan) -> Iterator[str]:
        hidden = {record.id for record in self.survey.after.records if not self._may_see(record)}
        shown = [change for change in plan.changes if change.id not in hidden][: 4 * _MAX_LISTED]
        plan = replace(plan, changes=shown, left={one: why for one, why in plan.left.items() if one not in hidden})
        is_tidy = plan.cause is ChangeCause.TIDY
        chars = _WHOLE if len(shown) <= 3 else _SHORT
        for change in shown:
            reason = plan.reasons.get(change.id)
            yield f"{change.id} in {change.file}" + (f": {self._evidence(change.old or '', reason)}" if reason else "")
            yield from (
                f"  {sign} {self._quoted(text, chars)}" for sign, text in (("−", change.old), ("+", change.new)) if text
            )
        for entry_id, why in list(plan.left.items())[:_MAX_LISTED]:
            text = changes.find(self.survey.after.records, entry_id).last_wording
            yield f"{entry_id} is left as it is: {self._evidence(text, why)}."
        if plan.left and is_tidy:
            yield "A secret belongs in the agent's .env, with only its name in memory. Then change it."
        elif plan.left:
            yield _next_steps(next(iter(plan.left)))
        if not (shown or plan.overflow):
            yield "Nothing can be moved to the archive." if is_tidy else "There is nothing to change."
            return
        if is_tidy:
            for file, (before, after) in plan.room_gained(self.survey).items():
                yield f"Moving these to the archive frees {before.chars - after.chars:,} characters of {file}."
        if plan.overflow:
            yield f"{len(plan.overflow)} more would not fit, and would go to the archive."
        self.pending.put(self.chat, partial(_apply, plan))
        yield f"Nothing has changed yet. Send `{_COMMAND} yes` to do this."

    def _may_see(self, record: LedgerRecord) -> bool:
        return (record.origin or record.file) in self.survey.files.layout.in_use

    def _quoted(self, text: str, chars: int = _SHORT) -> str:
        """As code, so that it cannot become a link or a mention."""
        if not self.is_clean(text):
            return "(withheld: it may be prompt injection)"
        return "`{}`".format(printable(preview(text, chars)).replace("`", "'"))

    def _evidence(self, text: str, observed: str) -> str:
        return (
            printable(observed)
            if self.is_clean(text) and self.is_clean(observed)
            else "run `cortexd memory` to see why"
        )


def _apply(plan: ChangePlan, editor: Editor) -> str:
    plan.apply(editor)
    way_back = "" if plan.cause is ChangeCause.UNDO else f" `{_COMMAND} undo` takes it back."
    return f"✓ {plan.outcome}{way_back} The agent has the new memory from its next session."


def _next_steps(entry_id: str) -> str:
    return (
        f"Reword an entry with `{_COMMAND} edit {entry_id} NEW TEXT`, remove it with `{_COMMAND} forget {entry_id}`, "
        f"or accept the change with `{_COMMAND} confirm {entry_id}`."
    )
