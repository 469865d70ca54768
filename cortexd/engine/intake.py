"""What the wiki and the skills share: sources are scanned on the way in, and answers to the agent on the way out."""

import time
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from cortexd.engine.feature import Call, Shared, absolute_path
from cortexd.errors import BadInputError
from cortexd.knowledge.document import Document, Form
from cortexd.knowledge.skills.chapters import LONGEST_CHAPTER
from cortexd.scan import Finding, Verdict
from cortexd.system.hermes_config import read_hermes_config
from cortexd.system.reach import Reach
from cortexd.system.sources import Agent, Progress, Reader
from cortexd.text.secrets import mask

_Reply = TypeVar("_Reply", bound=Struct)

Sources = Annotated[
    tuple[Annotated[str, Meta(min_length=1, max_length=4_096)], ...],
    Meta(min_length=1, max_length=2_000, description="Files, folders, or session:ID"),
]

AGENT_CHARS = LONGEST_CHAPTER
AGENT_LIST_ITEMS = 50
_ROUTE_SECONDS = 45
"""For reading, so that nothing is written after the request has been given up."""


class Skipped(Struct, frozen=True):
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
class Screen:
    shared: Shared
    call: Call
    session_id: str | None
    """With one, the caller is the agent."""

    def text(self, text: str) -> str:
        """What may reach a model. Give it a whole file, and cut afterwards."""
        return mask(self.shared.verdicts.scan(text, self.call.revision).text)

    def name(self, text: str) -> str:
        """For an error message."""
        return self.text(text) if self.session_id else text

    def reply(self, reply: _Reply) -> _Reply:
        """For the agent, every name and title is scanned too, and the lists are short."""
        return msgspec.convert(self._value(msgspec.to_builtins(reply)), type(reply)) if self.session_id else reply

    def _value(self, value: object) -> object:
        match value:
            case str():
                return self.text(value)
            case dict():
                # `text` has been scanned as part of its file, whose other parts may excuse it.
                return {key: item if key == "text" else self._value(item) for key, item in value.items()}
            case list() | tuple():
                return [self._value(item) for item in value[:AGENT_LIST_ITEMS]]
            case _:
                return value


@dataclass(frozen=True, slots=True)
class Intake:
    documents: list[tuple[Document, SourceReport]]
    skipped: tuple[Skipped, ...]


def take_in(sources: tuple[str, ...], cwd: str | None, screen: Screen, terminal: AtTerminal | None) -> Intake:
    """At least one document, each with the text that may be kept."""
    home, project = screen.call.home, absolute_path(cwd, "cwd") if cwd else None
    agent = None
    if screen.session_id:
        reach = Reach(project, (home, screen.shared.store.path.parent), read_hermes_config(home).sandboxed)
        agent = Agent(screen.session_id, reach)
    progress = terminal.progress if terminal else lambda *_: None
    reader = Reader(project, home, agent, progress, None if terminal else time.monotonic() + _ROUTE_SECONDS)
    found = reader.read(sources)
    kept, skipped = [], [Skipped(*one) for one in reader.skipped]
    for number, document in enumerate(found):
        progress("scanning", number, len(found))
        scanned, report = _scanned(document, screen, keep_flagged=bool(terminal and terminal.keep_flagged))
        if report.verdict is Verdict.BLOCK:
            skipped.insert(0, Skipped(document.origin, f"the scan blocked it: {scanned.text}"))
        else:
            kept.append((scanned, report))
    if not kept:
        why = f": {screen.name(skipped[0].origin)} was skipped, as {skipped[0].reason}" if skipped else ""
        raise BadInputError(f"sources hold no text that can be used{why}")
    return Intake(kept, tuple(skipped))


def _scanned(document: Document, screen: Screen, keep_flagged: bool) -> tuple[Document, SourceReport]:
    scan = screen.shared.verdicts.scan(document.text, screen.call.revision)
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
    kept = replace(document, origin=screen.text(document.origin), title=mask(title), text=text)
    findings = () if screen.session_id else scan.findings
    return kept, SourceReport(kept.origin, len(text), verdict, tuple(notices), findings)
