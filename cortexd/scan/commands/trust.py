"""`cortexd trust`: accept a flagged file as it is now. It asks a person at a terminal, and has no route."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from cortexd.cli.arguments import absolute
from cortexd.cli.asking import local_engine
from cortexd.cli.diagnostics import of_finding, say_diagnostics
from cortexd.cli.output import GOOD, Style, complain, confirm, say, say_json, say_table, short_path
from cortexd.errors import BadInputError, UnreadableError
from cortexd.text.wording import count

if TYPE_CHECKING:
    from cortexd.scan.service import ScanService

_DIGEST_SHOWN = 12


def add_arguments(parser: ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("path", nargs="?", metavar="PATH", type=absolute, help="the file to accept, until it is edited")
    action.add_argument("--list", action="store_true", help="show what is trusted (the default)")
    action.add_argument("--revoke", metavar="PATH|DIGEST", help="withdraw trust")


def run(args: Namespace) -> int:
    from cortexd.scan.service import ScanService

    service = local_engine(args).service(ScanService)
    if args.path:
        return _grant(args, service, args.path)
    if args.revoke:
        return _revoke(args, service, args.revoke)
    return _list(args, service)


def _grant(args: Namespace, service: "ScanService", path: Path) -> int:
    from msgspec import to_builtins

    from cortexd.core.files import read_text
    from cortexd.text.digest import digest

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInputError("trust is given by a person: run this command yourself, at a terminal")
    try:
        text = read_text(path).text
    except UnreadableError as error:
        raise BadInputError(f"{short_path(path)} cannot be trusted: {error}") from error
    scan = service.verdicts.scan(text, local_engine(args).call().revision)
    if not scan.findings:
        say(GOOD, f" {short_path(path)} is clean, so it needs no trust")
        return 0
    if digest(text) in (grant.digest for grant in service.grants()):
        say(GOOD, f" {short_path(path)} is trusted already")
        return 0
    say_diagnostics([of_finding(path, to_builtins(finding), scan.verdict) for finding in scan.findings])
    say(f"The agent would read {short_path(path)} whole, with {count(len(scan.findings), 'finding')} in it.")
    if not confirm("Trust it until it is next edited?"):
        complain("Nothing was trusted.")
        return 1
    grant = service.trust(text, path)
    if args.json:
        say_json(to_builtins(grant))
    else:
        say(GOOD, f" Trusted {short_path(path)} ", Style.DIM(grant.digest[:_DIGEST_SHOWN]))
    return 0


def _revoke(args: Namespace, service: "ScanService", name: str) -> int:
    revoked = service.revoke(absolute(name), name)
    if not revoked:
        raise BadInputError(f'"{name}" is not trusted; `cortexd trust --list` shows what is')
    if args.json:
        say_json({"revoked": [grant.digest for grant in revoked]})
        return 0
    for grant in revoked:
        say(GOOD, f" No longer trusted: {short_path(grant.path)} ", Style.DIM(grant.digest[:_DIGEST_SHOWN]))
    return 0


def _list(args: Namespace, service: "ScanService") -> int:
    from msgspec import to_builtins

    trusted = service.trusted()
    if args.json:
        say_json({"trusted": [to_builtins(grant) | {"unchanged": unchanged} for grant, unchanged in trusted]})
    elif not trusted:
        say("Nothing is trusted. `cortexd trust PATH` accepts a flagged file as it is.")
    else:
        say(count(len(trusted), "trusted content"))
        say()
        say_table(
            (
                Style.DIM(grant.digest[:_DIGEST_SHOWN]),
                grant.granted_at.date(),
                short_path(grant.path),
                "" if unchanged else Style.YELLOW("the file has changed since"),
            )
            for grant, unchanged in trusted
        )
    return 0
