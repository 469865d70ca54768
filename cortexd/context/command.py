"""`cortexd context`"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from cortexd.cli.arguments import absolute, add_strict
from cortexd.cli.asking import ask
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, say, say_json, say_table, short_path
from cortexd.client import Json
from cortexd.scan.outcomes import Outcome
from cortexd.text.wording import count

_MARKS = {"clean": GOOD, "warn": DOUBTFUL, "redact": BAD, "block": BAD}
_FINDINGS_SHOWN = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", nargs="?", default=".", type=absolute, metavar="DIR", help="default: here")
    parser.add_argument("--prompt", action="store_true", help="print the text that the model gets")
    parser.add_argument("--agents-md", choices=("chain", "tree", "cwd"), help="instead of the config's mode")
    parser.add_argument("--max-chars", type=int, metavar="N", help="instead of the config's limit for each file")
    add_strict(parser)


def run(args: Namespace) -> int:
    reply = ask(
        args, "/v1/context", cwd=args.directory, agents_md=args.agents_md, max_chars=args.max_chars, dry_run=True
    )
    files = [*reply["files"], *filter(None, [reply["soul"]])]
    if args.json:
        say_json(reply)
    elif args.prompt:
        _print_prompt(reply["prompt"])
    else:
        _report(reply, files, args.directory.resolve())
    tolerated = ("clean",) if args.strict else ("clean", "warn")
    return int(any(file["verdict"] not in tolerated for file in files))


def _print_prompt(prompt: str) -> None:
    if sys.stdout.isatty():
        for line in prompt.splitlines():
            say(line.expandtabs())
    else:
        sys.stdout.buffer.write(prompt.encode())


def _report(reply: Json, files: list[Json], directory: Path) -> None:
    if number := len(reply["files"]):
        size = count(len(reply["prompt"]), "character")
        say(Style.BOLD(f"{count(number, 'project file')} {'loads' if number == 1 else 'load'}"), f", {size}")
    else:
        say(Style.BOLD("No project file loads"), f" in {short_path(directory)}")
    rows = [row for file in files for row in _rows(file, directory, is_soul=file is reply["soul"])]
    for skip in reply["skipped"]:
        reason = skip["reason"] + ("; the agent gets its path" if skip["listed"] else "")
        rows.append((Style.DIM("-"), Style.DIM(_name(skip["path"], directory)), Style.DIM(reason)))
    if rows:
        say()
        say_table(rows)
    if flagged := [file for file in files if file["findings"]]:
        say()
        say(f"Run `cortexd scan {short_path(flagged[0]['path'])}` to see the text.")
    elif not reply["prompt"]:
        say()
        say("Write an AGENTS.md there to give the agent instructions.")


def _rows(file: Json, directory: Path, is_soul: bool) -> Iterator[tuple[object, ...]]:
    origin = f", imported by {_name(file['imported_by'], directory)}" if file["imported_by"] else ""
    name = short_path(file["path"]) if is_soul else _name(file["path"], directory)
    yield _MARKS[file["verdict"]], name, count(file["chars"], "character") + origin
    for finding in file["findings"][:_FINDINGS_SHOWN]:
        outcome = Outcome.of(file["verdict"], finding["severity"], finding["rule"])
        yield "", "", Style.YELLOW(f"line {finding['line']} {outcome.lead} {finding['message']}")
    if (more := len(file["findings"]) - _FINDINGS_SHOWN) > 0:
        yield "", "", Style.YELLOW(f"and {more} more")
    for notice in file["notices"]:
        yield "", "", Style.YELLOW(notice)


def _name(path: str, directory: Path) -> str:
    """Paths are relative to one base, so that two files with the same name can be told apart."""
    base = Path.cwd() if directory.is_relative_to(Path.cwd()) else directory
    return min(os.path.relpath(path, base), path, key=len)
