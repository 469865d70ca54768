"""The actions of `cortexd memory`. They run in this process, so they need no daemon."""

import os
import shlex
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import ndiff
from pathlib import Path

from msgspec.structs import asdict

from cortexd.cli.arguments import agent_home, agent_of, piped_text
from cortexd.cli.asking import local_engine
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, confirm, say, say_json, say_table, short_path
from cortexd.core.files import read_text
from cortexd.erasure.purging import Purger, backed_up_only
from cortexd.errors import BadInputError
from cortexd.hosts.registry import host_for
from cortexd.memory import changes
from cortexd.memory.changes import Change
from cortexd.memory.claims import CatalogKind
from cortexd.memory.commands.memory import addressed, next_steps
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.memory.service import MemoryService, plans
from cortexd.memory.service.editing import Editor
from cortexd.memory.service.plans import ChangePlan
from cortexd.routing.service import RoutingService
from cortexd.routing.service.decision_log import audit_path
from cortexd.text.secrets import mask, preview
from cortexd.text.wording import count

_BEYOND_A_PURGE = """\
cortexd cannot reach these:
  The agent's own history and logs, and the prompt of a session that is still running
  The system journal or a --log-file, in which cortexd 0.1.0 quoted entries
  Wiki pages, skills, your own backups, and messages that say the same in other words
If it was a secret, change it."""
_DIFFERENCE_STYLES = {"-": Style.RED, "+": Style.GREEN, " ": Style.DIM}


def _fix(args: Namespace) -> int:
    editor = _editor(args)
    survey = editor.survey()
    plan = plans.fix(survey, args.ids)
    if args.json:
        backups = plan.apply(editor) if args.yes else []
        say_json(_as_json(plan.changes, backups) | {"applied": args.yes, "unfixable": plan.left})
        return int(bool(plan.left or (plan.changes and not args.yes)))
    if not (plan.changes or plan.left):
        say("Nothing needs correcting.")
    for entry_id, objection in plan.left.items():
        say(BAD, f" {entry_id}  ", Style.BOLD(objection))
        text = changes.find(survey.after.records, entry_id).text
        _say_difference(text, text)
        say(f"    No correction is sure to be true. {addressed(args, next_steps(entry_id))}")
        say()
    accepted = []
    for change in plan.changes:
        say(BAD, f" {change.id}  ", Style.BOLD(plan.reasons[change.id]))
        _say_difference(change.old, change.new)
        if args.yes or confirm("    Apply?"):
            accepted.append(change)
        say()
    if accepted:
        _apply(args, editor, replace(plan, changes=accepted))
    elif plan.changes:
        say("Nothing was changed.", "" if sys.stdin.isatty() else " Add --yes to apply the corrections.")
    return int(bool(plan.left) or len(accepted) < len(plan.changes))


def _tidy(args: Namespace) -> int:
    editor = _editor(args)
    survey = editor.survey()
    entries = local_engine(args).service(MemoryService).entries(editor.call, survey, Path.cwd())
    plan = plans.tidy(survey, entries, args.ids)
    room = plan.room_gained(survey)
    if args.json:
        backups = plan.apply(editor) if args.yes else []
        gained = {file: before.chars - after.chars for file, (before, after) in room.items()}
        more = {"applied": args.yes, "reasons": plan.reasons, "room_gained": gained, "secrets": list(plan.left)}
        say_json(_as_json(plan.changes, backups) | more)
        return 0
    total = sum(before.chars - after.chars for before, after in room.values())
    found = f"{count(len(plan.changes), 'entry', 'entries')} can go to the archive, which frees {total:,} characters"
    say(Style.BOLD(found if plan.changes else "Nothing is expired, finished, repeated or long false"))
    say()
    say_table((one.id, preview(one.old or "", 60), Style.DIM(plan.reasons[one.id])) for one in plan.changes)
    for file, (before, after) in room.items():
        say(f"  {file} would go from {before.share:.0%} to {after.share:.0%} full.")
    for entry_id, why in plan.left.items():
        own = editor.folder.catalogs().get(CatalogKind.ENV)
        say(DOUBTFUL, f" {entry_id}: {why}. It belongs in {short_path(own[0]) if own else 'the environment'}.")
        purge = addressed(args, f"`cortexd memory forget --purge {entry_id}`")
        say(f"    Put it there, run {purge}, and keep only its name in memory.")
    if not plan.changes:
        say(addressed(args, "`cortexd memory tidy ID` moves any entry to the archive, where the agent still finds it."))
    elif args.yes or confirm("Move them?"):
        _apply(args, editor, plan)
    else:
        say("Nothing was changed.", "" if sys.stdin.isatty() else " Add --yes to move them.")
    return 0


def _edit(args: Namespace) -> int:
    editor = _editor(args)
    survey = editor.survey()
    (record,) = changes.present(survey.after.records, [args.id])
    is_piped = args.text == ["-"] or not (args.text or sys.stdin.isatty())
    text = piped_text() if is_piped else " ".join(args.text) or _in_text_editor(record.last_wording)
    return _apply_and_show(args, editor, plans.edit(survey, args.id, text))


def _confirm(args: Namespace) -> int:
    editor = _editor(args)
    survey = editor.survey()
    records = changes.present(survey.after.records, args.ids)
    editor.confirm(records)
    if args.json:
        say_json({"confirmed": [record.id for record in records]})
        return 0
    objections = {one.record.id: plans.objection(one) for one in (*survey.assessments, *survey.archived)}
    for record in records:
        say(GOOD, f"  {record.id}  confirmed: {preview(record.last_wording, 80)}")
        if objections.get(record.id):
            say(Style.DIM(f"   It stands, although {objections[record.id]}"))
    return 0


def _forget(args: Namespace) -> int:
    if args.purge:
        return _purge(args)
    editor = _editor(args)
    return _apply_and_show(args, editor, plans.forget(editor.survey(), args.ids))


def _restore(args: Namespace) -> int:
    editor = _editor(args)
    survey = editor.survey()
    if not args.dismiss:
        return _apply_and_show(args, editor, plans.restore(survey, args.ids))
    editor.dismiss_losses()
    if args.json:
        say_json({"dismissed": len(survey.after.losses)})
    else:
        history = addressed(args, "`cortexd memory history`")
        say(GOOD, f" No entry was restored, and the warning is gone. {history} still has them.")
    return 0


def _purge(args: Namespace) -> int:
    editor = _editor(args)
    router = local_engine(args).service(RoutingService).settings(editor.call)
    done = Purger(editor, audit_path(editor.call.home, router)).purge(args.ids)
    if args.json:
        say_json(asdict(done))
        return 0
    say(GOOD, f" Purged {', '.join(done.purged)} from memory, its history and the store. This cannot be undone.")
    for verb, paths in (("Removed from", done.rewritten), ("Deleted the damaged store", done.deleted)):
        for path in paths:
            say(Style.DIM(f"  {verb} {short_path(path)}"))
    for other in done.other_entries:
        history = addressed(args, f"`cortexd memory history {other}`")
        say(DOUBTFUL, f" Entry {other} has some of the same words; see {history}")
    for path in done.other_files:
        say(DOUBTFUL, f" {short_path(path)} quotes it, and was left because cortexd did not write that text")
    say()
    for line in _BEYOND_A_PURGE.split("\n"):
        say(line)
    return 0


def _undo(args: Namespace) -> int:
    editor = _editor(args)
    survey = editor.survey()
    if lost := [one.id for one in backed_up_only(editor, survey.after.records) if one.id == (args.id or "").lower()]:
        raise BadInputError(f"{lost[0]} is only in a backup; copy it from {editor.backups}")
    if args.to is not None and args.id is None:
        raise BadInputError("--to needs an entry: `cortexd memory undo ID --to N`")
    return _apply_and_show(args, editor, plans.undo(survey, args.id, args.to))


def _history(args: Namespace) -> int:
    editor = _editor(args)
    tracked = editor.survey().after.records
    lost = backed_up_only(editor, tracked)
    records = [*tracked, *lost]
    shown = [changes.find(records, args.id)] if args.id else [record for record in records if len(record.versions) > 1]
    shown.sort(key=lambda record: record.versions[-1].at, reverse=True)
    if args.json:
        say_json({"entries": [_history_as_json(record) for record in shown]})
        return 0
    for record in shown:
        state = ", only in a backup" if record in lost else "" if record.text else ", removed"
        say(Style.BOLD(record.id), f"  {record.file}", state)
        say_table(
            (number, f"{one.at.astimezone():%Y-%m-%d %H:%M}", one.cause, _wording(one.text, whole=bool(args.id)))
            for number, one in enumerate(record.versions, 1)
        )
        say()
    say(
        addressed(args, "`cortexd memory undo ID [--to N]` brings a wording back.")
        if shown
        else "No entry has been reworded or removed."
    )
    return 0


ACTIONS: dict[str, Callable[[Namespace], int]] = {
    "fix": _fix,
    "edit": _edit,
    "tidy": _tidy,
    "restore": _restore,
    "confirm": _confirm,
    "forget": _forget,
    "undo": _undo,
    "history": _history,
}


def _editor(args: Namespace) -> Editor:
    engine = local_engine(args)
    return engine.service(MemoryService).editor(
        engine.call(), host_for(agent_of(args), agent_home(args)).memory(Path.cwd())
    )


def _in_text_editor(text: str) -> str:
    command = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "entry.md")
        path.write_text(f"{text}\n", encoding="utf-8")
        try:
            subprocess.run([*command, path], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise BadInputError(
                f"{command[0]} failed, so nothing was written; give the new wording after the id"
            ) from error
        return read_text(path).text


def _apply_and_show(args: Namespace, editor: Editor, plan: ChangePlan) -> int:
    backups = plan.apply(editor)
    if args.json:
        say_json(_as_json(plan.changes, backups))
        return 0
    for change in plan.changes:
        say(Style.BOLD(change.id), f"  {change.file}")
        _say_difference(change.old, change.new)
    say()
    _say_done(args, plan, backups)
    return 0


def _apply(args: Namespace, editor: Editor, plan: ChangePlan) -> None:
    _say_done(args, plan, plan.apply(editor))


def _say_difference(old: str | None, new: str | None) -> None:
    before, after = (mask(text).split("\n") if text else [] for text in (old, new))
    for line in ndiff(before, after):
        if style := _DIFFERENCE_STYLES.get(line[0]):
            say("  ", style(line))


def _say_done(args: Namespace, plan: ChangePlan, backups: Sequence[Path]) -> None:
    way_back = "" if plan.cause in (ChangeCause.UNDO, ChangeCause.RESTORE) else " `cortexd memory undo` takes it back."
    say(GOOD, f" {plan.outcome}", addressed(args, way_back))
    for backup in backups:
        say(Style.DIM(f"  The file as it was: {short_path(str(backup))}"))


def _wording(text: str | None, *, whole: bool) -> object:
    return Style.DIM("(removed)") if text is None else preview(text, len(text) * 2 if whole else 90)


def _as_json(wanted: Sequence[Change], backups: Sequence[Path]) -> dict[str, object]:
    listed = [
        {"id": one.id, "file": one.file, "old": one.old and mask(one.old), "new": one.new and mask(one.new)}
        for one in wanted
    ]
    return {"changes": listed, "backups": list(map(str, backups))}


def _history_as_json(record: LedgerRecord) -> dict[str, object]:
    versions = [
        {"text": one.text and mask(one.text), "at": one.at.isoformat(), "cause": one.cause} for one in record.versions
    ]
    return {"id": record.id, "file": record.file, "versions": versions}
