"""`cortexd route`"""

from argparse import ArgumentParser, Namespace

from cortexd.cli.arguments import piped_text
from cortexd.cli.asking import ask
from cortexd.cli.output import Style, say, say_json, say_table
from cortexd.errors import BadInputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the message, or - for standard input")
    parser.add_argument("--platform", metavar="NAME", help="where it is sent (default: the first that is enabled)")
    parser.add_argument("--chat", metavar="ID", help="the chat, for your own rules")
    parser.add_argument("--session", metavar="ID", help="take this session's pending offer into account")
    parser.add_argument("--model", metavar="NAME", help="with --session, weigh that session's prompt cache too")


def run(args: Namespace) -> int:
    text = piped_text() if args.text == ["-"] else " ".join(args.text)
    if not text.strip():
        raise BadInputError('the message is empty; try: cortexd route "Debug the failing build"')
    reply = ask(
        args,
        "/v1/route",
        text=text,
        platform=args.platform,
        session_id=args.session,
        chat_id=args.chat,
        model=args.model,
        dry_run=True,
    )
    if args.json:
        say_json(reply)
        return 0
    say(Style.BOLD(reply["effort"] or "not routed"), "  ", reply["reason"])
    if reply["effort"]:
        details = {
            "rule": f"{reply['route_source']}: {reply['route_detail']}",
            "words": ", ".join(reply["features"]),
            "groups": ", ".join(reply["matched_groups"]),
            "clamped from": reply["clamped_from"],
            "classifier": reply["classifier_note"],
            "not applied": None if reply["apply"] else "shadow mode is on",
        }
        say_table((Style.DIM(name), value) for name, value in details.items() if value)
    return 0
