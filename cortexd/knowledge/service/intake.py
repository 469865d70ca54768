"""What the wiki and the skills share: sources are read and scanned on the way in."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from cortexd.core.dispatch import absolute_path
from cortexd.errors import BadInputError
from cortexd.hosts.reach import Reach
from cortexd.knowledge.document import Document, Form
from cortexd.knowledge.service.reader import Agent, Progress, Reader
from cortexd.knowledge.service.screen import Screen
from cortexd.scan.verdict import Finding, Verdict
from cortexd.text.secrets import mask

Sources = Annotated[
    tuple[Annotated[str, Meta(min_length=1, max_length=4_096)], ...],
    Meta(min_length=1, max_length=2_000, description="Files, folders, or session:ID"),
]

_ROUTE_SECONDS = 45
"""For reading, so that nothing is written after the request has been given up."""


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
class AtTerminal:
    """What only the `cortexd` command can ask for. No request has a field for it."""

    progress: Progress
    keep_flagged: bool = False
    replace: bool = False


@dataclass(frozen=True, slots=True)
class Intake:
    documents: list[tuple[Document, SourceReport]]
    skipped: tuple[SkippedSource, ...]


def take_in(
    sources: tuple[str, ...], cwd: str | None, screen: Screen, terminal: AtTerminal | None, into: Path | None = None
) -> Intake:
    """At least one document, each with the text that may be kept."""
    home, project = screen.call.home, absolute_path(cwd, "cwd") if cwd else None
    agent = None
    if screen.session_id:
        reach = Reach(project, (home, screen.shared.store.path.parent), screen.is_sandboxed)
        agent = Agent(screen.session_id, reach)
    progress = terminal.progress if terminal else lambda *_: None
    deadline = None if terminal else time.monotonic() + _ROUTE_SECONDS
    reader = Reader(project, home, agent, progress, deadline, into)
    found = reader.read(sources)
    kept, skipped = [], [SkippedSource(*one) for one in reader.skipped]
    for number, document in enumerate(found):
        progress("scanning", number, len(found))
        scanned, report = _scanned(document, screen, keep_flagged=bool(terminal and terminal.keep_flagged))
        if report.verdict is Verdict.BLOCK:
            skipped.insert(0, SkippedSource(document.origin, f"the scan blocked it: {scanned.text}"))
        else:
            kept.append((scanned, report))
    if not kept:
        why = f": {screen.for_caller(skipped[0].origin)} was skipped, as {skipped[0].reason}" if skipped else ""
        raise BadInputError(f"sources hold no text that can be used{why}")
    return Intake(kept, tuple(skipped))


def _scanned(document: Document, screen: Screen, keep_flagged: bool) -> tuple[Document, SourceReport]:
    scan = screen.verdicts.scan(document.text, screen.call.revision)
    text, verdict, notices = scan.text, scan.verdict, list(document.notices)
    if keep_flagged and verdict is not Verdict.CLEAN:
        text, verdict = document.text, Verdict.WARN
    elif verdict is Verdict.REDACT:
        notices.append("what the scan flagged was replaced by a notice")
    if (masked := mask(text)) != text:
        # Any chat can read what is stored. The owner may mean to keep a manual's sample keys.
        hides = screen.session_id or document.form is Form.SESSION
        notices.append(f"what looks like a key or a password was {'masked' if hides else 'kept as it is'}")
        text = masked if hides else text
    title = document.title if screen.text(document.title) == mask(document.title) else "Untitled"
    original = document.original if text == document.text else b""  # It would still hold what was taken out.
    kept = replace(document, origin=screen.text(document.origin), title=mask(title), text=text, original=original)
    findings = () if screen.session_id else scan.findings
    return kept, SourceReport(kept.origin, len(text), verdict, tuple(notices), findings)
