"""The requests and replies of the context routes."""

from collections.abc import Iterable
from typing import Any, Self

from msgspec import Struct, field

from cortexd.context.files import ServedFile, SkipCause, Skipped
from cortexd.context.kinds import ContextKind
from cortexd.context.settings import AgentsMode, MaxChars
from cortexd.core.dispatch import PathText, Request, SessionId
from cortexd.hosts.agents import Agent
from cortexd.scan.verdict import Finding, Verdict
from cortexd.text.paths import path_text


class ContextRequest(Request, frozen=True):
    cwd: PathText
    agents_md: AgentsMode | None = None
    max_chars: MaxChars | None = None
    min_chars: int | None = None
    """Raises the limit towards this, if it is lower."""
    session_id: SessionId | None = None
    """What is loaded is remembered for this session's hints and notes."""
    dry_run: bool = False
    """Only look: nothing is written or remembered, and the limits are those that the plugin would ask for."""
    agent: Agent = Agent.HERMES
    """Another agent loads its files by itself, so the reply only describes them, and has no `prompt`."""
    agent_home: PathText | None = None
    """For an agent other than Hermes, if its folder is not where the daemon's environment has it."""


class HintsRequest(Request, frozen=True):
    session_id: SessionId
    cwd: PathText
    """Where the session started."""
    tool: str
    args: dict[str, Any] = field(default_factory=dict)
    """Paths are read from its `path`, `file_path`, `workdir`, `patch` and `command`."""
    forget: tuple[PathText, ...] = ()
    """Earlier hints that the session no longer has."""
    have: tuple[PathText, ...] | None = None
    """All the earlier hints that it still has, so that one whose reply was lost comes again."""
    shell: PathText | None = None
    """Where the call left the shell. Without it, `cd` is followed."""
    min_chars: int | None = None
    """Raises the limit towards this, if it is lower."""
    install_tree: PathText | None = None
    """Hermes's own code, which gives no hints."""
    sandboxed: bool = False
    """The agent's terminal is a container or another host."""


class ChangesRequest(Request, frozen=True):
    session_id: SessionId
    cwd: PathText
    received: int | None = None
    """The `notes` of the last reply that arrived, so that a note whose reply was lost comes again."""


class LoadedFile(Struct, frozen=True):
    path: str
    chars: int
    truncated: bool
    verdict: Verdict
    findings: tuple[Finding, ...]
    digest: str
    notices: tuple[str, ...]
    imported_by: str | None

    @classmethod
    def of(cls, file: ServedFile) -> Self:
        importer = path_text(file.imported_by) if file.imported_by else None
        path, chars = path_text(file.path), len(file.text)
        return cls(path, chars, bool(file.cut), file.verdict, file.findings, file.digest, file.notices, importer)


class SoulFile(LoadedFile, frozen=True):
    text: str = ""


class SkippedFile(Struct, frozen=True):
    path: str
    reason: str
    cause: SkipCause
    listed: bool
    """The agent is given its path."""


class ContextReply(Struct, frozen=True):
    kind: ContextKind | None
    prompt: str
    files: tuple[LoadedFile, ...]
    """In load order."""
    skipped: tuple[SkippedFile, ...]
    soul: SoulFile | None
    digest: str
    """Of the prompt and `SOUL.md` together."""


class AdditionReply(Struct, frozen=True):
    """Text to add to a session that is under way, and the files that it came from."""

    text: str
    files: tuple[LoadedFile, ...]
    skipped: tuple[SkippedFile, ...]


class HintsReply(AdditionReply, frozen=True):
    project: str | None
    """The project that its tools last worked in, when that is not the one that the session started in."""


class ChangesReply(AdditionReply, frozen=True):
    notes: int
    """Send it as `received` in the next request."""


def loaded_files(files: Iterable[ServedFile]) -> tuple[LoadedFile, ...]:
    return tuple(map(LoadedFile.of, files))


def skipped_files(skipped: Iterable[Skipped]) -> tuple[SkippedFile, ...]:
    return tuple(SkippedFile(path_text(skip.path), skip.reason, skip.cause, bool(skip.listed)) for skip in skipped)
