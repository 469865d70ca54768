"""The results of a scan: verdicts, findings and raw hits."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    """Mildest first. `warn` loads the whole text, `redact` all but the offending blocks, `block` none of it."""

    CLEAN = "clean"
    WARN = "warn"
    REDACT = "redact"
    BLOCK = "block"

    @property
    def is_threat(self) -> bool:
        return self in (Verdict.REDACT, Verdict.BLOCK)


class Severity(StrEnum):
    """A `threat` gets the response that `on_threat` names. A `warning` is only reported."""

    WARNING = "warning"
    THREAT = "threat"


class Finding(Struct, frozen=True):
    """Lines and columns count characters from 1, and `end_column` is just past the last one.

    `excerpt` is the line around the place, with secrets masked and hidden characters spelt out.
    `excerpt[mark_start:mark_end]` is the place itself. It is for the person, never for the model.
    """

    rule: str
    severity: Severity
    line: int
    column: int
    excerpt: str
    message: str
    end_line: int
    end_column: int
    mark_start: int
    mark_end: int


class Scan(Struct, frozen=True):
    """`text` is what may be loaded, uncut. Its notices never quote what they replace."""

    verdict: Verdict
    findings: tuple[Finding, ...]
    text: str


class Hit(Struct, frozen=True, order=True, gc=False):
    """A raw finding: `text[start:end]` broke a rule."""

    start: int
    end: int
    rule: str
    severity: Severity = Severity.THREAT


def gravest(findings: Iterable[Finding]) -> Finding | None:
    """The first threat, or else the first warning."""
    return min(findings, key=lambda finding: finding.severity is not Severity.THREAT, default=None)
