"""`cortexd context`"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from cortexd.cli.arguments import absolute, add_agent, add_strict, agent_home, agent_of
from cortexd.cli.asking import ask
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, say, say_json, say_table, short_path
from cortexd.client import Json
from cortexd.errors import BadInputError
from cortexd.hosts.agents import TITLES, Agent
from cortexd.scan.outcomes import Outcome
from cortexd.text.wording import count

_MARKS = {"clean": GOOD, "warn": DOUBTFUL, "redact": BAD, "block": BAD}
_FINDINGS_SHOWN = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", nargs="?", default=".", type=absolute, metavar="DIR", help="default: here")
    parser.add_argument("--prompt", action="store_true", help="print the text that the model gets")
    parser.add_argument("--agents-md", choices=("chain", "tree", "cwd"), help="instead of the config's mode")
    parser.add_argument("--max-chars", type=int, metavar="N", help="instead of the config's limit for each file")
    add_agent(parser, "whose files")
    add_strict(parser)


def run(args: Namespace) -> int:
    agent = agent_of(args)
    if agent is not Agent.HERMES and (args.prompt or args.agents_md or args.max_chars):
        raise BadInputError(
            f"{TITLES[agent]} builds its own prompt, so --prompt, --agents-md and --max-chars do not apply"
        )
    limits = {"agents_md": args.agents_md, "max_chars": args.max_chars}
    reply = ask(
        args, "/v1/context", cwd=args.directory, dry_run=True, agent=agent, agent_home=agent_home(args), **limits
    )
    files = [*reply["files"], *filter(None, [reply["soul"]])]
    if args.json:
        say_json(reply)
    elif args.prompt:
        _print_prompt(reply["prompt"])
    else:
        _report(reply, files, args.directory.resolve(), agent)
    tolerated = ("clean",) if args.strict else ("clean", "warn")
    return int(any(file["verdict"] not in tolerated for file in files))


def _print_prompt(prompt: str) -> None:
    if sys.stdout.isatty():
        for line in prompt.splitlines():
            say(line.expandtabs())
    else:
        sys.stdout.buffer.write(prompt.encode())


def _report(reply: Json, files: list[Json], directory: Path, agent: Agent) -> None:
    is_composed = agent is Agent.HERMES
    if number := len(reply["files"]):
        size = count(len(reply["prompt"]) or sum(file["chars"] for file in files), "character")
        say(
            Style.BOLD(
                f"{count(number, 'project file' if is_composed else 'file')} {'loads' if number == 1 else 'load'}"
            ),
            f", {size}",
        )
    else:
        say(Style.BOLD("No project file loads"), f" in {short_path(directory)}")
    rows = [row for file in files for row in _rows(file, directory, file is reply["soul"], is_composed)]
    for skip in reply["skipped"]:
        reason = skip["reason"] + ("; the agent gets its path" if skip["listed"] else "")
        rows.append((Style.DIM("-"), Style.DIM(_name(skip["path"], directory)), Style.DIM(reason)))
    if rows:
        say()
        say_table(rows)
    if flagged := [file for file in files if file["findings"]]:
        say()
        if not is_composed:
            say(f"{TITLES[agent]} loads flagged text all the same: cortexd can warn there, and cannot remove it.")
        say(f"Run `cortexd scan {short_path(flagged[0]['path'])}` to see the text.")
    elif not (reply["prompt"] or reply["files"]):
        say()
        say("Write an AGENTS.md there to give the agent instructions.")


def _rows(file: Json, directory: Path, is_soul: bool, is_composed: bool) -> Iterator[tuple[object, ...]]:
    origin = f", imported by {_name(file['imported_by'], directory)}" if file["imported_by"] else ""
    name = short_path(file["path"]) if is_soul else _name(file["path"], directory)
    yield _MARKS[file["verdict"]], name, count(file["chars"], "character") + origin
    for finding in file["findings"][:_FINDINGS_SHOWN]:
        outcome = Outcome.of(file["verdict"], finding["severity"], finding["rule"])
        outcome = outcome if is_composed or outcome is Outcome.TRUSTED else Outcome.FLAGGED
        yield "", "", Style.YELLOW(f"line {finding['line']} {outcome.lead} {finding['message']}")
    if (more := len(file["findings"]) - _FINDINGS_SHOWN) > 0:
        yield "", "", Style.YELLOW(f"and {more} more")
    for notice in file["notices"]:
        yield "", "", Style.YELLOW(notice)


def _name(path: str, directory: Path) -> str:
    """Paths are relative to one base, so that two files with the same name can be told apart."""
    base = Path.cwd() if directory.is_relative_to(Path.cwd()) else directory
    return min(os.path.relpath(path, base), path, key=len)
