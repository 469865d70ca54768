"""A context file on its way from the disk to the model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from cortexd.context.truncation import Cut, truncate
from cortexd.scan import Finding, Scan, Verdict
from cortexd.text.decoding import Decoded
from cortexd.text.digest import digest
from cortexd.text.front_matter import split_front_matter

ScanText = Callable[[str], Scan]
"""Scans a text under the config in force."""


class Files(Protocol):
    """The disk, as far as discovery sees it. `entries` and `read` raise `UnreadableError`."""

    def entries(self, directory: Path) -> Iterator[tuple[str, bool]]:
        """Each name, and whether it is a directory and not a link to one."""

    def read(self, path: Path) -> Decoded: ...
    def resolve(self, path: Path) -> Path: ...
    def exists(self, path: Path) -> bool: ...
    def is_directory(self, path: Path) -> bool: ...


class Cause(StrEnum):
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
    cause: Cause
    reason: str


@dataclass(frozen=True, slots=True)
class Loaded:
    """What the model gets from one file."""

    path: Path
    label: str
    text: str
    digest: str
    """Of the whole file, before redaction and cutting."""
    verdict: Verdict
    findings: tuple[Finding, ...]
    cut: Cut | None
    notices: tuple[str, ...]
    imported_by: Path | None


@dataclass(frozen=True, slots=True)
class Document:
    """A file that has been read and scanned whole, and not yet cut."""

    path: Path
    label: str
    """The path as the model reads it."""
    source: Decoded
    scan: Scan
    imported_by: Path | None = None

    @property
    def digest(self) -> str:
        return digest(self.source.text)

    @property
    def body(self) -> str:
        """Front matter in these two formats is for the tool that reads them, not for the model."""
        name = self.path.name.lower()
        has_settings = name.endswith(".mdc") or name in (".hermes.md", "hermes.md")
        return (split_front_matter(self.scan.text)[1] if has_settings else self.scan.text).strip("\n").rstrip()

    def cut_to(self, limit: int) -> Loaded:
        text, cut = truncate(self.body, limit, original=self.source.text)
        notices = tuple(notice for notice in (self.source.notice, cut and cut.notice) if notice)
        verdict, findings = self.scan.verdict, self.scan.findings
        return Loaded(self.path, self.label, text, self.digest, verdict, findings, cut, notices, self.imported_by)
