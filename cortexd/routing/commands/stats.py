"""`cortexd router stats`"""

from argparse import ArgumentParser, Namespace

from cortexd.cli.asking import ask
from cortexd.cli.output import Style, say, say_json, say_table
from cortexd.routing.commands.sources import at_least
from cortexd.text.wording import count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "days", nargs="?", type=at_least(1), default=30, metavar="DAYS", help="how far back (default: 30)"
    )


def run(args: Namespace) -> int:
    reply = ask(args, "/v1/router/stats", days=args.days)
    if args.json:
        say_json(reply)
        return 0
    total, period = reply["total"], "today" if args.days == 1 else f"in the last {args.days} days"
    if not total:
        say(f"No decision was recorded {period}.")
        if reply["recent"]:
            say(f"The last was on {reply['recent'][0]['timestamp'][:10]}; for more days: cortexd router stats 365")
        return 0
    shares = ", ".join(f"{effort} {number / total:.0%}" for effort, number in reply["efforts"].items())
    say(Style.BOLD(f"{count(total, 'decision')} {period}"), f": {shares}")
    if reply["applied"] < total:
        say(f"{total - reply['applied']:,} not applied: in shadow mode, or under an effort set by hand")
    efforts = list(reply["efforts"])
    for title, field in (("day (UTC)", "by_day"), ("platform", "by_platform"), ("rule", "by_rule")):
        say()
        head = [Style.DIM(name) for name in (title, *efforts, "all")]
        rows = (
            [one["name"], *(one["efforts"].get(effort, "·") for effort in efforts), one["total"]]
            for one in reply[field]
        )
        say_table([head, *rows])
    return 0
