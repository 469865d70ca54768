"""`cortexd wiki`"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from cortexd import places
from cortexd.cli.arguments import absolute
from cortexd.cli.asking import ask, local_engine
from cortexd.cli.output import GOOD, Style, say, say_json, say_table, short_path
from cortexd.client import Json
from cortexd.errors import BadInputError
from cortexd.knowledge import command
from cortexd.text.wording import count


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION", required=True)
    init = actions.add_parser("init", help="lay out a wiki; what exists is left as it is")
    init.add_argument("--domain", metavar="TEXT", help="what the wiki is about")
    add = actions.add_parser("add", help="scan sources and store them under raw/")
    command.add_source_arguments(add)
    add.add_argument("--title", help="instead of the source's own")
    add.add_argument("--origin", metavar="URL", help="where the source came from, instead of its path")
    search = actions.add_parser("search", help="find pages and sources, the best first")
    search.add_argument("words", nargs="+", metavar="WORD", help='words, or a "phrase in quotes"')
    search.add_argument("--limit", type=int, metavar="N", help="default: 10")
    index = actions.add_parser("index", help="bring index.md into line with the pages")
    index.add_argument("--dry-run", action="store_true", help="show the changes without making them")
    command.add_lint_arguments(actions.add_parser("lint", help="find what is broken or overdue"))
    for one in (parser, *actions.choices.values()):
        one.add_argument("--wiki", metavar="DIR", default=SUPPRESS, help="default: WIKI_PATH, or ~/wiki")


def run(args: Namespace) -> int:
    given = getattr(args, "wiki", None) or places.wiki_path()
    action = {"init": _init, "add": _add, "search": _search, "index": _index, "lint": _lint}[args.action]
    return action(args, str(absolute(str(given))) if given else None)


def _init(args: Namespace, wiki: str | None) -> int:
    from cortexd.wiki.service import WikiService
    from cortexd.wiki.service.messages import WikiRequest

    engine = local_engine(args)
    domain = args.domain and args.domain.encode(errors="replace").decode()
    reply = command.as_json(engine.service(WikiService).init(WikiRequest(wiki=wiki), engine.call(), domain))
    if args.json:
        say_json(reply)
    elif reply["created"]:
        say(GOOD, f" The wiki is at {short_path(reply['wiki'])}")
        say(Style.DIM(f"  created {', '.join(reply['created'])}"))
        say()
        say("Store a source with `cortexd wiki add FILE`, then ask Hermes to write pages from it.")
    else:
        say(GOOD, f" {short_path(reply['wiki'])} is a wiki already, and was left as it is")
    return 0


def _add(args: Namespace, wiki: str | None) -> int:
    from cortexd.knowledge.service.ingestion import CliOptions
    from cortexd.wiki.service import WikiService
    from cortexd.wiki.service.messages import AddRequest

    engine = local_engine(args)
    request = command.request(
        AddRequest, wiki=wiki, sources=args.sources, cwd=Path.cwd(), title=args.title, origin=args.origin
    )
    with command.progress_line() as progress:
        cli = CliOptions(progress, args.keep_flagged)
        reply = command.as_json(engine.service(WikiService).add(request, engine.call(), cli))
    if args.json:
        say_json(reply)
    else:
        for source in reply["sources"]:
            outcome = "is a duplicate of" if source["duplicate"] else "is stored as"
            stored = short_path(Path(reply["wiki"], source["path"]))
            say(Style.DIM("-") if source["duplicate"] else GOOD, f" {short_path(source['origin'])} {outcome} {stored}")
        command.report_sources(reply)
        if command.was_redacted(reply):
            say()
            say("If the flagged text is harmless, delete that copy and add the source again with --keep-flagged.")
    return int(command.was_redacted(reply))


def _search(args: Namespace, wiki: str | None) -> int:
    reply = _found(ask(args, "/v1/wiki/search", wiki=wiki, query=" ".join(args.words), limit=args.limit))
    if args.json:
        say_json(reply)
        return 0
    if not reply["hits"]:
        say(f"Nothing in {short_path(reply['wiki'])} matches")
    elif reply["partial"]:
        say("No file has every word. The nearest:")
    for hit in reply["hits"]:
        say(Style.BOLD(hit["title"]), "  ", Style.CYAN(f"{hit['path']}:{hit['line']}"))
        say(f"  {hit['excerpt']}")
    return 0


def _index(args: Namespace, wiki: str | None) -> int:
    from cortexd.wiki.service import WikiService
    from cortexd.wiki.service.messages import WikiRequest

    engine = local_engine(args)
    reply = command.as_json(
        engine.service(WikiService).rebuild_index(WikiRequest(wiki=wiki), engine.call(), args.dry_run)
    )
    if args.json:
        say_json(reply)
        return 0
    outcome = "is up to date" if not reply["changed"] else "would change" if args.dry_run else "was updated"
    say(GOOD, f" {short_path(Path(reply['wiki'], 'index.md'))} {outcome}")
    say_table((Style.GREEN("+"), path) for path in reply["added"])
    say_table((Style.RED("-"), name) for name in reply["removed"])
    if reply["backup"]:
        say(Style.DIM(f"The previous one is {reply['backup']}, beside it."))
    return 0


def _lint(args: Namespace, wiki: str | None) -> int:
    reply = _found(ask(args, "/v1/wiki/lint", wiki=wiki))
    if args.json:
        say_json(reply)
    else:
        subject = f"{short_path(reply['wiki'])} ({count(reply['pages'], 'page')}, {count(reply['sources'], 'source')})"
        command.report_findings(reply["findings"], subject, args, str)
        if unhashed := reply["unhashed_sources"]:
            say()
            say(Style.DIM(f"A change would go unseen in {count(unhashed, 'source')} with no sha256."))
    return command.lint_exit_code(reply["findings"], args)


def _found(reply: Json) -> Json:
    if not reply["exists"]:
        raise BadInputError(f"there is no wiki at {reply['wiki']}; `cortexd wiki init` starts one")
    return reply
