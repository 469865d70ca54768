"""`cortexd completion`"""

from argparse import ArgumentParser, Namespace

from cortexd.cli import COMMANDS, build_parser
from cortexd.routing.commands import router

_PATH_ARGUMENTS = ("PATH", "FILE", "DIR", "SOURCE")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh"))


def run(args: Namespace) -> int:
    import shtab

    parser = build_parser(COMMANDS)
    _add_completers(parser, shtab.FILE)
    print(shtab.complete(parser, args.shell))
    return 0


def _add_completers(parser: ArgumentParser, completer: object) -> None:
    for action in parser._actions:
        if action.metavar in _PATH_ARGUMENTS:
            vars(action)["complete"] = completer
        elif action.dest == "subcommand":  # Not its choices elsewhere, since the router also takes other spellings.
            action.choices = router.SUBCOMMANDS
        for subparser in action.choices.values() if isinstance(action.choices, dict) else ():
            _add_completers(subparser, completer)
