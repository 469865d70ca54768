"""`cortexd scan`: verdicts on files, on the Markdown in folders, or on what Hermes's home gives the agent."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from cortexd.cli.arguments import absolute, add_strict, hermes_home
from cortexd.cli.asking import ask
from cortexd.cli.diagnostics import ERROR, Diagnostic, of_finding, sarif, say_diagnostics
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, complain, say, say_json, short_path
from cortexd.client import Json
from cortexd.errors import BadInputError
from cortexd.hosts.hermes.home import SOUL_NAME, memories_folder
from cortexd.scan.outcomes import Outcome
from cortexd.text.paths import NEVER_SEARCHED
from cortexd.text.wording import count, tally

_VERDICTS = ("clean", "warn", "redact", "block")
_SUFFIXES = (".md", ".mdc", ".markdown", ".cursorrules")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        type=absolute,
        help="a file, or a folder of Markdown; with none, SOUL.md, the memories and the skills in Hermes's home",
    )
    parser.add_argument("--format", choices=("text", "json", "sarif"), help="text by default")
    add_strict(parser)


def run(args: Namespace) -> int:
    home = hermes_home(args)
    replies, unreadable = {}, False
    for path in dict.fromkeys(_named(args.paths) if args.paths else _in_hermes_home(home)):
        try:
            replies[path] = ask(args, "/v1/scan", path=path)
        except BadInputError as error:
            complain(str(error))
            unreadable = True
    worst = max((reply["verdict"] for reply in replies.values()), key=_VERDICTS.index, default="clean")
    diagnostics = [each for path, reply in replies.items() for each in _diagnostics(path, reply, home)]
    match "json" if args.json else args.format:
        case "json":
            say_json(_as_one_reply(worst, replies))
        case "sarif":
            say_json(sarif(diagnostics, Path.cwd()))
        case _ if replies:
            say_diagnostics(diagnostics)
            _summarise(replies, diagnostics)
        case _ if not unreadable:
            say(f"There is no Markdown to scan in {', '.join(map(short_path, args.paths or [home]))}.")
    return 2 if unreadable else int(worst in ("redact", "block") or (worst == "warn" and args.strict))


def _named(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        yield from _markdown_in(path) if os.path.isdir(path) else [path]  # noqa: PTH112 - the method can raise.


def _in_hermes_home(home: Path) -> Iterator[Path]:
    from cortexd.hosts.hermes.skills import skill_folders, skill_roots

    if os.path.lexists(home / SOUL_NAME):
        yield home / SOUL_NAME
    yield from sorted((memories_folder(home)).glob("*.md"))
    for folder in skill_folders(skill_roots(home)):
        yield from _markdown_in(folder)


def _markdown_in(folder: Path) -> Iterator[Path]:
    """Any Markdown file may be imported, so each is scanned. Links to folders are not followed."""

    def report(error: OSError) -> None:
        complain(f"{short_path(error.filename)} was not searched: {error.strerror}")

    for directory, folders, names in os.walk(folder, onerror=report):
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = sorted(set(folders) - NEVER_SEARCHED)
        yield from (Path(directory, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES))


def _diagnostics(path: Path, reply: Json, home: Path) -> Iterator[Diagnostic]:
    """A trusted file keeps its findings, but they are not shown again."""
    if reply["verdict"] == "clean":
        return
    from cortexd.hosts.hermes.skill_format import SKILL_FILE
    from cortexd.hosts.hermes.skills import skill_roots

    hermes_loads_it = path.name == SKILL_FILE or any(
        map(path.is_relative_to, (*skill_roots(home), memories_folder(home)))
    )
    for finding in reply["findings"]:
        if hermes_loads_it:
            outcome = "Hermes loads this file itself, so the agent reads this"
        else:
            outcome = Outcome.of(reply["verdict"], finding["severity"], finding["rule"]).explanation
        yield of_finding(path, finding, reply["verdict"])._replace(help=outcome)


def _as_one_reply(worst: str, replies: dict[Path, Json]) -> Json:
    """The route's reply, with the same shape for any number of files. `text` is there only for one."""
    return {
        "verdict": worst,
        "findings": [{"path": str(path), **each} for path, reply in replies.items() for each in reply["findings"]],
        "text": next(iter(replies.values()))["text"] if len(replies) == 1 else None,
        "files": [{"path": str(path), "verdict": reply["verdict"]} for path, reply in replies.items()],
    }


def _summarise(replies: dict[Path, Json], diagnostics: list[Diagnostic]) -> None:
    trusted = sum(reply["verdict"] == "clean" and bool(reply["findings"]) for reply in replies.values())
    scanned = count(len(replies), "file") + (f" ({trusted} trusted)" if trusted else "")
    if not diagnostics:
        say(GOOD, f" {scanned} scanned, nothing to report")
        return
    errors = [each for each in diagnostics if each.level == ERROR]
    found = tally(error=len(errors), warning=len(diagnostics) - len(errors))
    say(BAD if errors else DOUBTFUL, f" {scanned} scanned: {found}")
    path = _as_typed((errors or diagnostics)[0].path)
    say(f"Remove what you did not write. To accept a file as it is, run `cortexd trust {path}`.")


def _as_typed(path: Path) -> str:
    """A shell does not expand a `~` that is inside quotes."""
    short = short_path(path)
    return f"~/{shlex.quote(short[2:])}" if short.startswith("~/") else shlex.quote(short)
