"""`cortexd usage`"""

from argparse import ArgumentParser, Namespace

from cortexd.cli.arguments import at_least
from cortexd.cli.asking import ask
from cortexd.cli.output import Style, say, say_json, say_table
from cortexd.client import Json
from cortexd.text.wording import count, period
from cortexd.usage.wording import CAUSES, PARTS, kept, share

_COLUMNS = ("calls", "input", "from cache", "written", "output")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "days", nargs="?", type=at_least(1), default=30, metavar="DAYS", help="how far back (default: 30)"
    )


def run(args: Namespace) -> int:
    reply = ask(args, "/v1/usage", days=args.days)
    if args.json:
        say_json(reply)
    elif reply["measured"]["calls"]:
        _show_measured(reply)
        _show_estimated(reply["estimated"])
    else:
        say(f"No model call was reported {period(args.days)}.")
        say("The plugin reports each one while the daemon runs; `cortexd doctor` checks both.")
    return 0


def _show_measured(reply: Json) -> None:
    total = reply["measured"]
    say(
        Style.BOLD(f"{count(total['calls'], 'model call')} {period(reply['days'])}"),
        f": {total['prompt_tokens']:,} tokens in, {share(total['cache_read_tokens'], total['prompt_tokens'])} of them"
        f" from the cache; {total['output_tokens']:,} out",
    )
    say()
    say(Style.BOLD("Measured"), " by the provider")
    sections = {"day (UTC)": reply["by_day"], "model": reply["by_model"], "effort": reply["by_effort"]}
    cells = {title: [(group["name"], _figures(group)) for group in groups] for title, groups in sections.items()}
    rows = [_COLUMNS, *(figures for section in cells.values() for _, figures in section)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table: list[list[object]] = []
    for title, section in cells.items():
        table.append([*map(Style.DIM, (title, *map(str.rjust, _COLUMNS, widths)))])
        table += ([name, *map(str.rjust, figures, widths)] for name, figures in section)
        table.append([""])
    say_table(table)


def _figures(group: Json) -> tuple[str, ...]:
    calls, prompt, written, output = (
        f"{group[name]:,}" for name in ("calls", "prompt_tokens", "cache_write_tokens", "output_tokens")
    )
    return calls, prompt, share(group["cache_read_tokens"], group["prompt_tokens"]), written, output


def _show_estimated(estimated: Json) -> None:
    say(Style.BOLD("Estimated"), " by cortexd")
    misses = sorted(estimated["misses"].items(), key=lambda item: -item[1]["tokens"])
    say("  Cache misses, by likely cause:" if misses else "  No call missed the cache.")
    say_table(
        ((CAUSES[cause], count(one["count"], "call"), f"{one['tokens']:,} tokens re-read") for cause, one in misses),
        indent="    ",
    )
    if estimated["kept"]["count"]:
        say("  ", kept(estimated["kept"]["count"], estimated["kept"]["tokens"]))
    parts = estimated["parts"]
    if parts["calls"]:
        say(f"  Of an average request of {parts['prompt_tokens'] // parts['calls']:,} tokens:")
        say_table(
            (
                (title, share(parts[name], parts["prompt_tokens"]), count(parts[name] // parts["calls"], "token"))
                for name, title in PARTS.items()
            ),
            indent="    ",
        )
