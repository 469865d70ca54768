"""The `cortexd` command.

Each command is a module with `add_arguments(parser)` and `run(args) -> exit code`. Only the chosen one is imported, and
it imports nothing heavy at its top: with the daemon running, start-up is most of what a query costs.
"""

import os
import sys
from argparse import SUPPRESS, RawDescriptionHelpFormatter
from collections.abc import Collection
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from cortexd import __version__
from cortexd.cli.arguments import Parser, hermes_home
from cortexd.cli.output import complain
from cortexd.errors import BadInputError, CortexdError
from cortexd.text.wording import printable

# By job: each command's module, and its summary.
_JOBS = {
    "what agents read": {
        "check": ("drift.commands.check", "scan, drift and truncation together, for CI"),
        "context": ("context.command", "show which context files load, which do not, and why"),
        "scan": ("scan.commands.scan", "look for prompt injection in files"),
        "drift": ("drift.commands.drift", "find what context files name that no longer exists"),
        "trust": ("scan.commands.trust", "accept a flagged file as it is now"),
    },
    "what they know": {
        "memory": ("memory.commands.memory", "check what an agent remembers, and correct it"),
        "resolve": ("resolve.command", "find the best evidence on a question, and which source to believe"),
        "checkpoint": ("memory.commands.checkpoint", "record where the work stands"),
        "wiki": ("wiki.command", "keep the wiki in order, and search it"),
        "skill": ("skills.command", "learn a skill from documents, view it or lint it"),
    },
    "effort and cost": {
        "usage": ("usage.command", "show tokens, cache hits, and what routing did to them"),
        "route": ("routing.commands.route", "show how hard the model would think about a message"),
        "router": ("routing.commands.router", "change the router's settings, and study its decisions"),
    },
    "looking on": {
        "dashboard": ("dashboard.command", "see it all in a browser"),
        "status": ("status.commands.status", "show what is running and watched"),
        "log": ("status.commands.log", "show recent decisions and faults"),
    },
    "setting up": {
        "install": ("setup.commands.install", "set up the service, and an agent's plugin or hooks"),
        "doctor": ("setup.commands.doctor", "find what is wrong with the set-up, and its fix"),
        "config": ("cli.config", "check the config, or show the values in use"),
        "completion": ("cli.completion", "print a completion script for your shell"),
        "uninstall": ("setup.commands.uninstall", "remove all that install added, and keep your data"),
    },
    "run by the service and by agents": {
        "serve": ("daemon.command", "run the daemon in the foreground"),
        "hook": ("hooks.command", "what the hooks of Claude Code and Codex run"),
        "mcp": ("mcp.command", "an MCP server on standard input and output"),
    },
}
COMMANDS = {name: command for commands in _JOBS.values() for name, command in commands.items()}
_DESCRIPTION = "Keeps what your agents read true and safe.\nWith no command, it lists what needs attention."

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if _is_hook(argv):
        with suppress(BaseException):  # To an agent, any other exit code is an error, and 2 stops the user's message.
            _run(argv)
        _flush_or_discard_output()
        return 0
    try:
        code = _run(argv)
        sys.stdout.flush()
    except CortexdError as error:
        _report(error, argv)
        return error.exit_code
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        _flush_or_discard_output()
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        complain(_explain(error))
        return BadInputError.exit_code
    return code


def build_parser(in_full: Collection[str]) -> Parser:
    """A parser with the arguments of the `in_full` commands. If there are none, it only lists every command."""
    parser = Parser(prog="cortexd", usage="cortexd [COMMAND] [options]", formatter_class=RawDescriptionHelpFormatter)
    parser.description = f"{_DESCRIPTION}\n\n{_commands_by_job()}"
    parser.set_defaults(socket=None, config=None, profile=None, json=False)
    parser.add_argument("--all", action="store_true", help="with no command: print every row")
    parser.add_argument("--version", action="version", version=f"cortexd {__version__}")
    # Completion reads the subparsers' help, which --help has by job instead.
    is_listed = None if len(in_full) > 1 else SUPPRESS
    commands = parser.add_subparsers(prog="cortexd", dest="command", metavar="COMMAND", help=is_listed)
    for name in in_full or COMMANDS:
        module, summary = COMMANDS[name]
        command = commands.add_parser(name, help=summary, description=summary)
        if in_full:
            import_module(f"cortexd.{module}").add_arguments(command)
    return parser


def _commands_by_job() -> str:
    width = max(map(len, COMMANDS)) + 2
    return "\n\n".join(
        "\n".join([f"{job}:", *(f"  {name:<{width}}{summary}" for name, (_, summary) in commands.items())])
        for job, commands in _JOBS.items()
    )


def _is_hook(argv: list[str]) -> bool:
    """Without the parser, which exits on a bad argument."""
    return next((word for word in argv if word in COMMANDS), None) == "hook"


def _run(argv: list[str]) -> int:
    _, words = Parser(add_help=False).parse_known_args(argv)
    parser = build_parser(COMMANDS.keys() & words[:1])
    args = parser.parse_args(argv)
    hermes_home(args)  # A profile that does not exist is refused here, for every command.
    module = COMMANDS[args.command][0] if args.command else "attention.command"
    return int(import_module(f"cortexd.{module}").run(args))


def _report(error: CortexdError, argv: list[str]) -> None:
    """Print the error. Line breaks in the arguments that it quotes are escaped, so that they cannot forge a line."""
    message = str(error)
    for argument in argv:
        value = argument.partition("=")[2] if argument.startswith("--") else argument
        if value.strip():  # A lone line break would match the message's own.
            message = message.replace(value.strip(), printable(value.strip()))
    for line in message.split("\n"):
        complain(line)


def _flush_or_discard_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the flush at exit fails again.


def _explain(error: OSError) -> str:
    try:
        Path.cwd()
    except FileNotFoundError:
        return "the current directory no longer exists; `cd` to one that does"
    place = f" on {error.filename}" if error.filename else ""
    return f"the command failed{place}: {error.strerror or error}; mend that and run it again"
