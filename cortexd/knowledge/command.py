"""What `cortexd wiki` and `cortexd skill` share: source arguments, progress, and reports on sources and lint."""

import json
import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from cortexd.cli.arguments import add_strict
from cortexd.cli.output import BAD, DOUBTFUL, Style, say, say_table, short_path
from cortexd.client import Json
from cortexd.text.wording import printable, tally

if TYPE_CHECKING:
    from msgspec import Struct

_Request = TypeVar("_Request", bound="Struct")

_SHOWN = 10


def add_source_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file, a folder, session:ID or session:latest")
    parser.add_argument("--keep-flagged", action="store_true", help="keep what the scan flags, once you have read it")


def add_lint_arguments(parser: ArgumentParser) -> None:
    add_strict(parser)
    parser.add_argument("--all", action="store_true", help=f"list every finding, not {_SHOWN} of each kind")


def request(kind: type[_Request], **fields: object) -> _Request:
    """Build a request for a command that runs the engine itself, validated as a route's would be."""
    from cortexd.core.request_parsing import decode_request

    given = {name: value for name, value in fields.items() if value is not None}
    return decode_request(json.dumps(given, ensure_ascii=False, default=str).encode(errors="replace"), kind)


def as_json(reply: object) -> Json:
    import msgspec

    return dict(msgspec.to_builtins(reply))


@contextmanager
def progress_line() -> Iterator[Callable[[str, int, int], None]]:
    """A progress line that overwrites itself, shown only on a terminal."""
    is_shown = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"

    def draw(line: str) -> None:
        if is_shown:
            print(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)

    draw("reading")
    try:
        yield lambda doing, done, total: draw(f"{100 * done // max(total, 1):3}% {printable(doing)}")
    finally:
        draw("")


def report_sources(reply: Json) -> None:
    """Print what was changed or skipped, and why."""
    rows: list[tuple[object, ...]] = []
    for source in reply["sources"]:
        name, mark = short_path(source["origin"]), BAD if source["verdict"] == "redact" else DOUBTFUL
        rows += [(mark, f"{name}:{one['line']}", f"{one['message']}: {one['excerpt']}") for one in source["findings"]]
        rows += [(DOUBTFUL, name, notice) for notice in source["notices"]]
    rows += [(Style.DIM("-"), short_path(one["origin"]), f"skipped: {one['reason']}") for one in reply["skipped"]]
    if rows:
        say()
        say_table(rows)


def was_redacted(reply: Json) -> bool:
    return any(source["verdict"] == "redact" for source in reply["sources"])


def report_findings(findings: list[Json], subject: str, args: Namespace, shown: Callable[[str], str]) -> None:
    errors = sum(finding["level"] == "error" for finding in findings)
    say(Style.BOLD(tally(error=errors, warning=len(findings) - errors) or "Nothing to fix"), f" in {subject}")
    for rule, group in groupby(findings, key=lambda finding: finding["rule"]):
        found = list(group)
        say()
        say(BAD if found[0]["level"] == "error" else DOUBTFUL, " ", Style.BOLD(rule), f" ({len(found):,})")
        for finding in found if args.all else found[:_SHOWN]:
            say("  ", Style.CYAN(f"{shown(finding['path'])}:{finding['line']}"), f"  {finding['message']}")
            for page in finding["pages"]:
                say(f"    {page} rests on it")
        if found[_SHOWN:] and not args.all:
            say(Style.DIM(f"  and {len(found) - _SHOWN:,} more; --all lists them"))


def lint_exit_code(findings: list[Json], args: Namespace) -> int:
    return int(any(args.strict or finding["level"] == "error" for finding in findings))
