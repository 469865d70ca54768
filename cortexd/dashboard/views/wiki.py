"""The wiki: its pages, search, one page with its backlinks, and the link graph."""

from collections.abc import Mapping
from datetime import date
from pathlib import PurePosixPath

from msgspec.structs import replace

from cortexd.dashboard.display import link
from cortexd.dashboard.drawing import draw
from cortexd.dashboard.markdown import render_markdown
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.parts import PAGE_SIZE, offset, page_links
from cortexd.errors import BadInputError
from cortexd.text.paths import may_hold_credentials
from cortexd.wiki.layout import FileKind
from cortexd.wiki.service.messages import GraphReply, PageReply, PagesReply, SearchReply, WikiLintReply

_HITS = 30
_LONGEST_QUERY = 200


def wiki(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    words, start = query.get("q", "").strip()[:_LONGEST_QUERY], offset(query)
    if words:
        found = source.ask("/v1/wiki/search", SearchReply, query=words, limit=_HITS)
        return {"wiki": found, "words": words, "hits": [hit for hit in found.hits if _may_show(hit.path)]}
    listed = source.ask("/v1/wiki/pages", PagesReply)
    pages = sorted(
        (page for page in listed.pages if _may_show(page.path)),
        key=lambda page: (page.kind is FileKind.SOURCE, date.max - (page.updated or date.min), page.path),
    )
    return {
        "wiki": listed,
        "words": "",
        "pages": pages[start : start + PAGE_SIZE],
        "page_links": page_links(start, len(pages) > start + PAGE_SIZE),
        "lint": source.ask("/v1/wiki/lint", WikiLintReply),
    }


def page(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    found = source.ask("/v1/wiki/page", PageReply, name=query.get("path", ""))
    if not _may_show(found.path):
        raise BadInputError(f"{found.path} is not shown, because its name says that it may hold credentials")
    addresses = {one.target: link("page", path=one.path) for one in found.links if one.path}
    found = replace(found, backlinks=tuple(node for node in found.backlinks if _may_show(node.path)))
    return {"page": found, "body": render_markdown(found.text, addresses.get, found.title)}


def graph(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    found = source.ask("/v1/wiki/graph", GraphReply)
    shown = [position for position, node in enumerate(found.nodes) if _may_show(node.path)]
    moved = {old: new for new, old in enumerate(shown)}
    edges = [(moved[one], moved[other]) for one, other in found.edges if one in moved and other in moved]
    return {"wiki": found, "words": "", "drawing": draw([found.nodes[old] for old in shown], edges)}


def _may_show(path: str) -> bool:
    return not may_hold_credentials(PurePosixPath(path))
