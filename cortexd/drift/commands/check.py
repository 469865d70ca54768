"""`cortexd check`: threats, dead references and cuts in a repository's context files, for CI and commit hooks."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from cortexd.cli.arguments import add_strict
from cortexd.cli.asking import local_engine
from cortexd.cli.diagnostics import ERROR, WARNING, Diagnostic, of_finding, sarif, say_diagnostics
from cortexd.cli.output import say_json
from cortexd.client import Json
from cortexd.drift.commands import drift
from cortexd.text.wording import tally


def add_arguments(parser: ArgumentParser) -> None:
    drift.add_arguments(parser)
    parser.add_argument("--format", choices=("text", "json", "sarif"), default="text", help="default: text")
    add_strict(parser)


def run(args: Namespace) -> int:
    report = _check(args)
    diagnostics = sorted(_diagnostics(report), key=lambda one: (one.path, one.line, one.column))
    if args.format == "sarif":
        say_json(sarif(diagnostics, Path(report["root"])))
    elif args.json or args.format == "json":
        say_json(report)
    else:
        say_diagnostics(diagnostics)
        drift.say_outcome(report, _tally(diagnostics), "No problems")
    drift.say_notices(report)
    return int(any(args.strict or one.level == ERROR for one in diagnostics))


def _check(args: Namespace) -> Json:
    """Always in this process, so that a commit hook and CI agree whether or not a daemon runs."""
    import msgspec

    from cortexd.drift.service import DriftService

    engine = local_engine(args)
    return dict(json.loads(msgspec.json.encode(engine.service(DriftService).check(args.directory, engine.call()))))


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
    line, column, reference = finding["line"], finding["column"], finding["reference"]
    return Diagnostic(
        path,
        ERROR,
        f"drift.{finding['kind']}",
        f"{reference}: {finding['message']}",
        line,
        column,
        end_line=line,
        end_column=column + len(reference),
        help=f"try {finding['suggestion']}" if finding["suggestion"] else "",
    )


def _tally(diagnostics: list[Diagnostic]) -> str:
    levels = [one.level for one in diagnostics]
    return tally(error=levels.count(ERROR), warning=levels.count(WARNING))
