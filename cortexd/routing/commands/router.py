"""`cortexd router`: the subcommands of `/reasoning-router`, and three studies of past decisions."""

from argparse import REMAINDER, ArgumentParser, Namespace
from importlib import import_module

from cortexd.cli.arguments import Parser
from cortexd.cli.asking import ask
from cortexd.cli.output import say, say_json

_STUDIES = {
    "stats": "the mix of efforts by day, platform and rule",
    "replay": "what other settings would have done to past decisions",
    "eval": "how consistently like messages got like efforts",
}
_IN_CHAT_TOO = "status on off min max default threshold pending platforms shadow log recent test"
SUBCOMMANDS = (*_IN_CHAT_TOO.split(), *_STUDIES)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "subcommand",
        nargs="?",
        default="status",
        metavar="SUBCOMMAND",
        help=f"{', '.join(SUBCOMMANDS)}; the first is the default, and `cortexd router help` describes them",
    )
    parser.add_argument("rest", nargs=REMAINDER, metavar="...", help="what the subcommand takes")


def run(args: Namespace) -> int:
    name = args.subcommand.lower()
    parser = Parser(prog=f"cortexd router {name}", description=_STUDIES.get(name, "see `cortexd router help`"))
    if name in _STUDIES:
        study = import_module(f"cortexd.routing.commands.{name}")
        study.add_arguments(parser)
        return int(study.run(parser.parse_args(args.rest, args)))
    _, words = parser.parse_known_args(args.rest, args)  # A message to test may hold `-rf`, which is no option.
    reply = ask(args, "/v1/router/command", args=" ".join([args.subcommand, *words]))
    if args.json:
        say_json(reply)
        return 0
    for line in reply["text"].split("\n"):
        say(line)
    if name == "help":
        say("At a terminal, each with --help:")
        for study_name, purpose in _STUDIES.items():
            say(f"`{study_name}`: {purpose}")
    return 0
