"""What drift and check are asked, and what they answer."""

from msgspec import Struct

from cortexd.context.service.messages import SkippedFile
from cortexd.core.dispatch import PathText, Request
from cortexd.drift.references import ReferenceKind
from cortexd.scan.verdict import Finding, Verdict


class DriftRequest(Request, frozen=True):
    cwd: PathText
    user_files: bool = False
    """Also read the files that the agents load from the user's home."""


class DriftFinding(Struct, frozen=True):
    """`reference` is the text as written, and `suggestion` is what to write in its place.

    `fixable` means that the suggestion is certain, so that `cortexd check --fix` writes it.
    """

    file: str
    line: int
    column: int
    reference: str
    kind: ReferenceKind
    message: str
    suggestion: str | None
    fixable: bool = False


class DriftReply(Struct, frozen=True):
    """`files` were read. `notices` say where the search was narrower than usual."""

    findings: tuple[DriftFinding, ...]
    root: str
    files: tuple[str, ...]
    skipped: tuple[SkippedFile, ...]
    notices: tuple[str, ...]


class ReportedCut(Struct, frozen=True):
    """`line` is the first that is lost. `only_as_hint` means that a session which starts beside it gets it whole."""

    line: int
    message: str
    only_as_hint: bool


class CheckedFile(Struct, frozen=True):
    path: str
    verdict: Verdict
    findings: tuple[Finding, ...]
    drift: tuple[DriftFinding, ...]
    cut: ReportedCut | None


class CheckReport(Struct, frozen=True):
    root: str
    files: tuple[CheckedFile, ...]
    skipped: tuple[SkippedFile, ...]
    notices: tuple[str, ...]
    fixed: tuple[DriftFinding, ...] = ()
