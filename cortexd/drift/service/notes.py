"""What a model may be told of a project's instruction files: never their flagged text, nor a flagged name."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from cortexd.core.dispatch import Call, PathText, Request, Shared, absolute_path, existing_directory, operation
from cortexd.core.folders import project_root, repository_top
from cortexd.drift.references import ReferenceKind
from cortexd.drift.service.messages import DriftFinding
from cortexd.drift.service.reports import Reports, is_a_project
from cortexd.errors import BadInputError
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.scan.verdict import Verdict
from cortexd.text.wording import clipped, first_few, printable

_MAX_PROJECTS = 4
_NAMED_IN_A_NOTE, _MOST_LISTED = 4, 20


class DriftNotesRequest(Request, frozen=True):
    paths: Annotated[tuple[PathText, ...], Meta(max_length=1_000)]
    """The files that the model has."""


class DriftNotesReply(Struct, frozen=True):
    notes: tuple[str, ...]


class ProblemsRequest(Request, frozen=True):
    cwd: PathText


class FileProblems(Struct, frozen=True, omit_defaults=True):
    path: str
    """From the project's root."""
    flagged: tuple[str, ...] = ()
    dead: tuple[str, ...] = ()
    cut: str | None = None


class ProblemsReply(Struct, frozen=True):
    checked: int
    files: tuple[FileProblems, ...]


class DriftNotesService(ScanningService):
    def __init__(self, shared: Shared, verdicts: Verdicts, reports: Reports) -> None:
        super().__init__(shared, verdicts)
        self._reports = reports

    @operation("/v1/drift/notes")
    def notes(self, request: DriftNotesRequest, call: Call) -> DriftNotesReply:
        """A line for the model on each of these files that names something which is gone."""
        paths = [absolute_path(path, "paths") for path in request.paths]
        return DriftNotesReply(tuple(self.lines(call, self.findings(call, paths))))

    @operation("/v1/drift/problems")
    def problems(self, request: ProblemsRequest, call: Call) -> ProblemsReply:
        """What `cortexd check` finds in a project, as a model may see it."""
        cwd = existing_directory(request.cwd, "cwd")
        if not is_a_project(root := repository_top(cwd) or cwd):
            raise BadInputError("cwd is not in a project; give a project's folder")
        report, found = self._reports.of(root, call), []
        for file in report.files:
            flagged = [f"line {one.line} {one.message}" for one in file.findings if file.verdict is not Verdict.CLEAN]
            dead = [f"line {one.line}: {_named(one)}: {one.message}" for one in file.drift[:_MOST_LISTED]]
            name, cut = os.path.relpath(file.path, report.root), file.cut and f"from line {file.cut.line}"
            if flagged or dead or cut:
                name = name if self.verdicts.is_clean(name, call.revision) else "(name withheld)"
                clean = tuple(line for line in dead if self.verdicts.is_clean(line, call.revision))
                found.append(FileProblems(name, tuple(flagged[:_MOST_LISTED]), clean, cut or None))
        return ProblemsReply(len(report.files), tuple(found[:_MOST_LISTED]))

    def findings(self, call: Call, paths: Iterable[Path]) -> list[DriftFinding]:
        by_project: dict[Path, set[str]] = defaultdict(set)
        for path in paths:
            by_project[project_root(path.parent)].add(os.path.realpath(path))
        projects = [root for root in by_project if is_a_project(root)][-_MAX_PROJECTS:]
        return [
            finding
            for root in projects
            for file in self._reports.of(root, call).files
            if os.path.realpath(file.path) in by_project[root]
            for finding in file.drift
            if finding.kind is not ReferenceKind.LOCKFILE  # Such a command names nothing that is gone.
        ]

    def lines(self, call: Call, findings: Iterable[DriftFinding]) -> Iterator[str]:
        by_file: dict[Path, dict[str, None]] = defaultdict(dict)
        for one in findings:
            by_file[Path(one.file)][_named(one)] = None
        for path, named in by_file.items():
            name = path.relative_to(repository_top(path.parent) or path.parent)
            line = printable(
                f"[cortexd] {name} names what is no longer there: {first_few(list(named), _NAMED_IN_A_NOTE)}"
            )
            if self.verdicts.is_clean(line, call.revision):
                yield line


def _named(finding: DriftFinding) -> str:
    new_place = f" (now `{clipped(finding.suggestion, 120)}`)" if finding.suggestion else ""
    return f"`{clipped(finding.reference, 120)}`{new_place}"
