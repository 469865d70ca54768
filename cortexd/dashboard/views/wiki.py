"""The wiki: its pages, search, one page with its backlinks, and the link graph."""

from collections.abc import Mapping
from datetime import date
from pathlib import PurePosixPath

from markupsafe import Markup
from msgspec.structs import replace

from cortexd.dashboard.display import link_to_place, short_path
from cortexd.dashboard.drawing import draw
from cortexd.dashboard.markdown import render_markdown
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.parts import PAGE_SIZE, line_in, number_in, page_links
from cortexd.errors import BadInputError
from cortexd.text.markup import DocumentLink
from cortexd.text.paths import may_hold_credentials
from cortexd.wiki.layout import FileKind
from cortexd.wiki.service.messages import GraphReply, Node, PageReply, PagesReply, SearchReply, WikiLintReply

_HITS = 30
_LONGEST_QUERY = 200


def wiki(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    words, start = query.get("q", "").strip()[:_LONGEST_QUERY], number_in(query, "from")
    if words:
        found = source.ask("/v1/wiki/search", SearchReply, query=words, limit=_HITS)
        return {"wiki": found, "words": words, "is_withheld": _is_withheld}
    listed = source.ask("/v1/wiki/pages", PagesReply)
    pages = sorted(
        listed.pages, key=lambda page: (page.kind is FileKind.SOURCE, date.max - (page.updated or date.min), page.path)
    )
    return {
        "wiki": listed,
        "words": "",
        "is_withheld": _is_withheld,
        "pages": pages[start : start + PAGE_SIZE],
        "page_links": page_links(start, len(pages) > start + PAGE_SIZE),
        "lint": source.ask("/v1/wiki/lint", WikiLintReply),
        "address_of": lambda finding: link_to_place("page", finding.line, path=finding.path),
    }


def page(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    found = source.ask("/v1/wiki/page", PageReply, name=query.get("path", ""))
    if _is_withheld(found.path):
        path = short_path(PurePosixPath(found.wiki, found.path))
        raise BadInputError(f"{path} is withheld, because its name says that it may hold credentials")
    paths = {"": found.path} | {one.target: one.path for one in found.links}

    def locate(link: DocumentLink) -> Markup | None:
        path = paths.get(link.target)
        return link_to_place("page", heading=link.heading, path=path) if path else None

    return {
        "page": replace(found, backlinks=tuple(map(_as_shown, found.backlinks))),
        "body": render_markdown(found.text, locate, found.title, line_in(found.text, query)),
    }


def graph(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    found = source.ask("/v1/wiki/graph", GraphReply)
    return {"wiki": found, "words": "", "drawing": draw(list(map(_as_shown, found.nodes)), found.edges)}


def _is_withheld(path: str) -> bool:
    """Such a page is listed, counted and found like any other, by its path alone: masking misses a bare password."""
    return may_hold_credentials(PurePosixPath(path))


def _as_shown(node: Node) -> Node:
    return replace(node, title=node.path) if _is_withheld(node.path) else node
