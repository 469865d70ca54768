"""`cortexd resolve`"""

import os
import re
from argparse import ArgumentParser, Namespace

from cortexd import places
from cortexd.cli.arguments import absolute
from cortexd.cli.asking import ask
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, Styled, say, say_json, say_table
from cortexd.client import Json
from cortexd.text.folding import UNSPACED, fold, is_unspaced
from cortexd.text.wording import clipped, count

_ACTIONS = {
    "act": Style.GREEN("act on it"),
    "use": Style.GREEN("use it, but check before anything destructive"),
    "verify": Style.YELLOW("verify it first"),
    "discard": Style.RED("do not rely on it"),
}
_MARKS = {"answer": GOOD, "lead": DOUBTFUL}
_LONGEST_CELL = 70
_FIRST_LINES, _OTHER_LINES = 14, 4
_WORD = f"[^\\W_{UNSPACED}]+"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("question", nargs="+", metavar="QUESTION", help="in your own words")
    parser.add_argument("--cwd", default=".", type=absolute, metavar="DIR", help="the project; default: here")
    parser.add_argument("--session", metavar="ID", help="see only what the agent in this Hermes session may see")
    parser.add_argument("--record", action="store_true", help="add the chain to memories/chains.md")


def run(args: Namespace) -> int:
    reply = ask(
        args,
        "/v1/resolve",
        question=" ".join(args.question),
        cwd=args.cwd,
        wiki=places.wiki_path(),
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
    candidates, answer = reply["candidates"], reply["answer"]
    if answer is None:
        say(Style.BOLD("No source clearly answers that." if candidates else "No source answers that."))
    else:
        lines = answer.split("\n")
        if reply["action"] not in ("act", "use") and candidates and candidates[0]["source"] != "live":
            # A passage that merely ranks first is shown below, with its place.
            added = (line for line in lines if line.strip("… ") not in candidates[0]["text"])
            lines = [f"The best evidence is in {_place(candidates[0])}.", *added]
        for line in lines:
            say(Style.BOLD(line.expandtabs(4)))
        say(Style.CYAN(reply["citation"]), f" {reply['confidence']}%: ", _ACTIONS[reply["action"]])
    for number, candidate in enumerate(candidates):
        if not (candidate["source"] == "live" and candidate["text"] in (answer or "")):
            _show(candidate, _OTHER_LINES if number else _FIRST_LINES)
    say()
    rows: list[tuple[object, ...]] = [
        (_MARKS.get(hop["bearing"], Style.DIM("-")), hop["citation"], hop["where"] or hop["source"], _found(hop))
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


def _show(candidate: Json, most_lines: int) -> None:
    """Its place, and the lines that have most of the matches. Those have a bar, which shows without colour too."""
    days = candidate["age_days"]
    details = [f"{candidate['citation']} {candidate['confidence']}%", days and f"{count(days, 'day')} old"]
    say()
    say(Style.CYAN(_place(candidate)), "  ", Style.DIM("  ".join(filter(None, [*details, candidate["section"]]))))
    if candidate["warning"]:
        say("  ", DOUBTFUL, " ", candidate["warning"])
    lines = [
        _marked(line, candidate["matched"]) for line in candidate["text"].expandtabs(4).split("\n") if line.strip()
    ]
    matches = [{fold(str(part)) for part in parts if isinstance(part, Styled)} for parts in lines]
    starts = range(max(len(lines) - most_lines, 0) + 1)
    start = max(
        starts,
        key=lambda at: (len(set().union(*matches[at : at + most_lines])), bool(matches[at : at + 1] and matches[at])),
    )
    for parts, found in list(zip(lines, matches, strict=True))[start : start + most_lines]:
        say(Style.YELLOW("  ▌ ") if found else "    ", *parts)
    if lines[start + most_lines :]:
        say("    ", Style.DIM("…"))


def _marked(line: str, matched: list[str]) -> list[object]:
    """The line in parts. A word of a script without spaces is found inside its run."""
    unspaced = [re.escape(word) for word in matched if is_unspaced(word)]
    parts = re.split(f"({'|'.join([*unspaced, _WORD])})", line)
    return [Style.BOLD(part) if fold(part) in matched else part for part in parts]


def _place(candidate: Json) -> str:
    return f"{candidate['where']}:{candidate['line']}" if candidate["line"] else str(candidate["where"])


def _found(hop: Json) -> object:
    return Style.DIM("nothing") if hop["found"] is None else _cell(hop["found"])


def _cell(text: str) -> str:
    return clipped(text, _LONGEST_CELL)
