"""`cortexd drift`"""

from argparse import ArgumentParser, Namespace
from itertools import groupby

from cortexd.cli.arguments import absolute
from cortexd.cli.asking import ask
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, complain, say, say_json, say_table, short_path
from cortexd.client import Json
from cortexd.text.wording import count


def add_arguments(parser: ArgumentParser) -> None:
    about = "any folder of the project; default: here"
    parser.add_argument("directory", nargs="?", default=".", type=absolute, metavar="DIR", help=about)
    add_global(parser)


def add_global(parser: ArgumentParser) -> None:
    about = "also read the files that the agents load from your home folder"
    parser.add_argument("--global", dest="user_files", action="store_true", help=about)


def run(args: Namespace) -> int:
    reply = ask(args, "/v1/drift", cwd=args.directory, user_files=args.user_files)
    if args.json:
        say_json(reply)
    else:
        _report(reply)
        say_notices(reply)
    return int(bool(reply["findings"]))


def say_outcome(reply: Json, found: str, all_clear: str) -> None:
    """`found` counts what was found, and is empty if nothing was."""
    files = count(len(reply["files"]), "context file")
    if found:
        say(Style.BOLD(found), f" in {files}")
    elif reply["files"]:
        say(GOOD, " ", Style.BOLD(all_clear), f" in {files}")
    else:
        say(Style.BOLD("No context files"), f" in {short_path(reply['root'])}")


def say_notices(reply: Json) -> None:
    for notice in reply["notices"]:
        complain(f"Note: {notice}.")


def _report(reply: Json) -> None:
    findings = reply["findings"]
    say_outcome(reply, count(len(findings), "dead reference") if findings else "", "No dead references")
    for file, group in groupby(findings, key=lambda finding: finding["file"]):
        say()
        say_table((BAD, f"{short_path(file)}:{one['line']}", one["reference"], _explanation(one)) for one in group)
    if reply["skipped"]:
        say()
        say_table((DOUBTFUL, short_path(skip["path"]), f"not checked: {skip['reason']}") for skip in reply["skipped"])


def _explanation(finding: Json) -> str:
    return f"{finding['message']}; try {finding['suggestion']}" if finding["suggestion"] else str(finding["message"])
