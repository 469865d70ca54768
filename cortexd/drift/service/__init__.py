"""The drift route, and the check that joins it with scan and truncation."""

from collections.abc import Iterator
from pathlib import Path

from cortexd.context.files import ContextFile, SkipCause, Skipped
from cortexd.context.project import Project
from cortexd.context.service.messages import skipped_files
from cortexd.context.service.projects import open_project, with_hermes_limits
from cortexd.context.settings import ContextSettings
from cortexd.core.dispatch import Call, existing_directory, operation
from cortexd.core.freshness import Disk
from cortexd.drift.findings import DeadReference, find_drift
from cortexd.drift.service.checkout import DiskCheckout
from cortexd.drift.service.inventory import Inventory, cuts, take_inventory
from cortexd.drift.service.messages import CheckedFile, CheckReport, DriftFinding, DriftReply, DriftRequest
from cortexd.scan.service.verdicts import ScanningService
from cortexd.scan.verdict import Severity, Verdict
from cortexd.text.paths import path_text
from cortexd.text.secrets import mask
from cortexd.text.wording import count

_FINDINGS_RECORDED = 20
_UNFINISHED = "some of its references are past the limits of one search"


class DriftService(ScanningService):
    """Nothing is kept between requests: an answer depends on every name in the project, and is seldom asked for."""

    @operation("/v1/drift")
    def drift(self, request: DriftRequest, call: Call) -> DriftReply:
        """What the project's context files name that no longer exists."""
        reply, _ = self._find(self._project(existing_directory(request.cwd, "cwd"), call), call)
        return reply

    def check(self, directory: Path, call: Call) -> CheckReport:
        project = self._project(existing_directory(str(directory), "DIR"), call)
        drift, inventory = self._find(project, call)
        settings = with_hermes_limits(call.revision.config.section(ContextSettings), call.home)
        session_project = open_project(project.cwd, Disk(), self.verdicts, call.revision, settings)
        cut = cuts(session_project, inventory.folders)
        files = (
            CheckedFile(
                path,
                document.scan.verdict,
                document.scan.findings,
                tuple(finding for finding in drift.findings if finding.file == path),
                cut.get(project.files.resolve(document.path)),
            )
            for path, document in zip(drift.files, inventory.documents, strict=True)
        )
        return CheckReport(drift.root, tuple(files), drift.skipped, drift.notices)

    def _project(self, directory: Path, call: Call) -> Project:
        return open_project(directory, Disk(), self.verdicts, call.revision, is_audit=True)

    def _find(self, project: Project, call: Call) -> tuple[DriftReply, Inventory]:
        checkout = DiskCheckout(project.root)
        inventory = take_inventory(project, checkout.tree)
        inside = dict(_by_relative_path(project, inventory.documents))
        drift = find_drift({place: document.source.text for place, document in inside.items()}, checkout)
        findings = tuple(
            _finding(one, inside[one.file]) for one in drift.dead if not _is_flagged(one, inside[one.file])
        )
        self.shared.journal.decision(
            "drift",
            f"{project.root}: {len(findings)} dead in {count(len(inventory.documents), 'file')}",
            call.revision.number,
            cwd=project.cwd,
            findings=[
                {"file": finding.file, "line": finding.line, "reference": finding.reference}
                for finding in findings[:_FINDINGS_RECORDED]
            ],
        )
        unfinished = (Skipped(inside[place].path, SkipCause.OUT_OF_BOUNDS, _UNFINISHED) for place in drift.unfinished)
        skipped = skipped_files((*inventory.skipped, *unfinished))
        files = tuple(path_text(document.path) for document in inventory.documents)
        reply = DriftReply(findings, path_text(project.root), files, skipped, tuple(checkout.notices()))
        return reply, inventory


def _by_relative_path(project: Project, documents: tuple[ContextFile, ...]) -> Iterator[tuple[str, ContextFile]]:
    """A file from an allowed folder outside the project is shared between projects, and describes none of them."""
    for document in documents:
        if (real := project.files.resolve(document.path)).is_relative_to(project.root):
            yield real.relative_to(project.root).as_posix(), document


def _is_flagged(dead: DeadReference, document: ContextFile) -> bool:
    """The reply may reach the model, and text that the scan removes must not."""
    scan = document.scan
    if scan.verdict is Verdict.BLOCK:
        return True
    threats = (finding for finding in scan.findings if finding.severity is Severity.THREAT)
    return scan.verdict is Verdict.REDACT and (
        dead.written not in scan.text or any(threat.line <= dead.line <= threat.end_line for threat in threats)
    )


def _finding(dead: DeadReference, document: ContextFile) -> DriftFinding:
    suggestion = dead.suggestion and mask(dead.suggestion)
    return DriftFinding(
        path_text(document.path), dead.line, dead.column, mask(dead.written), dead.kind, mask(dead.message), suggestion
    )
