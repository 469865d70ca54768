"""`cortexd memory`: what Hermes remembers, and whether it is still true."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from cortexd.cli.asking import ask
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, say, say_json, say_table, short_path
from cortexd.client import Json
from cortexd.text.wording import clipped, count

_WIDTH = 56
_NEARLY_FULL = 0.9
_ORDER = ("contradicted", "confirmed", "unchecked")


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION")
    fix = actions.add_parser("fix", help="show corrections to the live values, and apply them on request")
    fix.add_argument("ids", metavar="ID", nargs="*", help="only these entries")
    fix.add_argument("-y", "--yes", action="store_true", help="apply them without asking")
    confirm = actions.add_parser("confirm", help="vouch for entries, which resets their age")
    confirm.add_argument("ids", metavar="ID", nargs="+")
    forget = actions.add_parser("forget", help="remove entries")
    forget.add_argument("ids", metavar="ID", nargs="+")
    forget.add_argument("--purge", action="store_true", help="also destroy every copy that cortexd keeps; no undo")
    history = actions.add_parser("history", help="list reworded and removed entries, or the versions of one")
    history.add_argument("id", metavar="ID", nargs="?")
    undo = actions.add_parser("undo", help="take back the last fix or forget, or any last change to one entry")
    undo.add_argument("id", metavar="ID", nargs="?")
    undo.add_argument("--to", metavar="N", type=int, help="go back to this version of the entry's history")


def run(args: Namespace) -> int:
    if args.action:
        from cortexd.memory.commands import edits

        return edits.ACTIONS[args.action](args)
    reply = ask(args, "/v1/memory", staleness=True)
    if args.json:
        say_json(reply)
    else:
        _show(reply)
    return int(any(entry["status"] == "contradicted" for entry in reply["entries"]))


def _show(reply: Json) -> None:
    entries = sorted(reply["entries"], key=lambda entry: _ORDER.index(entry["status"]))
    false = [entry for entry in entries if entry["status"] == "contradicted"]
    say(Style.BOLD(_headline(entries, len(false))))
    if entries:
        say()
        say_table(row for entry in entries for row in _rows(entry))
    say()
    say_table(map(_fullness, reply["files"]))
    if reply["stale"]:
        say()
    for stale in reply["stale"]:
        say("  ", DOUBTFUL, f" {short_path(stale['path'])}: {stale['message']}")
    if false:
        say()
        if any(entry["correction"] for entry in false):
            say("Run `cortexd memory fix` to review corrections.")
        else:
            say("Edit what has changed for good, or remove it with `cortexd memory forget ID`.")


def _headline(entries: list[Json], false: int) -> str:
    total = count(len(entries), "entry", "entries")
    if false:
        return f"{false} of {total} {'is' if false == 1 else 'are'} no longer true"
    if not entries:
        return "No memory entries were found"
    return f"Nothing is contradicted; {sum(entry['status'] == 'confirmed' for entry in entries)} of {total} confirmed"


def _rows(entry: Json) -> Iterator[tuple[object, ...]]:
    status = entry["status"]
    warnings = [f"line {finding['line']} {finding['message']}" for finding in entry["findings"]]
    warnings += [f"{entry['superseded_by']} says otherwise, and wins"] if entry["superseded_by"] else []
    warnings += [f"repeats {entry['repeats']}"] if entry["repeats"] else []
    evidence = list(dict.fromkeys(claim["observed"] for claim in entry["claims"] if claim["status"] == status))
    if status == "unchecked":
        evidence = ["; ".join([f"from {entry['known_at'][:10]}", *evidence[:1]])]
    style = Style.RED if status == "contradicted" else Style.DIM
    first, *rest = *map(style, evidence), *map(Style.YELLOW, warnings)
    mark = BAD if status == "contradicted" else DOUBTFUL if warnings else GOOD if status == "confirmed" else "·"
    yield mark, entry["id"], f"{entry['confidence']:>2}%", clipped(" ".join(entry["text"].split()), _WIDTH), first
    yield from (("", "", "", "", remark) for remark in rest)


def _fullness(file: Json) -> tuple[object, ...]:
    share = file["chars"] / file["limit"]
    size = f"{share:.0%} full ({file['chars']:,} of {file['limit']:,} characters)"
    return (
        short_path(file["path"]),
        Style.YELLOW(size) if share >= _NEARLY_FULL else size,
        Style.YELLOW(file["notice"] or ""),
    )
