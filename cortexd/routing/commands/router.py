"""`cortexd router`: the subcommands of `/reasoning-router`, and three analyses of past decisions."""

from argparse import REMAINDER, ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from cortexd.cli.arguments import Parser, absolute, at_least
from cortexd.cli.asking import ask, local_engine
from cortexd.cli.output import Style, complain, say, say_json, say_table
from cortexd.errors import BadInputError
from cortexd.text.wording import count, period

if TYPE_CHECKING:
    from cortexd.routing.evaluation import Embedder, Evaluation
    from cortexd.routing.records import RouteRecord
    from cortexd.routing.replay import Replay
    from cortexd.routing.settings import RouterSettings

_ANALYSES = {
    "stats": "the mix of efforts by day, platform and rule",
    "replay": "what other settings would have done to past decisions",
    "eval": "how consistently like messages got like efforts",
}
_CHAT_SUBCOMMANDS = "status on off min max default threshold pending platforms shadow cache log recent test"
SUBCOMMANDS = (*_CHAT_SUBCOMMANDS.split(), *_ANALYSES)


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
    parser = Parser(prog=f"cortexd router {name}", description=_ANALYSES.get(name, "see `cortexd router help`"))
    if name in _ANALYSES:
        add_options, analyse = {
            "stats": (_add_stats_arguments, _run_stats),
            "replay": (_add_replay_arguments, _run_replay),
            "eval": (_add_eval_arguments, _run_eval),
        }[name]
        add_options(parser)
        return analyse(parser.parse_args(args.rest, args))
    _, words = parser.parse_known_args(args.rest, args)  # A message to test may hold `-rf`, which is no option.
    reply = ask(args, "/v1/router/command", args=" ".join([args.subcommand, *words]))
    if args.json:
        say_json(reply)
        return 0
    for line in reply["text"].split("\n"):
        say(line)
    if name == "help":
        say("At a terminal, each with --help:")
        for analysis, purpose in _ANALYSES.items():
            say(f"`{analysis}`: {purpose}")
    return 0


def _add_stats_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "days", nargs="?", type=at_least(1), default=30, metavar="DAYS", help="how far back (default: 30)"
    )


def _run_stats(args: Namespace) -> int:
    reply = ask(args, "/v1/router/stats", days=args.days)
    if args.json:
        say_json(reply)
        return 0
    total = reply["total"]
    if not total:
        say(f"No decision was recorded {period(args.days)}.")
        if reply["recent"]:
            say(f"The last was on {reply['recent'][0]['timestamp'][:10]}; for more days: cortexd router stats 365")
        return 0
    shares = ", ".join(f"{effort} {number / total:.0%}" for effort, number in reply["efforts"].items())
    say(Style.BOLD(f"{count(total, 'decision')} {period(args.days)}"), f": {shares}")
    if reply["applied"] < total:
        say(f"{total - reply['applied']:,} not applied: in shadow mode, or under an effort set by hand")
    if reply["kept"]:
        say(f"{reply['kept']:,} kept the session's effort for the prompt cache; `cortexd usage` shows what that spared")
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


_REPLAY_LIMITS = {
    "preview": "had only a preview (~): the clamps, the default, the platforms and your rules were replayed, no more",
    "classifier": "kept the classifier's answer; it is never asked again",
    "user": "kept an effort that was set by hand",
}


def _add_replay_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "settings", nargs="*", metavar="KEY=VALUE", help="settings to try, such as max=high; nothing is saved"
    )
    _add_source_arguments(parser, limit=2_000)
    parser.add_argument("--show", type=at_least(0), default=15, metavar="N", help="changes to list (default: 15)")


def _run_replay(args: Namespace) -> int:
    import msgspec

    from cortexd.routing.replay import replay
    from cortexd.routing.service import RoutingService

    engine = local_engine(args)
    in_force = engine.service(RoutingService).settings(engine.call())
    proposed = _proposed(in_force, args.settings)
    records = list(islice(filter(None, _chosen_rows(args)), args.limit))
    result = replay(records, proposed, baseline=in_force if args.settings else None)
    if args.json:
        say_json(msgspec.to_builtins(result))
    elif result.total:
        _show_replay(result, args)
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


def _show_replay(result: "Replay", args: Namespace) -> None:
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
                Style.DIM(preview(one.reason, 72)),
            )
            for one in result.changes[: args.show]
        )
        if len(result.changes) > args.show:
            say(Style.DIM(f"  and {len(result.changes) - args.show:,} more; --show N lists them"))
    if result.reread_before or result.reread_after:
        say(
            f"Changes of effort would re-read about {result.reread_after:,} cached tokens,"
            f" against {result.reread_before:,} {'as set now' if args.settings else 'as recorded'}."
        )
    for basis, number in result.bases.items():
        if basis in _REPLAY_LIMITS:
            say(f"{number:,} {_REPLAY_LIMITS[basis]}")


def _add_eval_arguments(parser: ArgumentParser) -> None:
    _add_source_arguments(parser, limit=None)
    parser.add_argument(
        "--embedder", choices=("lexical", "minilm"), help="default: minilm if that extra is installed, else lexical"
    )
    parser.add_argument(
        "--model", metavar="NAME", help="for minilm: a Hugging Face name, or a folder with its ONNX export"
    )
    parser.add_argument("--top-k", type=at_least(1), default=3, metavar="K", help="neighbours that vote (default: 3)")
    parser.add_argument(
        "--conflict-limit", type=at_least(0), default=12, metavar="N", help="conflicts to list (default: 12)"
    )
    parser.add_argument("--output", choices=("text", "json"), default="text", help="the report's form")


def _run_eval(args: Namespace) -> int:
    import msgspec

    from cortexd.routing.evaluation import evaluate, examples_in

    examples, load_stats = examples_in(_chosen_rows(args), args.limit)
    name, embed = _embedder(args)
    result = evaluate(examples, load_stats, embed, args.top_k, args.conflict_limit)
    if args.json or args.output == "json":
        say_json({"embedder": name, **msgspec.to_builtins(result)})
    else:
        _show_eval(result, name)
    return 0


def _embedder(args: Namespace) -> "tuple[str, Embedder]":
    from cortexd.routing.evaluation import embed_lexically
    from cortexd.routing.service import minilm

    if args.embedder == "lexical" and args.model:
        raise BadInputError("--model is for --embedder minilm; the lexical embedder has none")
    if args.embedder == "minilm" or args.model or (args.embedder is None and minilm.is_installed()):
        return "minilm", minilm.MiniLM(args.model or minilm.DEFAULT_MODEL)
    if args.embedder is None:
        complain("Comparing by spelling; the minilm extra compares by meaning.")
    return "lexical", embed_lexically


def _show_eval(result: "Evaluation", embedder: str) -> None:
    from cortexd.text.secrets import preview

    rows = result.load_stats
    if result.evaluated:
        say(
            Style.BOLD(f"Leave-one-out accuracy {result.accuracy:.1%}"),
            f": {result.correct:,} of {count(result.evaluated, 'message')} got the effort of their neighbours",
        )
        say(f"Embedder: {embedder}. Always guessing the commonest effort gives {result.baseline:.1%}.")
    else:
        say("There is nothing to evaluate: it takes two similar messages.")
    say(
        f"Read {count(rows.total_rows, 'row')}: {rows.duplicate_rows:,} repeated, {rows.malformed_rows:,} malformed,"
        f" {rows.skipped_rows:,} empty or set by hand, {result.skipped:,} with no neighbour."
    )
    if not result.evaluated:
        return
    table = result.confusion
    efforts = [effort for effort in table if any(table[effort].values()) or any(row[effort] for row in table.values())]
    say()
    say(Style.BOLD("Confusion"), " (down: logged; across: predicted)")
    body = ([Style.DIM(actual), *(table[actual][predicted] or "·" for predicted in efforts)] for actual in efforts)
    say_table([["", *map(Style.DIM, efforts)], *body])
    if result.conflicted_examples:
        say()
        say(Style.BOLD("Conflicts"), f" ({len(result.conflicted_examples)} of {result.conflicts:,})")
    for one in result.conflicted_examples:
        say(f"  {one.actual}, predicted {one.predicted} ({one.confidence:.0%}): {preview(one.message, 80)}")
        nearest = ((near.effort, f"{near.similarity:.2f}", preview(near.message, 80)) for near in one.nearest[:3])
        say_table(([*map(Style.DIM, row)] for row in nearest), indent="      ")


def _add_source_arguments(parser: ArgumentParser, limit: int | None) -> None:
    parser.add_argument(
        "--input", type=absolute, metavar="FILE", help="a JSONL audit (default: all of this profile's decisions)"
    )
    parser.add_argument(
        "--limit", type=at_least(1), default=limit, metavar="N", help=f"the newest N (default: {limit or 'all'})"
    )


def _chosen_rows(args: Namespace) -> "Iterator[RouteRecord | None]":
    """Newest first, with None for each line of `--input` that is no decision."""
    from cortexd.routing.service import RoutingService
    from cortexd.routing.service.decision_log import rows_of

    if args.input:
        return rows_of(args.input)
    engine = local_engine(args)
    return engine.service(RoutingService).decisions(engine.call())
