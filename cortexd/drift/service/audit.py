"""Reading and scanning the agents' files in a project or in the user's home, and finding their dead references."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

from msgspec import Struct

from cortexd.context.files import ContextFile, SkipCause, Skipped
from cortexd.context.project import Project
from cortexd.context.service.messages import SkippedFile, skipped_files
from cortexd.drift.findings import DeadReference, Subject, find_drift
from cortexd.drift.service.checkout import DiskCheckout
from cortexd.drift.service.inventory import Inventory, files_matching, project_files, take_inventory
from cortexd.drift.service.messages import DriftFinding
from cortexd.hosts.agent_files import FilePattern, FileRole, place_of
from cortexd.scan.verdict import Severity, Verdict
from cortexd.text.paths import path_text
from cortexd.text.secrets import mask

_UNFINISHED = "some of its references are past the limits of one search"
_LOADS_BY_ITSELF = (FileRole.INSTRUCTIONS, FileRole.RULE)


class Audit(Struct, frozen=True):
    project: Project
    documents: tuple[ContextFile, ...]
    folders: tuple[Path, ...]
    """Those that have instructions or rules."""
    findings: tuple[DriftFinding, ...]
    fixable: tuple[tuple[ContextFile, tuple[DeadReference, ...]], ...]
    skipped: tuple[SkippedFile, ...]
    notices: tuple[str, ...]


def audit_project(project: Project, only: Sequence[Path] | None = None) -> Audit:
    """A file in `only` is read whatever its name."""
    checkout = DiskCheckout(project.root)
    if only is None:
        paths = project_files(project, checkout.tree)
    else:
        places = {path: place_of(path.relative_to(project.root).as_posix()) for path in only}
        paths = {path: place.role if place else FileRole.INSTRUCTIONS for path, place in places.items()}
    with checkout.reading_history() if paths else nullcontext():
        inventory = take_inventory(project, paths)
    # A file from an allowed folder outside the project is shared between projects, and describes none of them.
    inside = _by_path_below(project.root, project, inventory)
    subjects = {place: _subject(place, inventory.roles[document.path]) for place, document in inside.items()}
    loading = (path for path, role in paths.items() if role in _LOADS_BY_ITSELF)
    places = {path: place_of(path.relative_to(project.root).as_posix()) for path in loading}
    folders = {project.root / (place.folder or "") for place in places.values() if place}
    return _audit(project, inventory, checkout, inside, subjects, tuple(folders))


def audit_user_files(project: Project, patterns: Iterable[FilePattern], named: Sequence[Path] = ()) -> Audit:
    paths = dict.fromkeys(named, FileRole.INSTRUCTIONS) | files_matching(project, project.user_home, patterns)
    inventory, top = take_inventory(project, paths), Path("/")
    inside = _by_path_below(top, project, inventory)
    audit = _audit(project, inventory, DiskCheckout(top), inside, dict.fromkeys(inside, Subject.ANY_PROJECT), ())
    return Audit(project, audit.documents, (), audit.findings, (), audit.skipped, ())


def as_finding(dead: DeadReference, document: ContextFile) -> DriftFinding:
    return DriftFinding(
        path_text(document.path),
        dead.line,
        dead.column,
        mask(dead.written),
        dead.kind,
        mask(path_text(dead.message)),
        dead.suggestion and mask(path_text(dead.suggestion)),
        dead.is_certain,
    )


def _audit(
    project: Project,
    inventory: Inventory,
    checkout: DiskCheckout,
    inside: dict[str, ContextFile],
    subjects: dict[str, Subject],
    folders: tuple[Path, ...],
) -> Audit:
    # What loads by itself goes first, so that a limit falls on the rest.
    in_order = sorted(inside, key=lambda place: subjects[place].value)
    drift = find_drift({place: inside[place].source.text for place in in_order}, checkout, subjects)
    dead = [_with_clean_names(project, one) for one in drift.dead if not _is_flagged(one, inside[one.file])]
    once_a_line = {(one.file, one.line, one.written): one for one in reversed(dead)}
    findings = tuple(as_finding(one, inside[one.file]) for one in reversed(once_a_line.values()))
    certain = {one.file: inside[one.file] for one in dead if one.is_certain}
    fixable = tuple(
        (document, tuple(one for one in dead if one.is_certain and one.file == place))
        for place, document in certain.items()
    )
    unfinished = (Skipped(inside[place].path, SkipCause.OUT_OF_BOUNDS, _UNFINISHED) for place in drift.unfinished)
    skipped = skipped_files((*inventory.skipped, *unfinished))
    return Audit(project, inventory.documents, folders, findings, fixable, skipped, tuple(checkout.notices()))


def _by_path_below(root: Path, project: Project, inventory: Inventory) -> dict[str, ContextFile]:
    real = ((project.files.resolve(document.path), document) for document in inventory.documents)
    return {path.relative_to(root).as_posix(): document for path, document in real if path.is_relative_to(root)}


def _subject(path: str, role: FileRole) -> Subject:
    if role in _LOADS_BY_ITSELF:
        return Subject.THIS_PROJECT
    place = place_of(path)
    return Subject.ANY_PROJECT if place and place.folder is None else Subject.A_PROCEDURE


def _is_flagged(dead: DeadReference, document: ContextFile) -> bool:
    """The reply may reach the model, and text that the scan removes must not."""
    scan = document.scan
    if scan.verdict is Verdict.BLOCK:
        return True
    threats = (finding for finding in scan.findings if finding.severity is Severity.THREAT)
    return scan.verdict is Verdict.REDACT and (
        dead.written not in scan.text or any(threat.line <= dead.line <= threat.end_line for threat in threats)
    )


def _with_clean_names(project: Project, dead: DeadReference) -> DeadReference:
    """A message or a suggestion may quote the name of a file or a task, which a stranger may have chosen."""
    if project.scan_text(path_text(f"{dead.message}\n\n{dead.suggestion or ''}")).verdict is Verdict.CLEAN:
        return dead
    return DeadReference(dead.file, dead.line, dead.column, dead.written, dead.kind, "it is out of date", None)
