"""`cortexd checkpoint`: a note of where the work stands, for the next session to find."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cortexd.cli.arguments import piped_text
from cortexd.cli.asking import ask
from cortexd.cli.output import GOOD, say, say_json, short_path
from cortexd.errors import BadInputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "note", metavar="NOTE", nargs="*", help="what was done and what comes next (default: standard input)"
    )


def run(args: Namespace) -> int:
    is_piped = args.note == ["-"] or not (args.note or sys.stdin.isatty())
    note = piped_text() if is_piped else " ".join(args.note)
    if not note.strip():
        raise BadInputError('say where the work stands: cortexd checkpoint "Parser done; the tests come next"')
    reply = ask(args, "/v1/checkpoint", note=note, cwd=Path.cwd())
    if args.json:
        say_json(reply)
    else:
        say(GOOD, f" Saved as {short_path(reply['path'])} and {short_path(reply['recovery'])}")
    return 0
