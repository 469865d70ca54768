"""The options that every command takes, the paths that they select, and standard input."""

import os
import re
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from cortexd import places
from cortexd.cli.output import complain
from cortexd.errors import BadInputError
from cortexd.hosts.agents import AGENT_NAMES, Agent, home_of
from cortexd.text.wording import printable


class Parser(ArgumentParser):
    """Subparsers are of this class too, so the common options work anywhere on the line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        # With a default, a subcommand would overwrite what was given before it.
        common = self.add_argument_group("common options", argument_default=SUPPRESS)
        common.add_argument("--json", action="store_true", help="print the reply as JSON")
        common.add_argument("--profile", metavar="NAME", help="the Hermes profile")
        common.add_argument("--config", metavar="FILE", type=absolute, help="the config file, instead of the daemon's")
        common.add_argument("--socket", metavar="PATH", type=absolute, help="the daemon's socket")

    def error(self, message: str) -> NoReturn:
        """Escape the message, which may quote a file name from a shell wildcard."""
        super().error(printable(message))


def add_strict(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 1 on a warning too")


def add_agent(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("--agent", choices=AGENT_NAMES, default=SUPPRESS, help=f"{what} (default: hermes)")


def agent_of(args: Namespace) -> Agent:
    return Agent(getattr(args, "agent", Agent.HERMES))


def agent_home(args: Namespace) -> Path:
    return hermes_home(args) if agent_of(args) is Agent.HERMES else home_of(agent_of(args))


def absolute(text: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111 - `..` goes, and links stay.


def socket_path(args: Namespace) -> Path:
    return args.socket or places.socket_path()


def config_path(args: Namespace) -> Path:
    return args.config or places.config_path()


def hermes_home(args: Namespace) -> Path:
    if args.profile is None:
        return places.hermes_home()
    home = places.profile_home(args.profile)
    if not re.fullmatch(r"\w[\w.-]*", args.profile):
        raise BadInputError(f'"{args.profile}" is not a profile name; `hermes profile list` shows them')
    if args.profile != "default" and not os.path.isdir(home):  # noqa: PTH112 - the method can raise.
        raise BadInputError(f'there is no Hermes profile "{args.profile}"; `hermes profile list` shows them')
    return home


def piped_text() -> str:
    """Standard input, decoded in the same way as a file."""
    from cortexd.core.files import MAX_FILE_BYTES
    from cortexd.text.decoding import NotTextError, decode

    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise BadInputError(f"standard input is larger than {MAX_FILE_BYTES >> 20} MiB; send less")
    try:
        decoded = decode(data)
    except NotTextError as error:
        raise BadInputError(f"standard input cannot be used, because {error}; pipe text to it") from error
    if decoded.notice:
        complain(f"standard input: {decoded.notice}")
    return decoded.text


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isascii() and text.isdecimal() and least <= int(text) < 2**31):
            raise ArgumentTypeError(f"give a whole number from {least}")
        return int(text)

    return number
