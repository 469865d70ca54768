"""`cortexd memory`: what an agent remembers, and whether it is still true."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from cortexd.cli.arguments import add_agent, agent_home, agent_of
from cortexd.cli.asking import ask
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, say, say_json, say_table, short_path
from cortexd.client import Json
from cortexd.errors import BadInputError
from cortexd.hosts.agents import Agent
from cortexd.memory.wording import NEARLY_FULL, TIDY_REASONS, vanished
from cortexd.text.wording import clipped, count

_WIDTH = 56
_MOST_EVIDENCE = 2
_ORDER = ("contradicted", "confirmed", "unchecked")


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION")
    fix = actions.add_parser("fix", help="show corrections to the live values, and apply them on request")
    fix.add_argument("ids", metavar="ID", nargs="*", help="only these entries")
    fix.add_argument("-y", "--yes", action="store_true", help="apply them without asking")
    edit = actions.add_parser("edit", help="reword an entry")
    edit.add_argument("id", metavar="ID")
    edit.add_argument("text", metavar="TEXT", nargs="*", help="the new wording (default: standard input, or $EDITOR)")
    tidy = actions.add_parser("tidy", help="show what can go to the archive, and move it on request")
    tidy.add_argument("ids", metavar="ID", nargs="*", help="these entries, whatever the reason")
    tidy.add_argument("-y", "--yes", action="store_true", help="move them without asking")
    restore = actions.add_parser("restore", help="bring back archived entries, or those that vanished at once")
    restore.add_argument("ids", metavar="ID", nargs="*")
    restore.add_argument("--dismiss", action="store_true", help="they were meant to go; only end the warning")
    actions.add_parser("archive", help="list what is in the archive")
    confirm = actions.add_parser("confirm", help="vouch for entries, and accept the changes that were found")
    confirm.add_argument("ids", metavar="ID", nargs="+")
    forget = actions.add_parser("forget", help="remove entries")
    forget.add_argument("ids", metavar="ID", nargs="+")
    forget.add_argument("--purge", action="store_true", help="also destroy every copy that cortexd keeps; no undo")
    history = actions.add_parser("history", help="list reworded and removed entries, or the versions of one")
    history.add_argument("id", metavar="ID", nargs="?")
    undo = actions.add_parser("undo", help="take back what you last asked for, or any last change to one entry")
    undo.add_argument("id", metavar="ID", nargs="?")
    undo.add_argument("--to", metavar="N", type=int, help="go back to this version of the entry's history")
    for one in (parser, *actions.choices.values()):
        add_agent(one, "whose memory; Claude Code's is that of the project you are in")


def run(args: Namespace) -> int:
    if args.action not in (None, "archive"):
        from cortexd.memory.commands import actions

        try:
            return actions.ACTIONS[args.action](args)
        except BadInputError as error:
            raise BadInputError(addressed(args, str(error))) from error
    # Hermes's memory is judged where its plugin last was.
    where = {} if agent_of(args) is Agent.HERMES else {"cwd": Path.cwd(), "search_path": os.environ.get("PATH")}
    reply = ask(
        args, "/v1/memory", staleness=not args.action, agent=agent_of(args), agent_home=agent_home(args), **where
    )
    if args.json:
        say_json({"archived": reply["archived"]} if args.action else reply)
    elif args.action:
        _show_archive(args, reply)
    else:
        _show(args, reply)
    return int(not args.action and any(entry["status"] == "contradicted" for entry in reply["entries"]))


def next_steps(entry_id: str) -> str:
    edit, forget, confirm = (f"`cortexd memory {action} {entry_id}`" for action in ("edit", "forget", "confirm"))
    return f"Run {edit} to reword it, {forget} to remove it, or {confirm} to let it stand."


def addressed(args: Namespace, advice: str) -> str:
    """With the option that selects this memory in each command."""
    option = f" --profile {args.profile}" if args.profile else ""
    option = option if agent_of(args) is Agent.HERMES else f" --agent {agent_of(args)}"
    return advice.replace("`cortexd memory", f"`cortexd memory{option}")


def _show(args: Namespace, reply: Json) -> None:
    entries = sorted(reply["entries"], key=lambda entry: _ORDER.index(entry["status"]))
    false = [entry for entry in entries if entry["status"] == "contradicted"]
    say(Style.BOLD(_headline(entries, len(false))))
    if entries:
        say()
        say_table(row for entry in entries for row in _rows(entry))
    say()
    say_table(map(_fullness, reply["files"]))
    if reply["archived"]:
        archived = count(len(reply["archived"]), "entry", "entries")
        say(addressed(args, f"  The archive has {archived}; see `cortexd memory archive`."))
    remarks = [f"{short_path(stale['path'])}: {stale['message']}" for stale in reply["stale"]] + reply["notices"]
    if remarks:
        say()
    for remark in remarks:
        say("  ", DOUBTFUL, f" {remark}")
    advice = list(_advice_if_read_only(false) if reply["is_read_only"] else _advice(reply, false))
    if not entries and "agent" not in args:
        advice.append("For another agent's memory, add `--agent claude-code` or `--agent codex`.")
    if advice:
        say()
    for line in advice:
        say(addressed(args, line))


def _advice_if_read_only(false: list[Json]) -> Iterator[str]:
    if false:
        yield "The agent generates this memory, so tell it what has changed. `cortexd memory confirm ID` ends an alarm."


def _advice(reply: Json, false: list[Json]) -> Iterator[str]:
    for loss in reply["losses"]:
        summary = vanished(len(loss["ids"]), loss["had"], loss["file"])
        yield f"{summary}. Run `cortexd memory restore` to bring them back."
    if any(entry["correction"] for entry in false):
        yield "Run `cortexd memory fix` to review corrections."
    if unmended := [entry["id"] for entry in false if not entry["correction"]]:
        yield next_steps(unmended[0] if len(unmended) == 1 else "ID")
    is_full = any(file["share"] >= NEARLY_FULL for file in reply["files"])
    if is_full or any(entry["tidy"] for entry in reply["entries"]):
        yield "Run `cortexd memory tidy` to see what can go."


def _show_archive(args: Namespace, reply: Json) -> None:
    say(Style.BOLD(f"The archive has {count(len(reply['archived']), 'entry', 'entries')}"))
    for notice in reply["notices"]:
        say("  ", DOUBTFUL, f" {notice}")
    if reply["archived"]:
        say()
        say_table(row for entry in reply["archived"] for row in _rows(entry))
        say()
        say(addressed(args, "Run `cortexd memory restore ID` to move one back into memory."))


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
    warnings += [f"{short_path(entry['said_by'])} says the same"] if entry["said_by"] else []
    warnings += [TIDY_REASONS[reason] for reason in entry["tidy"] if reason in TIDY_REASONS]
    evidence = list(dict.fromkeys(claim["observed"] for claim in entry["claims"] if claim["status"] == status))
    if status == "unchecked":
        evidence = ["; ".join([f"from {entry['known_at'][:10]}", *evidence[:1]])]
    elif status == "confirmed" and len(evidence) > _MOST_EVIDENCE:
        evidence = [f"{evidence[0]}, and {len(evidence) - 1} more things hold"]
    style = Style.RED if status == "contradicted" else Style.DIM
    first, *rest = *map(style, evidence), *map(Style.YELLOW, warnings)
    mark = BAD if status == "contradicted" else DOUBTFUL if warnings else GOOD if status == "confirmed" else "·"
    yield mark, entry["id"], f"{entry['confidence']:>2}%", clipped(" ".join(entry["text"].split()), _WIDTH), first
    yield from (("", "", "", "", remark) for remark in rest)


def _fullness(file: Json) -> tuple[object, ...]:
    share = file["share"]
    is_by_lines = share > file["chars"] / file["limit"]
    measure = "by its number of lines" if is_by_lines else f"{file['chars']:,} of {file['limit']:,} characters"
    size = f"{share:.0%} full ({measure})"
    return (
        short_path(file["path"]),
        Style.YELLOW(size) if share >= NEARLY_FULL else size,
        Style.YELLOW(file["notice"] or ""),
    )
