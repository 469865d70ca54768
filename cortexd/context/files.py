"""A context file at each stage (read and scanned, cut and served, or skipped), and how the rules access files."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from cortexd.context.truncation import Cut, Excerpt, truncate
from cortexd.scan.verdict import Finding, Scan, Verdict
from cortexd.text.decoding import Decoded
from cortexd.text.digest import digest
from cortexd.text.front_matter import split_front_matter


class ScanText(Protocol):
    """Scans a text under the current config. `part_of` is the digest of its file, which the user may have trusted."""

    def __call__(self, text: str, *, part_of: str | None = None) -> Scan: ...


class Files(Protocol):
    """The file access that discovery needs. `entries` and `read` raise `UnreadableError`."""

    def entries(self, directory: Path) -> Iterator[tuple[str, bool]]:
        """Each name, and whether it is a directory and not a link to one."""

    def read(self, path: Path) -> Decoded: ...
    def resolve(self, path: Path) -> Path: ...
    def exists(self, path: Path) -> bool: ...
    def is_directory(self, path: Path) -> bool: ...


class Repositories(Protocol):
    """What git says of paths below a repository's `root`."""

    def ignored(self, root: Path, paths: list[Path]) -> set[Path]: ...
    def tracks(self, root: Path, path: Path) -> bool: ...


class SkipCause(StrEnum):
    NOT_CHOSEN = "not_chosen"
    """Another file has priority, or this one waits to be a hint."""
    EMPTY = "empty"
    IDENTICAL = "identical"
    MISSING = "missing"
    REFUSED = "refused"
    """It cannot be read, or must not be."""
    NO_ROOM = "no_room"
    OUT_OF_BOUNDS = "out_of_bounds"
    """It is past a limit on the search, or not a kind of file that loads."""


@dataclass(frozen=True, slots=True)
class Skipped:
    path: Path
    cause: SkipCause
    reason: str
    listed: str | None = None
    """The description that the model gets with the path, if it is told that it may open the file."""


@dataclass(frozen=True, slots=True)
class ServedFile:
    """What the model gets from one file."""

    path: Path
    label: str
    text: str
    digest: str
    """The digest of the whole file, before redaction and cutting."""
    verdict: Verdict
    findings: tuple[Finding, ...]
    cut: Cut | None
    notices: tuple[str, ...]
    imported_by: Path | None
    limit: int


@dataclass(frozen=True, slots=True)
class ContextFile:
    """A file that has been read and scanned, and not yet cut."""

    path: Path
    label: str
    """The name that the model sees."""
    source: Decoded
    digest: str
    excerpt: Excerpt
    scan: Scan
    """The scan of the excerpt, with line numbers as in the whole file."""
    imported_by: Path | None = None
    tool_path: str | None = None
    """The path for the model's tools to open."""

    @classmethod
    def scanned(
        cls,
        path: Path,
        label: str,
        source: Decoded,
        scan_text: ScanText,
        limit: int,
        imported_by: Path | None = None,
        tool_path: str | None = None,
    ) -> "ContextFile":
        """Scan a file. `limit` is the largest size that it may later be cut to."""
        whole, excerpt = digest(source.text), Excerpt.of(source.text, limit)
        scan = scan_text(excerpt.text, part_of=whole)
        if not excerpt.is_whole:
            line = excerpt.line_in_file
            findings = (replace(one, line=line(one.line), end_line=line(one.end_line)) for one in scan.findings)
            scan = replace(scan, findings=tuple(findings))
        return cls(path, label, source, whole, excerpt, scan, imported_by, tool_path)

    @property
    def body(self) -> str:
        """The scanned text, without front matter in the formats where that is meant for a tool and not the model."""
        name = self.path.name.lower()
        is_rule = name.endswith(".mdc") or "/.claude/rules/" in self.path.as_posix()
        has_settings = is_rule or name in (".hermes.md", "hermes.md")
        return (split_front_matter(self.scan.text)[1] if has_settings else self.scan.text).strip("\n").rstrip()

    @property
    def is_safe_to_open(self) -> bool:
        """Whether the agent may be pointed to the file. What it reads with its own tools is not redacted."""
        return self.scan.verdict in (Verdict.CLEAN, Verdict.WARN)

    def cut_to(self, limit: int) -> ServedFile:
        verdict, findings = self.scan.verdict, self.scan.findings
        text, cut = (self.body, None) if verdict is Verdict.BLOCK else self._truncated(limit)
        unscanned = None if self.excerpt.is_whole else "only its two ends were scanned; `cortexd scan` reads all of it"
        notices = tuple(notice for notice in (self.source.notice, cut and cut.notice, unscanned) if notice)
        return ServedFile(
            self.path, self.label, text, self.digest, verdict, findings, cut, notices, self.imported_by, limit
        )

    def _truncated(self, limit: int) -> tuple[str, Cut | None]:
        if not self.tool_path:
            remedy = ""
        elif self.is_safe_to_open and self.excerpt.is_whole:
            remedy = f" Read them in {self.tool_path} when they matter."
        else:
            remedy = f" They are in {self.tool_path}, which may hold planted text."
        return truncate(self.body, limit, self.excerpt, remedy)
