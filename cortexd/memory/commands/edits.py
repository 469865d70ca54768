"""The actions of `cortexd memory`. They run in this process, so nothing that reaches the socket can rewrite memory."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from difflib import ndiff
from pathlib import Path

from msgspec.structs import asdict

from cortexd.cli.asking import local_engine
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, confirm, say, say_json, say_table, short_path
from cortexd.erasure.purging import Purger, backed_up_only
from cortexd.errors import BadInputError
from cortexd.memory import changes
from cortexd.memory.changes import Change
from cortexd.memory.ledger import ChangeCause, LedgerRecord
from cortexd.memory.service import MemoryService
from cortexd.memory.service.editing import Editor
from cortexd.routing.service import RoutingService
from cortexd.routing.service.decision_log import audit_path
from cortexd.text.secrets import mask, preview
from cortexd.text.wording import count

_VERBS = {
    ChangeCause.FIX: "Corrected",
    ChangeCause.FORGET: "Forgot",
    ChangeCause.UNDO: "Restored",
    ChangeCause.RESTORE: "Restored",
}
_BEYOND_A_PURGE = """\
cortexd cannot reach these:
  Hermes's own history and logs, and the prompt of a session that is still running
  The system journal or a --log-file, in which cortexd 0.1.0 quoted entries
  Wiki pages, skills, your own backups, and messages that say the same in other words
If it was a secret, change it."""
_DIFFERENCE_STYLES = {"-": Style.RED, "+": Style.GREEN, " ": Style.DIM}


def _fix(args: Namespace) -> int:
    editor = _editor(args)
    survey = editor.survey()
    chosen = {record.id for record in changes.present(survey.after.records, args.ids)}
    false = [one for one in survey.assessments if one.objection and (not chosen or one.record.id in chosen)]
    proposed = [Change.of(one.record, one.corrected) for one in false if one.corrected]
    unfixable = {one.record.id: one.objection for one in false if not one.corrected}
    if args.json:
        backups = editor.apply(proposed, ChangeCause.FIX) if args.yes else []
        say_json(_as_json(proposed, backups) | {"applied": args.yes, "unfixable": unfixable})
        return int(bool(unfixable or (proposed and not args.yes)))
    if not false:
        say("Nothing needs correcting.")
    accepted = []
    for one in false:
        say(BAD, f" {one.record.id}  ", Style.BOLD(one.objection))
        _say_difference(one.text, one.corrected or one.text)
        if not one.corrected:
            say(f"    No correction is sure to be true. Edit it, or run `cortexd memory forget {one.record.id}`.")
        elif args.yes or confirm("    Apply?"):
            accepted.append(Change.of(one.record, one.corrected))
        say()
    if accepted:
        _say_done(ChangeCause.FIX, accepted, editor.apply(accepted, ChangeCause.FIX))
    elif proposed:
        say("Nothing was changed.", "" if sys.stdin.isatty() else " Add --yes to apply the corrections.")
    return int(bool(unfixable) or len(accepted) < len(proposed))


def _confirm(args: Namespace) -> int:
    records = _editor(args).confirm(args.ids)
    if args.json:
        say_json({"confirmed": [record.id for record in records]})
    else:
        say_table(
            ((GOOD, record.id, f"confirmed: {preview(record.last_wording, 80)}") for record in records), indent=""
        )
    return 0


def _forget(args: Namespace) -> int:
    if args.purge:
        return _purge(args)
    editor = _editor(args)
    wanted = [Change.of(record, None) for record in changes.present(editor.survey().after.records, args.ids)]
    return _apply(args, editor, wanted, ChangeCause.FORGET)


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
        say(DOUBTFUL, f" Entry {other} has some of the same words; see `cortexd memory history {other}`")
    for path in done.other_files:
        say(DOUBTFUL, f" {short_path(path)} quotes it, and was left because cortexd did not write that text")
    say()
    for line in _BEYOND_A_PURGE.split("\n"):
        say(line)
    return 0


def _undo(args: Namespace) -> int:
    editor = _editor(args)
    records = editor.survey().after.records
    if lost := [one.id for one in backed_up_only(editor, records) if one.id == (args.id or "").lower()]:
        raise BadInputError(f"{lost[0]} is only in a backup; copy it from {editor.backups}")
    if args.to is not None:
        if args.id is None:
            raise BadInputError("--to needs an entry: `cortexd memory undo ID --to N`")
        return _apply(args, editor, [changes.restoring(changes.find(records, args.id), args.to)], ChangeCause.RESTORE)
    wanted = [changes.undoing(changes.find(records, args.id))] if args.id else changes.undoing_the_last_command(records)
    return _apply(args, editor, wanted, ChangeCause.UNDO)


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
        "`cortexd memory undo ID [--to N]` brings a wording back."
        if shown
        else "No entry has been reworded or removed."
    )
    return 0


ACTIONS: dict[str, Callable[[Namespace], int]] = {
    "fix": _fix,
    "confirm": _confirm,
    "forget": _forget,
    "undo": _undo,
    "history": _history,
}


def _editor(args: Namespace) -> Editor:
    engine = local_engine(args)
    return engine.service(MemoryService).editor(engine.call())


def _apply(args: Namespace, editor: Editor, wanted: Sequence[Change], cause: ChangeCause) -> int:
    backups = editor.apply(wanted, cause)
    if args.json:
        say_json(_as_json(wanted, backups))
        return 0
    for change in wanted:
        say(Style.BOLD(change.id), f"  {change.file}")
        _say_difference(change.old, change.new)
    say()
    _say_done(cause, wanted, backups)
    return 0


def _say_difference(old: str | None, new: str | None) -> None:
    before, after = (mask(text).split("\n") if text else [] for text in (old, new))
    for line in ndiff(before, after):
        if style := _DIFFERENCE_STYLES.get(line[0]):
            say("  ", style(line))


def _say_done(cause: ChangeCause, done: Sequence[Change], backups: Sequence[Path]) -> None:
    way_back = " `cortexd memory undo` takes it back." if cause in (ChangeCause.FIX, ChangeCause.FORGET) else ""
    say(GOOD, f" {_VERBS[cause]} {count(len(done), 'entry', 'entries')}.", way_back)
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
