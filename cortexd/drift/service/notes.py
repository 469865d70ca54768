"""What a model may be told of a project's instruction files: never their flagged text, nor a flagged name."""

import os
import re
import threading
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cachetools import LRUCache
from msgspec import Meta, Struct

from cortexd.core.dispatch import Call, PathText, Request, Shared, absolute_path, existing_directory, operation
from cortexd.core.folders import is_home_or_above, repository_top
from cortexd.core.freshness import Dependencies, Disk
from cortexd.core.locks import Locks
from cortexd.drift.service import DriftService
from cortexd.drift.service.messages import DriftFinding, DriftRequest
from cortexd.errors import BadInputError, UnreadableError
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.scan.verdict import Verdict
from cortexd.text.paths import DEPENDENCY_FOLDERS
from cortexd.text.wording import clipped, first_few, printable

MAX_FOLDERS = 5_000
_MAX_PROJECTS, _MAX_KEPT = 4, 16
_NAMED_IN_A_NOTE, _MOST_LISTED = 4, 20
_NOT_ENTERED = DEPENDENCY_FOLDERS | {".git", "target", "dist", "build"}
_MAY_BE_READ = re.compile(r"(?i)\.(?:mdc?|mk|just|toml)$|^(?:package\.json|(?:gnu)?makefile|\.?justfile|\.gitignore)$")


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
    """Sessions start often, so a project's findings are kept while its folders and manifests are unchanged."""

    def __init__(self, shared: Shared, verdicts: Verdicts, drift: DriftService) -> None:
        super().__init__(shared, verdicts)
        self._drift, self._finding, self._lock = drift, Locks(), threading.Lock()
        self._kept: LRUCache[tuple[Path, int], tuple[Dependencies, tuple[DriftFinding, ...]]] = LRUCache(_MAX_KEPT)

    @operation("/v1/drift/notes")
    def notes(self, request: DriftNotesRequest, call: Call) -> DriftNotesReply:
        """A line for the model on each of these files that names something which is gone."""
        paths = [absolute_path(path, "paths") for path in request.paths]
        return DriftNotesReply(tuple(self.lines(call, self.findings(call, paths))))

    @operation("/v1/drift/problems")
    def problems(self, request: ProblemsRequest, call: Call) -> ProblemsReply:
        """What `cortexd check` finds in a project, as a model may see it."""
        cwd = existing_directory(request.cwd, "cwd")
        if not _is_a_project(repository_top(cwd) or cwd):
            raise BadInputError("cwd is not in a project; give a project's folder")
        report, found = self._drift.check(cwd, call), []
        for file in report.files:
            flagged = [f"line {one.line} {one.message}" for one in file.findings if file.verdict is not Verdict.CLEAN]
            dead = [f"line {one.line}: {_named(one)}" for one in file.drift[:_MOST_LISTED]]
            name, cut = os.path.relpath(file.path, report.root), file.cut and f"from line {file.cut.line}"
            if flagged or dead or cut:
                name = name if self._is_clean(name, call) else "(name withheld)"
                clean = tuple(line for line in dead if self._is_clean(line, call))
                found.append(FileProblems(name, tuple(flagged[:_MOST_LISTED]), clean, cut or None))
        return ProblemsReply(len(report.files), tuple(found[:_MOST_LISTED]))

    def findings(self, call: Call, paths: Iterable[Path]) -> list[DriftFinding]:
        by_project: dict[Path, set[str]] = defaultdict(set)
        for path in paths:
            top = repository_top(path.parent)
            by_project[top if top and not is_home_or_above(top) else path.parent].add(os.path.realpath(path))
        projects = [root for root in by_project if _is_a_project(root)][-_MAX_PROJECTS:]
        return [
            one for root in projects for one in self._of(root, call) if os.path.realpath(one.file) in by_project[root]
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
            if self._is_clean(line, call):
                yield line

    def _is_clean(self, text: str, call: Call) -> bool:
        return self.verdicts.scan(text, call.revision).verdict is Verdict.CLEAN

    def _of(self, root: Path, call: Call) -> tuple[DriftFinding, ...]:
        key = (root, call.revision.number)
        with self._finding[root]:
            with self._lock:
                kept = self._kept.get(key)
            if not (kept and kept[0].are_unchanged()):
                kept = (_dependencies(root), self._drift.drift(DriftRequest(str(root)), call).findings)
                with self._lock:
                    self._kept[key] = kept
            return kept[1]


def _named(finding: DriftFinding) -> str:
    new_place = f" (now `{clipped(finding.suggestion, 120)}`)" if finding.suggestion else ""
    return f"`{clipped(finding.reference, 120)}`{new_place}"


def _is_a_project(folder: Path) -> bool:
    """A hidden folder outside any repository is an agent's own, whose files are about every project."""
    is_own = any(part.startswith(".") for part in folder.parts[-2:]) and not (folder / ".git").exists()
    return folder.is_dir() and not (is_own or is_home_or_above(folder))


def _dependencies(root: Path) -> Dependencies:
    disk, waiting, entered = Disk(), deque([root]), 0
    for name in ("index", "logs/HEAD"):
        disk.dependencies.observe_content(root / ".git" / name)
    while waiting and (entered := entered + 1) <= MAX_FOLDERS:
        folder = waiting.popleft()
        with suppress(UnreadableError):
            for name, is_folder in disk.entries(folder):
                if is_folder and name not in _NOT_ENTERED:
                    waiting.append(folder / name)
                elif _MAY_BE_READ.search(name):
                    disk.dependencies.observe_content(folder / name)
    return disk.dependencies
