"""The requests and replies of the wiki's routes. A reply's paths are relative to its `wiki`."""

from datetime import date
from typing import Annotated

from msgspec import Meta, Struct

from cortexd.core.dispatch import AgentRequest, PathText, Request
from cortexd.knowledge.findings import LintFinding
from cortexd.knowledge.service.ingestion import SkippedSource, SourceReport, Sources
from cortexd.wiki.layout import FileKind

_Text = Annotated[str, Meta(min_length=1, max_length=2_000)]


class WikiRequest(Request, frozen=True, kw_only=True):
    wiki: PathText | None = None


class _AgentWikiRequest(AgentRequest, frozen=True, kw_only=True):
    wiki: PathText | None = None


class SearchRequest(_AgentWikiRequest, frozen=True):
    query: _Text
    limit: Annotated[int, Meta(ge=1, le=100)] = 10


class PageRequest(_AgentWikiRequest, frozen=True):
    name: _Text
    """A path, a file's name, an alias or a title. `#Heading` gives that section, and `#L120` starts there."""


class AddRequest(_AgentWikiRequest, frozen=True):
    sources: Sources
    cwd: PathText | None = None
    title: Annotated[str, Meta(max_length=200)] | None = None
    origin: _Text | None = None


class WikiReply(Struct, frozen=True):
    wiki: str
    exists: bool


class SearchHit(Struct, frozen=True):
    path: str
    kind: FileKind
    title: str
    line: int
    excerpt: str


class SearchReply(WikiReply, frozen=True):
    hits: tuple[SearchHit, ...] = ()
    partial: bool = False
    """No file has every word, and these have some."""


class PageEntry(Struct, frozen=True):
    path: str
    kind: FileKind
    title: str
    summary: str
    type: str
    tags: tuple[str, ...]
    updated: date | None


class PagesReply(WikiReply, frozen=True):
    pages: tuple[PageEntry, ...] = ()


class Node(Struct, frozen=True):
    path: str
    kind: FileKind
    title: str


class GraphReply(WikiReply, frozen=True):
    nodes: tuple[Node, ...] = ()
    edges: tuple[tuple[int, int], ...] = ()
    """From and to, as positions in `nodes`."""


class PageLink(Struct, frozen=True):
    target: str
    path: str | None
    """Null when it leads nowhere."""


class PageReply(Struct, frozen=True):
    wiki: str
    path: str
    kind: FileKind
    title: str
    text: str
    next: str | None
    """The `name` that gives the rest."""
    links: tuple[PageLink, ...]
    backlinks: tuple[Node, ...]
    source_changed: bool


class WikiLintReply(WikiReply, frozen=True):
    pages: int = 0
    sources: int = 0
    unhashed_sources: int = 0
    """They record no hash, so a change to them cannot be seen."""
    findings: tuple[LintFinding, ...] = ()


class AddedSource(SourceReport, frozen=True):
    path: str
    duplicate: bool
    """`path` held it already, and nothing was written."""


class AddReply(Struct, frozen=True):
    wiki: str
    sources: tuple[AddedSource, ...]
    skipped: tuple[SkippedSource, ...]


class InitReply(Struct, frozen=True):
    wiki: str
    created: tuple[str, ...]


class IndexReply(Struct, frozen=True):
    wiki: str
    changed: bool
    added: tuple[str, ...]
    removed: tuple[str, ...]
    backup: str | None
