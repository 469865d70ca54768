"""`cortexd skill`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cortexd.cli.arguments import absolute
from cortexd.cli.asking import ask, local_engine
from cortexd.cli.output import GOOD, Style, say, say_json, say_table, short_path
from cortexd.client import Json
from cortexd.knowledge import command
from cortexd.text.wording import count, shortened

_DESCRIPTION_SHOWN = 70


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION")
    actions.add_parser("list", help="show the skills of the Hermes home (the default)")
    learn = actions.add_parser("learn", help="make a skill of Markdown, text, HTML, EPUB, PDF or a past session")
    command.add_source_arguments(learn)
    learn.add_argument("--name", required=True, help="lower-case letters, digits and hyphens")
    learn.add_argument("--description", metavar="TEXT", help="when the agent should use it, in 60 characters")
    learn.add_argument("--force", action="store_true", help="replace a skill of that name, and archive the old one")
    view = actions.add_parser("view", help="print one file of a skill")
    view.add_argument("name", metavar="NAME")
    view.add_argument("file", nargs="?", metavar="FILE", help="default: SKILL.md; FILE#HEADING gives one section")
    lint = actions.add_parser("lint", help="check format, size and references")
    lint.add_argument("skills", nargs="*", metavar="SKILL", help="a name or a folder; default: every skill")
    command.add_lint_arguments(lint)


def run(args: Namespace) -> int:
    return {"learn": _learn, "view": _view, "lint": _lint}.get(args.action, _list)(args)


def _list(args: Namespace) -> int:
    reply = ask(args, "/v1/skills")
    if args.json:
        say_json(reply)
    elif reply["skills"]:
        rows = ((Style.BOLD(one["name"]), shortened(one["description"], _DESCRIPTION_SHOWN)) for one in reply["skills"])
        say_table(rows, indent="")
    else:
        say("There are no skills yet. `cortexd skill learn FILE --name NAME` makes one.")
    return 0


def _learn(args: Namespace) -> int:
    from cortexd.knowledge.service.ingestion import CliOptions
    from cortexd.skills.service import LearnRequest, SkillsService

    engine = local_engine(args)
    request = command.request(
        LearnRequest, name=args.name, sources=args.sources, cwd=Path.cwd(), description=args.description
    )
    with command.progress_line() as progress:
        cli = CliOptions(progress, args.keep_flagged, args.force)
        reply = command.as_json(engine.service(SkillsService).learn(request, engine.call(), cli))
    if args.json:
        say_json(reply)
    else:
        _show_learned(reply)
    return int(command.was_redacted(reply))


def _show_learned(reply: Json) -> None:
    size = count(sum(source["chars"] for source in reply["sources"]), "character")
    shape = "one SKILL.md" if reply["layout"] == "single" else f"an index and {count(len(reply['files']) - 1, 'part')}"
    say(GOOD, " Learned ", Style.BOLD(reply["name"]), f": {size} as {shape}, in {short_path(reply['path'])}")
    if reply["backup"]:
        say(Style.DIM(f"  The one that it replaced is in {short_path(reply['backup'])}"))
    command.report_sources(reply)
    say()
    if command.was_redacted(reply):
        say("If the flagged text is harmless, run this again with --keep-flagged --force.")
    say(f'It is a draft, word for word. To have it summarised, tell Hermes "distil the {reply["name"]} skill".')


def _view(args: Namespace) -> int:
    reply = ask(args, "/v1/skills/view", name=args.name, file=args.file)
    if args.json:
        say_json(reply)
    elif sys.stdout.isatty():
        for line in reply["text"].removesuffix("\n").split("\n"):
            say(line.expandtabs())
    else:
        sys.stdout.buffer.write(reply["text"].encode())
    return 0


def _is_path(text: str) -> bool:
    """A bare word is a skill's name, unless a folder here of that name holds skills."""
    path = absolute(text)
    holds_skills = (next(path.glob(f"{'*/' * depth}SKILL.md"), None) for depth in range(3))
    return text.startswith(("/", ".", "~")) or (path.exists() and (path.is_file() or any(holds_skills)))


def _lint(args: Namespace) -> int:
    skills = [str(absolute(one)) if _is_path(one) else one for one in args.skills]
    reply = ask(args, "/v1/skills/lint", skills=skills)
    if args.json:
        say_json(reply)
    else:
        command.report_findings(reply["findings"], count(reply["skills"], "skill"), args, short_path)
    return command.lint_exit_code(reply["findings"], args)
