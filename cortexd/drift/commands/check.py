"""`cortexd check`: threats, dead references and cuts in a repository's context files, for CI and commit hooks."""

import gc
import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from cortexd import places
from cortexd.cli.arguments import absolute, add_strict, config_path, hermes_home
from cortexd.cli.diagnostics import ERROR, WARNING, Diagnostic, of_finding, sarif, say_diagnostics
from cortexd.cli.output import GOOD, say, say_json, short_path
from cortexd.client import Json
from cortexd.drift.commands import drift
from cortexd.text.wording import count, tally

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Nearly all that a check makes is modules and tables, which stay to the end."""

_DESCRIPTIONS = {
    "drift.path": "The file names a path that no longer exists",
    "drift.link": "The file links to a file or a heading that does not exist",
    "drift.import": "The file imports one that does not exist",
    "drift.script": "The file runs a script that package.json does not define",
    "drift.target": "The file runs a target that the Makefile or justfile does not define",
    "drift.lockfile": "The file calls a package manager other than the one whose lock file the project has",
    "context.truncated": "The file is too long to load whole",
    "context.unchecked": "The file could not be checked",
}


def add_arguments(parser: ArgumentParser) -> None:
    about = "a file, any folder of a project, or a folder of repositories; default: here"
    parser.add_argument("paths", nargs="*", type=absolute, metavar="PATH", help=about)
    parser.add_argument("--fix", action="store_true", help="replace each reference that git shows was renamed")
    drift.add_global(parser)
    parser.add_argument("--format", choices=("text", "json", "sarif"), default="text", help="default: text")
    add_strict(parser)


def run(args: Namespace) -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    report = _check(args)
    gc.freeze()  # Or they are all searched once more at exit.
    diagnostics = sorted(_diagnostics(report), key=lambda one: (one.path, one.line, one.column))
    if args.format == "sarif":
        say_json(sarif(diagnostics, Path(report["root"]), _DESCRIPTIONS))
    elif args.json or args.format == "json":
        say_json(report)
    else:
        _say_fixed(report["fixed"])
        say_diagnostics(diagnostics)
        drift.say_outcome(report, _tally(diagnostics), "No problems")
        fixable = sum(finding["fixable"] for file in report["files"] for finding in file["drift"])
        if fixable and not args.fix:
            say(f"Add --fix to mend {count(fixable, 'reference')}.")
    drift.say_notices(report)
    return int(any(args.strict or one.level == ERROR for one in diagnostics))


def _check(args: Namespace) -> Json:
    """Always in this process, so that a commit hook and CI agree whether or not a daemon runs.

    It builds the one service that it needs: importing the others would take longer than the check does.
    """
    import msgspec

    from cortexd.config import Config
    from cortexd.core.dispatch import Call, Shared
    from cortexd.drift.service import DriftService
    from cortexd.scan.service.verdicts import Verdicts

    shared = Shared.open(config_path(args), Config(), places.state_directory(), hermes_home(args))
    service, call = DriftService(shared, Verdicts(shared.store)), Call(shared.revisions.current(), shared.default_home)
    report = service.check_paths(args.paths or [Path.cwd()], call, user_files=args.user_files, fixing=args.fix)
    return dict(json.loads(msgspec.json.encode(report)))


def _say_fixed(fixed: list[Json]) -> None:
    for one in fixed:
        say(GOOD, f" {short_path(one['file'])}:{one['line']}: {one['reference']} is now {one['suggestion']}")
    if fixed:
        say()


def _diagnostics(report: Json) -> Iterator[Diagnostic]:
    for file in report["files"]:
        path = Path(file["path"])
        if file["verdict"] != "clean":  # A trusted file keeps its findings.
            yield from (of_finding(path, finding, file["verdict"]) for finding in file["findings"])
        yield from (_of_dead_reference(path, finding) for finding in file["drift"])
        if cut := file["cut"]:
            level = WARNING if cut["only_as_hint"] else ERROR
            advice = "shorten it, or move a part to a file that it links to"
            yield Diagnostic(path, level, "context.truncated", cut["message"], cut["line"], help=advice)
    for skip in report["skipped"]:
        yield Diagnostic(Path(skip["path"]), WARNING, "context.unchecked", f"not checked: {skip['reason']}")


def _of_dead_reference(path: Path, finding: Json) -> Diagnostic:
    from cortexd.drift.invocations import INSTALLS

    line, column, reference = finding["line"], finding["column"], finding["reference"]
    may_work = finding["kind"] == "lockfile" and reference.split()[-1] not in INSTALLS
    return Diagnostic(
        path,
        WARNING if may_work else ERROR,
        f"drift.{finding['kind']}",
        f"{reference}: {finding['message']}",
        line,
        column,
        end_line=line,
        end_column=column + len(reference),
        subject=reference,
        help=f"try {finding['suggestion']}" if finding["suggestion"] else "",
    )


def _tally(diagnostics: list[Diagnostic]) -> str:
    levels = [one.level for one in diagnostics]
    return tally(error=levels.count(ERROR), warning=levels.count(WARNING))
