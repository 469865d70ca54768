"""Ingesting sources for the wiki and the skills: each is read, scanned and masked."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from cortexd.core.dispatch import absolute_path
from cortexd.errors import BadInputError
from cortexd.hosts.file_access import FileAccess
from cortexd.knowledge.document import Document, DocumentFormat
from cortexd.knowledge.service.reader import AgentCaller, Progress, SourceReader
from cortexd.knowledge.service.sanitizer import Sanitizer
from cortexd.scan.verdict import Finding, Verdict
from cortexd.text.secrets import mask

Sources = Annotated[
    tuple[Annotated[str, Meta(min_length=1, max_length=4_096)], ...],
    Meta(min_length=1, max_length=2_000, description="Files, folders, or session:ID"),
]

_ROUTE_SECONDS = 45
"""The time limit for reading, so that nothing is written after the request has timed out."""


class SkippedSource(Struct, frozen=True):
    origin: str
    reason: str


class SourceReport(Struct, frozen=True):
    origin: str
    chars: int
    verdict: Verdict
    notices: tuple[str, ...]
    findings: tuple[Finding, ...]
    """Empty for the agent, since they quote the flagged text."""


@dataclass(frozen=True, slots=True)
class CliOptions:
    """Options that only the `cortexd` command can set. No request has a field for them."""

    progress: Progress
    keep_flagged: bool = False
    replace: bool = False


@dataclass(frozen=True, slots=True)
class Ingested:
    documents: list[tuple[Document, SourceReport]]
    skipped: tuple[SkippedSource, ...]


def ingest(
    sources: tuple[str, ...], cwd: str | None, sanitizer: Sanitizer, cli: CliOptions | None, into: Path | None = None
) -> Ingested:
    """Read and scan the sources. Returns at least one document, each with the text that may be kept."""
    home, project = sanitizer.call.home, absolute_path(cwd, "cwd") if cwd else None
    agent = None
    if sanitizer.session_id:
        access = FileAccess(project, (home, sanitizer.shared.store.path.parent), sanitizer.is_sandboxed)
        agent = AgentCaller(sanitizer.session_id, access)
    progress = cli.progress if cli else lambda *_: None
    deadline = None if cli else time.monotonic() + _ROUTE_SECONDS
    reader = SourceReader(project, home, agent, progress, deadline, into)
    found = reader.read(sources)
    kept, skipped = [], [SkippedSource(*one) for one in reader.skipped]
    for number, document in enumerate(found):
        progress("scanning", number, len(found))
        scanned, report = _scanned(document, sanitizer, keep_flagged=bool(cli and cli.keep_flagged))
        if report.verdict is Verdict.BLOCK:
            skipped.insert(0, SkippedSource(document.origin, f"the scan blocked it: {scanned.text}"))
        else:
            kept.append((scanned, report))
    if not kept:
        why = f": {sanitizer.for_caller(skipped[0].origin)} was skipped, as {skipped[0].reason}" if skipped else ""
        raise BadInputError(f"sources hold no text that can be used{why}")
    return Ingested(kept, tuple(skipped))


def _scanned(document: Document, sanitizer: Sanitizer, keep_flagged: bool) -> tuple[Document, SourceReport]:
    scan = sanitizer.verdicts.scan(document.text, sanitizer.call.revision)
    text, verdict, notices = scan.text, scan.verdict, list(document.notices)
    if keep_flagged and verdict is not Verdict.CLEAN:
        text, verdict = document.text, Verdict.WARN
    elif verdict is Verdict.REDACT:
        notices.append("what the scan flagged was replaced by a notice")
    if (masked := mask(text)) != text:
        # Any chat can read what is stored, but the owner may want to keep a manual's sample keys.
        hides = sanitizer.session_id or document.form is DocumentFormat.SESSION
        notices.append(f"what looks like a key or a password was {'masked' if hides else 'kept as it is'}")
        text = masked if hides else text
    title = document.title if sanitizer.text(document.title) == mask(document.title) else "Untitled"
    original = document.original if text == document.text else b""  # It would still hold what was taken out.
    kept = replace(document, origin=sanitizer.text(document.origin), title=mask(title), text=text, original=original)
    findings = () if sanitizer.session_id else scan.findings
    return kept, SourceReport(kept.origin, len(text), verdict, tuple(notices), findings)
