"""Looking at a project without leaving a trace.

The context and drift routes record a decision each time. So the same decisions are made here, through an engine whose
journal keeps nothing.
"""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cortexd.context.composition import TOTAL_FACTOR
from cortexd.context.discovery import Context, Soul, discover
from cortexd.context.files import Loaded
from cortexd.context.project import Project
from cortexd.context.service.opening import open_project, open_soul, with_hermes_limits
from cortexd.context.settings import ContextSettings
from cortexd.core.folders import is_home_or_above
from cortexd.core.freshness import Disk
from cortexd.drift.service import DriftService
from cortexd.drift.service.messages import CheckedFile, CheckReport, ReportedCut
from cortexd.engine import Engine
from cortexd.text.digest import digest
from cortexd.text.paths import path_text

MAX_PROJECTS = 24
_REPORT_SECONDS = 50
"""A dead reference rests on every name in the project, which nothing watches."""


@dataclass(frozen=True, slots=True)
class Look:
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
    """What a link carries, so that the browser never names a folder."""
    return digest(path_text(directory))[:12]


def as_checked(file: Loaded) -> CheckedFile:
    """For a file that is not searched for dead references."""
    cut = ReportedCut(file.cut.first_line, file.cut.notice, only_as_hint=False) if file.cut else None
    return CheckedFile(path_text(file.path), file.verdict, file.findings, (), cut)


class Projects:
    def __init__(self, engine: Engine) -> None:
        engine.shared.journal.store = None
        self._engine = engine
        self._looks: dict[Path, Look] = {}
        self._changes = 0

    def among(self, names: Iterable[str]) -> list[Path]:
        """Those that still exist, after the current directory if it has context files."""
        with suppress(OSError):
            if discover(self._project(Path.cwd(), Disk())).files:
                names = (str(Path.cwd()), *names)
        found = dict.fromkeys(Path(os.path.realpath(name)) for name in dict.fromkeys(names) if os.path.isdir(name))  # noqa: PTH112
        known = list(found)[:MAX_PROJECTS]
        self._looks = {directory: look for directory, look in dict(self._looks).items() if directory in known}
        return known

    def recent_look(self, directory: Path) -> Look:
        look, revision = self._looks.get(directory), self._engine.call().revision.number
        if look and look.revision == revision and time.monotonic() - look.at < _REPORT_SECONDS:
            return look if look.disk.dependencies.are_unchanged() else self.look(directory)
        return self.look(directory)

    def look(self, directory: Path) -> Look:
        call, disk = self._engine.call(), Disk()
        project = self._project(directory, disk)
        context = discover(project)
        if is_home_or_above(project.root):
            report = CheckReport(path_text(project.root), tuple(map(as_checked, context.files)), (), ())
        else:
            report = self._engine.service(DriftService).check(directory, call)
        for file in report.files:
            disk.depend_on(Path(file.path))
        look = Look(directory, context, report, project.settings.max_chars, call.revision.number, disk)
        self._looks[directory] = look
        return look

    def soul(self) -> Soul:
        call = self._engine.call()
        limit = with_hermes_limits(call.revision.config.section(ContextSettings), call.home).max_chars
        return open_soul(call.home, Disk(), self._engine.verdicts, call.revision, limit)

    def changes(self) -> int:
        """Rises when a file that a look rested on has changed."""
        for directory, look in dict(self._looks).items():
            if look.disk.dependencies.have_changed():
                self._looks.pop(directory, None)
                self._changes += 1
        return self._changes

    def _project(self, directory: Path, disk: Disk) -> Project:
        call = self._engine.call()
        settings = with_hermes_limits(call.revision.config.section(ContextSettings), call.home)
        return open_project(directory, disk, self._engine.verdicts, call.revision, settings)
