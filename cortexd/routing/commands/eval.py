"""`cortexd router eval`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from cortexd.cli.output import Style, complain, say, say_json, say_table
from cortexd.errors import BadInputError
from cortexd.routing.commands.sources import add_source_arguments, at_least, chosen_rows
from cortexd.text.wording import count

if TYPE_CHECKING:
    from cortexd.routing.evaluation import Embedder, Evaluation


def add_arguments(parser: ArgumentParser) -> None:
    add_source_arguments(parser, limit=None)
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


def run(args: Namespace) -> int:
    import msgspec

    from cortexd.routing.evaluation import evaluate, examples_in

    examples, load_stats = examples_in(chosen_rows(args), args.limit)
    name, embed = _embedder(args)
    result = evaluate(examples, load_stats, embed, args.top_k, args.conflict_limit)
    if args.json or args.output == "json":
        say_json({"embedder": name, **msgspec.to_builtins(result)})
    else:
        _show(result, name)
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


def _show(result: "Evaluation", embedder: str) -> None:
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
