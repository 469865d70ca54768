"""Inspecting projects without writing to the journal.

The context and drift routes record a decision on every call, so the dashboard computes the same results with an engine
whose journal stores nothing.
"""

import os
import time
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from cortexd.attention.service import MAX_PROJECTS, existing_folders
from cortexd.context.composition import TOTAL_FACTOR
from cortexd.context.discovery import Context, discover
from cortexd.context.files import ServedFile
from cortexd.context.project import Project
from cortexd.context.self_loaded import discover_self_loaded
from cortexd.context.service import ContextService
from cortexd.context.service.messages import skipped_files
from cortexd.context.service.projects import open_project, with_hermes_limits
from cortexd.context.settings import ContextSettings
from cortexd.core.freshness import Disk
from cortexd.drift.service import DriftService
from cortexd.drift.service.messages import CheckedFile, CheckReport, ReportedCut
from cortexd.drift.service.reports import Reports, is_a_project
from cortexd.engine import Engine
from cortexd.hosts.agents import Agent
from cortexd.hosts.protocol import Host
from cortexd.hosts.registry import host_for, hosts_present
from cortexd.text.digest import digest
from cortexd.text.paths import path_text

_FOLDERS_FOLLOWED = 200
_SNAPSHOT_SECONDS = 50
"""How long a snapshot is reused. It depends on every name in the project, and only the top folders are followed."""


@dataclass(frozen=True, slots=True)
class Start:
    """What one agent's session starts with."""

    context: Context
    max_chars: int | None
    """For one file. None for an agent that loads its files by itself, so that cortexd can neither cut nor redact."""

    @property
    def budget(self) -> int | None:
        return self.max_chars and self.max_chars * TOTAL_FACTOR

    def concerns(self, path: str) -> bool:
        return path in {path_text(one.path) for group in (self.context.files, self.context.skipped) for one in group}

    @property
    def chars(self) -> int:
        return sum(len(file.text) for file in self.context.files)


@dataclass(frozen=True, slots=True)
class ProjectSnapshot:
    directory: Path
    starts: Mapping[Agent, Start]
    """For each agent on this machine."""
    report: CheckReport
    revision: int
    disk: Disk
    at: float = field(default_factory=time.monotonic)

    @property
    def id(self) -> str:
        return project_id(self.directory)

    def skipped(self, agent: Agent) -> dict[str, str]:
        """By path, the reason."""
        skipped = (*self.report.skipped, *skipped_files(self.starts[agent].context.skipped))
        loading = {path_text(file.path) for file in self.starts[agent].context.files}
        return {skip.path: skip.reason for skip in skipped if skip.path not in loading}

    def files(self, agent: Agent) -> list[tuple[CheckedFile, ServedFile | None]]:
        """Those that load, in order, and then the project's others. A cut is that agent's own."""
        start = self.starts[agent]
        others = {os.path.realpath(file.path): file for file in self.report.files}
        files: list[tuple[CheckedFile, ServedFile | None]] = []
        for loaded in start.context.files:
            checked, own = others.pop(os.path.realpath(loaded.path), None), as_checked(loaded)
            files.append(
                (replace(checked, cut=checked.cut if start.max_chars else own.cut) if checked else own, loaded)
            )
        return files + [(file if start.max_chars else replace(file, cut=None), None) for file in others.values()]


def working_directory() -> tuple[Path, ...]:
    """Nothing, if it has been deleted."""
    with suppress(OSError):
        return (Path.cwd(),)
    return ()


def project_id(directory: Path) -> str:
    """The id used in links, so that the browser never supplies a path."""
    return digest(path_text(directory))[:12]


def as_checked(file: ServedFile) -> CheckedFile:
    """A report for a file that is not searched for dead references."""
    cut = ReportedCut(file.cut.first_line, file.cut.notice, only_as_hint=False) if file.cut else None
    return CheckedFile(path_text(file.path), file.verdict, file.findings, (), cut)


class Projects:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._reports = engine, Reports(engine.service(DriftService))
        self._snapshots: dict[Path, ProjectSnapshot] = {}
        self._changes = 0

    def hosts(self) -> list[Host]:
        """The agents that are on this machine, or else Hermes."""
        home = self._engine.call().home
        return hosts_present(home, {}) or [host_for(Agent.HERMES, home)]

    def among(self, candidates: Iterable[Path], required: Iterable[Path]) -> list[Path]:
        """The first few that still exist, after the current directory if `check` finds a file there."""
        here = working_directory()
        reports = {directory: self.recent_snapshot(directory).report for directory in here}
        first = [directory for directory, report in reports.items() if report.files or report.skipped]
        known = existing_folders([*existing_folders([*first, *candidates])[:MAX_PROJECTS], *required])
        # The current directory's is kept either way, so that its first file is noticed.
        kept = {*known, *here, _user_home()}
        self._snapshots = {one: snapshot for one, snapshot in dict(self._snapshots).items() if one in kept}
        return known

    def recent_snapshot(self, directory: Path) -> ProjectSnapshot:
        snapshot, revision = self._snapshots.get(directory), self._engine.call().revision.number
        if snapshot and snapshot.revision == revision and time.monotonic() - snapshot.at < _SNAPSHOT_SECONDS:
            has_same_agents = snapshot.starts.keys() == {host.agent for host in self.hosts()}
            if has_same_agents and snapshot.disk.dependencies.are_unchanged():
                return snapshot
        return self.snapshot(directory)

    def snapshot(self, directory: Path) -> ProjectSnapshot:
        call, disk = self._engine.call(), Disk()
        project = self._project(directory, disk)
        hosts = {host.agent: host for host in self.hosts()}
        starts = {agent: _start(project.with_new_budget(), host) for agent, host in hosts.items()}
        has_files = bool(discover(project).files)
        if is_a_project(project.root) and (has_files or disk.exists(project.root / ".git")):
            _depend_on_folders(project)
            report = self._reports.of(project.root, call)
        else:
            report = CheckReport(path_text(project.root), (), (), ())
        for file in report.files:
            disk.depend_on(Path(file.path))
        snapshot = ProjectSnapshot(directory, starts, report, call.revision.number, disk)
        self._snapshots[directory] = snapshot
        return snapshot

    def outside_projects(self) -> dict[Host, Start]:
        """What each agent loads in the user's home folder, its own files included."""
        call, starts = self._engine.call(), self.recent_snapshot(_user_home()).starts
        context = self._engine.service(ContextService)
        return {
            host: Start(context.at_start(call, host, _user_home()), start.max_chars)
            for host in self.hosts()
            if (start := starts.get(host.agent))
        }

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


def _user_home() -> Path:
    return Path(os.path.realpath(Path.home()))


def _start(project: Project, host: Host) -> Start:
    if loading := host.loading(project.cwd):
        return Start(discover_self_loaded(project, loading), None)
    return Start(discover(project), project.settings.max_chars)


def _depend_on_folders(project: Project) -> None:
    """List the folders nearest the root, so that a file which appears or goes in one counts as a change."""
    waiting, listed = deque([project.root]), 0
    while waiting and listed < _FOLDERS_FOLLOWED:
        folder, listed = waiting.popleft(), listed + 1
        if folder == project.root or not (folder.name == ".git" or project.holds_dependencies(folder)):
            waiting += (folder / name for name in project.listing(folder).subdirectories)
