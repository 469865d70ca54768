"""The wiki's routes, and the two commands that have none."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from cortexd.core.dispatch import AgentRequest, Call, Shared, operation
from cortexd.core.files import writing_in
from cortexd.core.freshness import Disk
from cortexd.errors import BadInputError, UnreadableError
from cortexd.knowledge.service.ingestion import CliOptions, ingest
from cortexd.knowledge.service.sanitizer import Sanitizer
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.text.paths import path_text
from cortexd.wiki.catalogue import rebuild_index
from cortexd.wiki.graph import Graph
from cortexd.wiki.layout import SCHEMA, FileKind, parse_schema
from cortexd.wiki.lint import lint_wiki
from cortexd.wiki.page import Page
from cortexd.wiki.search import Query
from cortexd.wiki.service import reading, writing
from cortexd.wiki.service.index import WikiIndex
from cortexd.wiki.service.indexes import Indexes, locate
from cortexd.wiki.service.messages import (
    AddReply,
    AddRequest,
    GraphReply,
    IndexReply,
    InitReply,
    PageEntry,
    PageReply,
    PageRequest,
    PagesReply,
    SearchReply,
    SearchRequest,
    WikiLintReply,
    WikiRequest,
)

_CONTENT = (FileKind.PAGE, FileKind.SOURCE)


class WikiService(ScanningService):
    def __init__(self, shared: Shared, verdicts: Verdicts) -> None:
        super().__init__(shared, verdicts)
        self._indexes = Indexes(shared)

    @operation("/v1/wiki/search")
    def search(self, request: SearchRequest, call: Call) -> SearchReply:
        """The pages and sources that best match some words."""
        sanitizer = self._sanitizer(request, call)
        root, query = locate(call.home, request.wiki), Query.parse(request.query)
        if not (index := self._indexes.at(root)):
            return SearchReply(path_text(root), exists=False)
        matches, partial = reading.search(index, query, request.limit, sanitizer)
        return sanitizer.reply(
            SearchReply(path_text(root), True, tuple(match.hit(query) for match in matches), partial)
        )

    @operation("/v1/wiki/page")
    def page(self, request: PageRequest, call: Call) -> PageReply:
        """One page, with its links and its backlinks."""
        sanitizer = self._sanitizer(request, call)
        return sanitizer.reply(reading.view(self._existing(request.wiki, call), request.name, sanitizer))

    @operation("/v1/wiki/pages")
    def pages(self, request: WikiRequest, call: Call) -> PagesReply:
        """Every page and source, without its text."""
        root, pages = self._everything(request, call)
        entries = (
            PageEntry(page.path, page.kind, page.title, page.summary, page.type, page.tags, page.updated)
            for page in pages or ()
            if page.kind in _CONTENT
        )
        return PagesReply(path_text(root), pages is not None, tuple(entries))

    @operation("/v1/wiki/graph")
    def graph(self, request: WikiRequest, call: Call) -> GraphReply:
        """The pages and sources, and the links between them."""
        root, pages = self._everything(request, call)
        nodes = tuple(reading.node(page) for page in pages or () if page.kind in _CONTENT)
        at = {node.path: position for position, node in enumerate(nodes)}
        edges = tuple((at[one.path], at[other.path]) for one, other in Graph(pages or ()).edges() if other.path in at)
        return GraphReply(path_text(root), pages is not None, nodes, edges)

    @operation("/v1/wiki/lint")
    def lint(self, request: WikiRequest, call: Call) -> WikiLintReply:
        """What is broken or overdue in the wiki."""
        root, pages = self._everything(request, call)
        if pages is None:
            return WikiLintReply(path_text(root), exists=False)
        schema = None
        with suppress(UnreadableError):
            schema = parse_schema(writing.read_file(root, SCHEMA))
        sources = [page for page in pages if page.kind is FileKind.SOURCE]
        return WikiLintReply(
            wiki=path_text(root),
            exists=True,
            pages=sum(page.kind is FileKind.PAGE for page in pages),
            sources=len(sources),
            unhashed_sources=sum(source.intact is None for source in sources),
            findings=lint_wiki(Graph(pages), schema, _today()),
        )

    @operation("/v1/wiki/add")
    def add(self, request: AddRequest, call: Call, cli: CliOptions | None = None) -> AddReply:
        """Scan sources and store them under raw/, unless they are there already. The first starts the wiki."""
        sanitizer, root = self._sanitizer(request, call), locate(call.home, request.wiki)
        title, origin = (text and sanitizer.text(text) for text in (request.title, request.origin))
        ingested = writing.with_title_and_origin(
            ingest(request.sources, request.cwd, sanitizer, cli, root), title, origin
        )
        if writing.is_unused(root):
            self.init(WikiRequest(wiki=request.wiki), call, domain=None)
        added = writing.store_sources(self._existing(request.wiki, call), ingested, _today())
        self.shared.journal.decision(
            "wiki_add",
            f"{sum(not source.duplicate for source in added)} of {len(added)} stored in {path_text(root)}",
            call.revision.number,
            session_id=request.session_id,
            sources=[{"path": one.path, "verdict": one.verdict, "notices": one.notices} for one in added],
            skipped=ingested.skipped,
        )
        return sanitizer.reply(AddReply(path_text(root), tuple(added), ingested.skipped))

    def init(self, request: WikiRequest, call: Call, domain: str | None) -> InitReply:
        root = locate(call.home, request.wiki)
        with writing_in(root):
            return InitReply(path_text(root), tuple(writing.create_layout(root, domain, _today())))

    def rebuild_index(self, request: WikiRequest, call: Call, dry_run: bool) -> IndexReply:
        index = self._existing(request.wiki, call)
        with writing_in(index.root):
            graph = Graph(index.pages())
            old = writing.read_index(index.root)
            new = rebuild_index(old, graph, _today())
            backup = writing.replace_index(index.root, new.text) if new.text != old and not dry_run else None
        return IndexReply(
            path_text(index.root), new.text != old, new.added, new.removed, backup.name if backup else None
        )

    def index(self, call: Call, wiki: str | None) -> WikiIndex | None:
        """For the resolver. None when there is no wiki."""
        return self._indexes.at(locate(call.home, wiki))

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        self._indexes.refresh(call, changed)

    def watched(self) -> Iterable[Disk]:
        return self._indexes.disks()

    def _sanitizer(self, request: AgentRequest, call: Call) -> Sanitizer:
        sanitizer = Sanitizer(self.shared, self.verdicts, call, request.session_id, request.sandboxed)
        if sanitizer.is_sandboxed:
            raise BadInputError("Hermes's terminal is sandboxed, so this machine's wiki is not the agent's")
        return sanitizer

    def _existing(self, wiki: str | None, call: Call) -> WikiIndex:
        if index := self._indexes.at(root := locate(call.home, wiki)):
            return index
        raise BadInputError(f"there is no wiki at {path_text(root)}; `cortexd wiki init` starts one")

    def _everything(self, request: WikiRequest, call: Call) -> tuple[Path, list[Page] | None]:
        index = self._indexes.at(root := locate(call.home, request.wiki))
        return root, index.pages() if index else None


def _today() -> date:
    return datetime.now().astimezone().date()
