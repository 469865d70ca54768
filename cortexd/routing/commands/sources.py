"""The options by which a study chooses its decisions."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from cortexd.cli.arguments import absolute
from cortexd.cli.asking import local_engine

if TYPE_CHECKING:
    from cortexd.routing.records import RouteRecord


def add_source_arguments(parser: ArgumentParser, limit: int | None) -> None:
    parser.add_argument(
        "--input", type=absolute, metavar="FILE", help="a JSONL audit (default: all of this profile's decisions)"
    )
    parser.add_argument(
        "--limit", type=at_least(1), default=limit, metavar="N", help=f"the newest N (default: {limit or 'all'})"
    )


def chosen_rows(args: Namespace) -> "Iterator[RouteRecord | None]":
    """Newest first, with None for each line of `--input` that is no decision."""
    from cortexd.routing.service import RoutingService
    from cortexd.routing.service.decision_log import rows_of

    if args.input:
        return rows_of(args.input)
    engine = local_engine(args)
    return engine.service(RoutingService).decisions(engine.call())


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isascii() and text.isdecimal() and least <= int(text) < 2**31):
            raise ArgumentTypeError(f"give a whole number from {least}")
        return int(text)

    return number
