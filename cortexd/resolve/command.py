"""`cortexd resolve`"""

import os
from argparse import ArgumentParser, Namespace

from cortexd.cli.arguments import absolute
from cortexd.cli.asking import ask
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, say, say_json, say_table
from cortexd.client import Json
from cortexd.text.wording import clipped

_ACTIONS = {
    "act": Style.GREEN("act on it"),
    "use": Style.GREEN("use it, but check before anything destructive"),
    "verify": Style.YELLOW("verify it first"),
    "discard": Style.RED("do not rely on it"),
}
_MARKS = {"answer": GOOD, "lead": DOUBTFUL}
_LONGEST_CELL = 90


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("question", nargs="+", metavar="QUESTION", help="in plain English")
    parser.add_argument("--cwd", default=".", type=absolute, metavar="DIR", help="the project; default: here")
    parser.add_argument("--session", metavar="ID", help="see only what the agent in this Hermes session may see")
    parser.add_argument("--record", action="store_true", help="add the chain to memories/chains.md")


def run(args: Namespace) -> int:
    wiki = os.environ.get("WIKI_PATH")
    reply = ask(
        args,
        "/v1/resolve",
        question=" ".join(args.question),
        cwd=args.cwd,
        wiki=absolute(wiki) if wiki else None,
        session_id=args.session,
        search_path=os.environ.get("PATH"),
        record=args.record,
    )
    if args.json:
        say_json(reply)
    else:
        _report(reply)
    return 0


def _report(reply: Json) -> None:
    if reply["answer"] is None:
        say(Style.BOLD("No source answers that."))
    else:
        for line in reply["answer"].split("\n"):
            say(Style.BOLD(line.expandtabs(4)))
        say(Style.CYAN(reply["citation"]), f" {reply['confidence']}%: ", _ACTIONS[reply["action"]])
    say()
    rows: list[tuple[object, ...]] = [
        (
            _MARKS.get(hop["bearing"], Style.DIM("-")),
            hop["citation"],
            hop["where"] or hop["source"],
            _cell(hop["found"]),
        )
        for hop in reply["chain"]
    ]
    for conflict in reply["conflicts"]:
        loser = conflict["loser"]
        rows.append((BAD, loser["citation"], "set aside", _cell(f'"{loser["value"][:40]}": {conflict["ruling"]}')))
    if reply["recorded"]:
        rows.append((Style.DIM("-"), "", "recorded earlier", _cell(reply["recorded"])))
    say_table(rows)
    if reply["next_step"]:
        say()
        say(reply["next_step"])


def _cell(text: str | None) -> object:
    if text is None:
        return Style.DIM("nothing")
    return clipped(text, _LONGEST_CELL)
