"""The requests and replies of the context routes."""

from collections.abc import Iterable
from typing import Any, Self

from msgspec import Struct, field

from cortexd.context import AgentsMode, Cause, Kind, Loaded, MaxChars, Skipped
from cortexd.engine.feature import PathText, Request, SessionId
from cortexd.scan import Finding, Verdict
from cortexd.text.paths import path_text


class ContextRequest(Request, frozen=True):
    cwd: PathText
    agents_md: AgentsMode | None = None
    max_chars: MaxChars | None = None
    min_chars: int | None = None
    """Raises the limit towards this, if it is lower."""
    session_id: SessionId | None = None


class HintsRequest(Request, frozen=True):
    session_id: SessionId
    cwd: PathText
    tool: str
    args: dict[str, Any] = field(default_factory=dict)
    forget: tuple[PathText, ...] = ()
    """Earlier hints that the session no longer has."""


class ChangesRequest(Request, frozen=True):
    session_id: SessionId
    cwd: PathText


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
    def of(cls, file: Loaded) -> Self:
        importer = path_text(file.imported_by) if file.imported_by else None
        path, chars = path_text(file.path), len(file.text)
        return cls(path, chars, bool(file.cut), file.verdict, file.findings, file.digest, file.notices, importer)


class SoulFile(LoadedFile, frozen=True):
    text: str = ""


class SkippedFile(Struct, frozen=True):
    path: str
    reason: str
    cause: Cause


class ContextReply(Struct, frozen=True):
    kind: Kind | None
    prompt: str
    files: tuple[LoadedFile, ...]
    skipped: tuple[SkippedFile, ...]
    soul: SoulFile | None
    digest: str


class AdditionReply(Struct, frozen=True):
    """Text to add to a session that is under way, and the files that it came from."""

    text: str
    files: tuple[LoadedFile, ...]
    skipped: tuple[SkippedFile, ...]


def loaded_files(files: Iterable[Loaded]) -> tuple[LoadedFile, ...]:
    return tuple(map(LoadedFile.of, files))


def skipped_files(skipped: Iterable[Skipped]) -> tuple[SkippedFile, ...]:
    return tuple(SkippedFile(path_text(skip.path), skip.reason, skip.cause) for skip in skipped)
