"""`cortexd router replay`"""

from argparse import ArgumentParser, Namespace
from itertools import islice
from typing import TYPE_CHECKING

from cortexd.cli.asking import local_engine
from cortexd.cli.output import Style, say, say_json, say_table
from cortexd.errors import BadInputError
from cortexd.routing.commands.sources import add_source_arguments, at_least, chosen_rows
from cortexd.text.wording import count

if TYPE_CHECKING:
    from cortexd.routing.replay import Replay
    from cortexd.routing.settings import RouterSettings

_LIMITS = {
    "preview": "had only a preview (~): the clamps, the default, the platforms and your rules were replayed, no more",
    "classifier": "kept the classifier's answer; it is never asked again",
    "user": "kept an effort that was set by hand",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "settings", nargs="*", metavar="KEY=VALUE", help="settings to try, such as max=high; nothing is saved"
    )
    add_source_arguments(parser, limit=2_000)
    parser.add_argument("--show", type=at_least(0), default=15, metavar="N", help="changes to list (default: 15)")


def run(args: Namespace) -> int:
    import msgspec

    from cortexd.routing.replay import replay
    from cortexd.routing.service import RoutingService

    engine = local_engine(args)
    in_force = engine.service(RoutingService).settings(engine.call())
    proposed = _proposed(in_force, args.settings)
    records = list(islice(filter(None, chosen_rows(args)), args.limit))
    result = replay(records, proposed, baseline=in_force if args.settings else None)
    if args.json:
        say_json(msgspec.to_builtins(result))
    elif result.total:
        _show(result, args)
    else:
        say("There is no decision to replay.")
    return 0


def _proposed(settings: "RouterSettings", assignments: list[str]) -> "RouterSettings":
    from cortexd.core.config_parsing import parse

    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not (equals and value.strip()):
            raise BadInputError(f'"{assignment}" is not a setting; write KEY=VALUE, as in max=high')
        parsed = parse(f"{key}: {value}", settings)
        if parsed.problems:
            raise BadInputError(parsed.problems[0].message)
        settings = parsed.value
    return settings


def _show(result: "Replay", args: Namespace) -> None:
    from cortexd.routing.effort import Effort
    from cortexd.text.secrets import preview

    under = " ".join(args.settings) or "the settings in force"
    say(Style.BOLD(f"{len(result.changes):,} of {count(result.total, 'decision')} would change"), f" under {under}")
    if result.changes:
        efforts = [name for name in (*Effort, "unrouted") if name in result.before or name in result.after]
        tallies = (("as set now" if args.settings else "recorded", result.before), ("would be", result.after))
        say()
        say_table(
            [
                ["", *map(Style.DIM, efforts)],
                *([Style.DIM(title), *(tally.get(name, "·") for name in efforts)] for title, tally in tallies),
            ]
        )
        say()
        say_table(
            (
                f"{one.before or 'unrouted'} → {one.after or 'unrouted'}{' ~' if one.basis == 'preview' else ''}",
                preview(one.message_preview, 50),
                Style.DIM(preview(one.reason, 60)),
            )
            for one in result.changes[: args.show]
        )
        if len(result.changes) > args.show:
            say(Style.DIM(f"  and {len(result.changes) - args.show:,} more; --show N lists them"))
    for basis, number in result.bases.items():
        if basis in _LIMITS:
            say(f"{number:,} {_LIMITS[basis]}")
