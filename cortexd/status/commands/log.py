"""`cortexd log`"""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from cortexd.cli.asking import ask
from cortexd.cli.output import Style, complain, say_json, say_table

_STYLES = {"info": Style.CYAN, "warning": Style.YELLOW, "error": Style.RED}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-n", "--limit", type=int, default=20, metavar="N", help="how many (default: 20)")
    parser.add_argument("--event", metavar="NAME", help="only these, such as route, context or fault")


def run(args: Namespace) -> int:
    reply = ask(args, "/v1/log", limit=args.limit, event=args.event)
    if args.json:
        say_json(reply)
    elif not reply["events"]:
        complain(f"No {args.event} event has been recorded." if args.event else "Nothing has been recorded yet.")
    else:
        say_table(
            (
                (
                    Style.DIM(f"{datetime.fromisoformat(event['timestamp']).astimezone():%b %d %H:%M:%S}"),
                    _STYLES[event["level"]](event["event"]),
                    event["message"].replace("\n", " "),
                )
                for event in reply["events"]
            ),
            indent="",
        )
    return 0
