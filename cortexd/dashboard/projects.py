"""Inspecting projects without writing to the journal.

The context and drift routes record a decision on every call, so the dashboard computes the same results with an engine
whose journal stores nothing.
"""

import os
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cortexd.context.composition import TOTAL_FACTOR
from cortexd.context.discovery import Context, Soul, discover
from cortexd.context.files import ServedFile
from cortexd.context.project import Project
from cortexd.context.service.projects import open_project, open_soul, with_hermes_limits
from cortexd.context.settings import ContextSettings
from cortexd.core.folders import is_home_or_above
from cortexd.core.freshness import Disk
from cortexd.drift.service import DriftService
from cortexd.drift.service.messages import CheckedFile, CheckReport, ReportedCut
from cortexd.engine import Engine
from cortexd.text.digest import digest
from cortexd.text.paths import path_text

MAX_PROJECTS = 24
_FOLDERS_FOLLOWED = 200
_REPORT_SECONDS = 50
"""How long a report is reused. It depends on every name in the project, and only the top folders are followed."""


@dataclass(frozen=True, slots=True)
class ProjectSnapshot:
    directory: Path
    context: Context
    report: CheckReport
    max_chars: int
    revision: int
    disk: Disk
    at: float = field(default_factory=time.monotonic)

    @property
    def id(self) -> str:
        return project_id(self.directory)

    @property
    def budget(self) -> int:
        return self.max_chars * TOTAL_FACTOR

    @property
    def chars(self) -> int:
        return sum(len(file.text) for file in self.context.files)


def project_id(directory: Path) -> str:
    """The id used in links, so that the browser never supplies a path."""
    return digest(path_text(directory))[:12]


def as_checked(file: ServedFile) -> CheckedFile:
    """A report for a file that is not searched for dead references."""
    cut = ReportedCut(file.cut.first_line, file.cut.notice, only_as_hint=False) if file.cut else None
    return CheckedFile(path_text(file.path), file.verdict, file.findings, (), cut)


class Projects:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._snapshots: dict[Path, ProjectSnapshot] = {}
        self._changes = 0

    def among(self, names: Iterable[str]) -> list[Path]:
        """The named directories that still exist, preceded by the current directory if `check` finds a file there."""
        here = None
        with suppress(OSError):
            report = self.recent_snapshot(here := Path.cwd()).report
            names = (str(here), *names) if report.files or report.skipped else names
        found = dict.fromkeys(Path(os.path.realpath(name)) for name in dict.fromkeys(names) if os.path.isdir(name))  # noqa: PTH112
        known = list(found)[:MAX_PROJECTS]
        # The current directory's is kept either way, so that its first file is noticed.
        self._snapshots = {one: snapshot for one, snapshot in dict(self._snapshots).items() if one in (*known, here)}
        return known

    def recent_snapshot(self, directory: Path) -> ProjectSnapshot:
        snapshot, revision = self._snapshots.get(directory), self._engine.call().revision.number
        if snapshot and snapshot.revision == revision and time.monotonic() - snapshot.at < _REPORT_SECONDS:
            return snapshot if snapshot.disk.dependencies.are_unchanged() else self.snapshot(directory)
        return self.snapshot(directory)

    def snapshot(self, directory: Path) -> ProjectSnapshot:
        call, disk = self._engine.call(), Disk()
        project = self._project(directory, disk)
        context = discover(project)
        if is_home_or_above(project.root):
            report = CheckReport(path_text(project.root), tuple(map(as_checked, context.files)), (), ())
        else:
            _depend_on_folders(project.with_new_budget())
            report = self._engine.service(DriftService).check(directory, call)
        for file in report.files:
            disk.depend_on(Path(file.path))
        snapshot = ProjectSnapshot(directory, context, report, project.settings.max_chars, call.revision.number, disk)
        self._snapshots[directory] = snapshot
        return snapshot

    def soul(self) -> Soul:
        call = self._engine.call()
        limit = with_hermes_limits(call.revision.config.section(ContextSettings), call.home).max_chars
        return open_soul(call.home, Disk(), self._engine.verdicts, call.revision, limit)

    def changes(self) -> int:
        """A counter that rises when a file that a snapshot depends on has changed."""
        for directory, snapshot in dict(self._snapshots).items():
            if snapshot.disk.dependencies.have_changed():
                self._snapshots.pop(directory, None)
                self._changes += 1
        return self._changes

    def _project(self, directory: Path, disk: Disk) -> Project:
        call = self._engine.call()
        settings = with_hermes_limits(call.revision.config.section(ContextSettings), call.home)
        return open_project(directory, disk, self._engine.verdicts, call.revision, settings)


def _depend_on_folders(project: Project) -> None:
    """List the folders nearest the root, so that a file which appears or goes in one counts as a change."""
    waiting, listed = deque([project.root]), 0
    while waiting and listed < _FOLDERS_FOLLOWED:
        folder, listed = waiting.popleft(), listed + 1
        if folder == project.root or not (folder.name == ".git" or project.holds_dependencies(folder)):
            waiting += (folder / name for name in project.listing(folder).subdirectories)
