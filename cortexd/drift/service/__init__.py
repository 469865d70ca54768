"""The drift route, and the check that joins it with scan and truncation."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from cortexd.context.project import Project
from cortexd.context.service.projects import open_project, with_hermes_limits
from cortexd.context.settings import ContextSettings
from cortexd.core.dispatch import Call, existing_directory, operation
from cortexd.core.folders import is_home_or_above, repository_top
from cortexd.core.freshness import Disk
from cortexd.drift.service.audit import Audit, audit_project, audit_user_files
from cortexd.drift.service.checkout import repositories_in
from cortexd.drift.service.fixing import fix
from cortexd.drift.service.inventory import cuts
from cortexd.drift.service.messages import CheckedFile, CheckReport, DriftReply, DriftRequest, ReportedCut
from cortexd.drift.silencing import silenced_in
from cortexd.errors import BadInputError
from cortexd.hosts.agent_files import FilePattern, user_patterns
from cortexd.scan.service.verdicts import ScanningService
from cortexd.text.paths import path_text
from cortexd.text.wording import count, printable

TRUNCATED = "context.truncated"
_FINDINGS_RECORDED = 20


class DriftService(ScanningService):
    """Nothing is kept between requests: an answer depends on every name in the project, and is seldom asked for."""

    @operation("/v1/drift")
    def drift(self, request: DriftRequest, call: Call) -> DriftReply:
        """What the project's context files name that no longer exists."""
        audits = [self._audit(self._project(existing_directory(request.cwd, "cwd"), call), call)]
        if request.user_files:
            audits.append(audit_user_files(self._user_project(call), _user_patterns(call)))
        return DriftReply(
            tuple(finding for audit in audits for finding in audit.findings),
            path_text(audits[0].project.root),
            tuple(path_text(document.path) for audit in audits for document in audit.documents),
            tuple(skip for audit in audits for skip in audit.skipped),
            audits[0].notices,
        )

    def check(self, directory: Path, call: Call) -> CheckReport:
        """The project that holds `directory`. Nothing is logged, since an open dashboard asks again at each change."""
        return self._with_cuts(audit_project(self._project(existing_directory(str(directory), "DIR"), call)), call)

    def check_paths(self, paths: Sequence[Path], call: Call, *, user_files: bool, fixing: bool) -> CheckReport:
        """Files, projects and folders of repositories, in one report. Only a command may write, so it has no route."""
        patterns = _user_patterns(call)
        personal = [path for path in paths if os.path.isfile(path) and _is_personal(path, patterns)]  # noqa: PTH113
        targets = self._targets([path for path in paths if path not in personal], call)
        reports = [self._check(project, call, only, fixing=fixing) for project, only in targets]
        root = os.path.commonpath([report.root for report in reports] or [path_text(Path.home())])
        if user_files or personal:
            audit = audit_user_files(self._user_project(call), patterns if user_files else (), personal)
            reports.append(_report(audit, {}))
        return _merged(root, reports)

    def _targets(self, paths: Iterable[Path], call: Call) -> list[tuple[Project, list[Path] | None]]:
        """Each project once, with the files that were named, or None for all of it."""
        whole: dict[Path, Project] = {}
        named: dict[Path, list[Path]] = {}
        for path in paths:
            if os.path.isdir(path):  # noqa: PTH112 - the method can raise.
                project = self._project(path, call)
                holds_others = is_home_or_above(project.root) or not repository_top(project.cwd)
                inside = repositories_in(project.cwd) if holds_others else []
                for one in (project, *(self._project(root, call) for root in inside)):
                    whole.setdefault(one.root, one)
            elif os.path.lexists(path):
                project = self._project(path.parent, call)
                named.setdefault(project.root, []).append(project.cwd / path.name)
            else:
                raise BadInputError(f'"{printable(path)}" does not exist; give a file or a folder')
        parts = [(self._project(root, call), files) for root, files in named.items()]
        return [*((project, None) for project in whole.values()), *parts]

    def _check(
        self, project: Project, call: Call, only: Sequence[Path] | None = None, *, fixing: bool = False
    ) -> CheckReport:
        audit = self._audit(project, call, only)
        if fixing and audit.fixable:
            fixed, refusals = fix(audit)
            report = self._check(self._project(project.cwd, call), call, only)
            return replace(report, fixed=fixed, notices=(*report.notices, *refusals))
        return self._with_cuts(audit, call)

    def _with_cuts(self, audit: Audit, call: Call) -> CheckReport:
        settings = with_hermes_limits(call.revision.config.section(ContextSettings), call.home)
        session_project = open_project(audit.project.cwd, Disk(), self.verdicts, call.revision, settings)
        return _report(audit, cuts(session_project, audit.folders))

    def _project(self, directory: Path, call: Call) -> Project:
        return open_project(directory, Disk(), self.verdicts, call.revision, is_audit=True)

    def _user_project(self, call: Call) -> Project:
        """The user's own links may lead anywhere, and often lead to a repository of dotfiles."""
        settings = replace(call.revision.config.section(ContextSettings), allowed_folders=("/",))
        return open_project(Path.home(), Disk(), self.verdicts, call.revision, settings, is_audit=True)

    def _audit(self, project: Project, call: Call, only: Sequence[Path] | None = None) -> Audit:
        audit = audit_project(project, only)
        self.shared.journal.decision(
            "drift",
            f"{project.root}: {len(audit.findings)} dead in {count(len(audit.documents), 'file')}",
            call.revision.number,
            cwd=project.cwd,
            findings=[
                {"file": finding.file, "line": finding.line, "reference": finding.reference}
                for finding in audit.findings[:_FINDINGS_RECORDED]
            ],
        )
        return audit


def _user_patterns(call: Call) -> list[FilePattern]:
    return list(user_patterns(Path.home(), call.home, os.environ))


def _is_personal(path: Path, patterns: Iterable[FilePattern]) -> bool:
    return any(path.is_relative_to(pattern.start) for pattern in patterns)


def _report(audit: Audit, cut: dict[Path, ReportedCut]) -> CheckReport:
    files = []
    for document in audit.documents:
        path, scan = path_text(document.path), document.scan
        dead = tuple(finding for finding in audit.findings if finding.file == path)
        its_cut = cut.get(audit.project.files.resolve(document.path))
        is_accepted = its_cut and TRUNCATED in silenced_in(document.source.text).references
        files.append(CheckedFile(path, scan.verdict, scan.findings, dead, None if is_accepted else its_cut))
    return CheckReport(path_text(audit.project.root), tuple(files), audit.skipped, audit.notices)


def _merged(root: str, reports: Sequence[CheckReport]) -> CheckReport:
    files = {file.path: file for report in reports for file in report.files}
    notices = (
        notice if report.root == root else f"in {report.root}, {notice}"
        for report in reports
        for notice in report.notices
    )
    return CheckReport(
        root,
        tuple(files.values()),
        tuple(dict.fromkeys(chain.from_iterable(report.skipped for report in reports))),
        tuple(dict.fromkeys(notices)),
        tuple(chain.from_iterable(report.fixed for report in reports)),
    )
