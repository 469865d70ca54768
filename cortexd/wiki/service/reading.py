"""Searching the wiki, and showing one page. Text for a model is scanned whole before any of it is shown."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cortexd.errors import BadInputError, UnreadableError
from cortexd.knowledge.service.sanitizer import Sanitizer
from cortexd.search.terms import terms_of
from cortexd.text.front_matter import first_line_of, split_front_matter
from cortexd.text.markup import DocumentLink, LinkStyle
from cortexd.text.paths import may_hold_credentials, path_text
from cortexd.wiki.graph import Graph
from cortexd.wiki.layout import FileKind
from cortexd.wiki.page import Page, link_key, parse_page, unread_page
from cortexd.wiki.search import Query
from cortexd.wiki.service.index import WikiIndex
from cortexd.wiki.service.messages import Node, PageLink, PageReply, SearchHit
from cortexd.wiki.service.writing import read_file
from cortexd.wiki.store import WikiTables

_SPARE_MATCHES = 5
"""Extra matches, to replace any that turn out to be withheld."""
_PASSAGES_PER_MATCH = 5
_AT_THE_ROOT = unread_page("")


class Match(NamedTuple):
    """A file as a model may see it."""

    page: Page
    text: str
    original: str

    def hit(self, query: Query) -> SearchHit:
        body = split_front_matter(self.text)[1]
        line, excerpt = query.excerpt(body)
        line = self._line_in_file(first_line_of(body, self.text) + line)
        return SearchHit(self.page.path, self.page.kind, self.page.title, line, excerpt)

    def _line_in_file(self, line: int) -> int:
        """A masked key or a removed block is one line where the file has several."""
        shown, written = self.text.split("\n"), self.original.split("\n")
        in_file = set(written)
        for position in reversed(range(line)):  # From the nearest line that is in both, counting its repeats.
            text = shown[position]
            if text.strip() and text in in_file:
                places = [number for number, other in enumerate(written) if other == text]
                return places[min(shown[:position].count(text), len(places) - 1)] + line - position
        return line


def search(index: WikiIndex, query: Query, limit: int, sanitizer: Sanitizer) -> tuple[list[Match], bool]:
    """The matches, best first, and whether they contain only some of the terms, or words of like meaning."""

    def ranked(tables: WikiTables) -> tuple[list[Page], bool]:
        if pages := tables.matching(query.every_term(), limit + _SPARE_MATCHES):
            return pages, False
        if pages := tables.matching([query.any_term()], limit + _SPARE_MATCHES):
            return pages, True
        alike = tables.shortlist(terms_of(" ".join(query.terms)), _PASSAGES_PER_MATCH * limit)
        return tables.at([*dict.fromkeys(hit.path for hit in alike.hits)]), True

    def matches(pages: list[Page]) -> Iterator[Match]:
        for page in pages:
            if not (sanitizer.session_id and may_hold_credentials(PurePosixPath(page.path))):
                with suppress(UnreadableError):
                    yield _read(index.root, page, sanitizer.text)

    pages, is_partial = index.query(ranked) if query.terms else ([], False)
    found = list(islice(matches(pages), limit))
    return found, is_partial and bool(found)


def view(index: WikiIndex, name: str, sanitizer: Sanitizer) -> PageReply:
    page, place, links, backlinks = index.query(partial(_page_with_links, name))
    try:
        if sanitizer.session_id and may_hold_credentials(PurePosixPath(page.path)):
            raise UnreadableError("it may hold credentials")
        if page.unreadable or page.kind is FileKind.ATTACHMENT:
            raise UnreadableError(page.unreadable or "it is not a Markdown file")
        shown = _read(index.root, page, sanitizer.for_caller)
    except UnreadableError as error:
        raise BadInputError(f'the page "{name[:200]}" cannot be shown: {error}') from error
    part = sanitizer.part(shown.text, place)
    kept = {link.target for link in shown.page.links}
    return PageReply(
        wiki=path_text(index.root),
        path=page.path,
        kind=page.kind,
        title=shown.page.title,
        text=part.text,
        next=part.next and f"{page.path}#{part.next}",
        links=tuple(link for link in links if link.target in kept),
        # Another page's title has not been scanned as part of its file.
        backlinks=tuple(node(unread_page(other.path) if sanitizer.session_id else other) for other in backlinks),
        source_changed=page.intact is False,
    )


def node(page: Page) -> Node:
    return Node(page.path, page.kind, page.title)


def _read(root: Path, page: Page, sanitize: Callable[[str], str]) -> Match:
    original = read_file(root, page.path)
    text = sanitize(original)
    return Match(page if text == original else parse_page(page.path, text), text, original)


def _page_with_links(name: str, tables: WikiTables) -> tuple[Page, str, list[PageLink], list[Page]]:
    """The page, the anchor in it, its links and its backlinks. Only the files that could be involved are loaded."""
    page, place = _find(name, tables)
    graph = Graph(tables.named({*page.names, *(link_key(link.target) for link in page.links)}))
    targets = {link.target: graph.target(link, page) for link in page.links if link.target}
    links = [PageLink(written, target.path if target else None) for written, target in targets.items()]
    others = (other for other in tables.linking_to(page.names) if other.path != page.path)
    return page, place, links, [other for other in others if page in graph.targets(other)]


def _find(name: str, tables: WikiTables) -> tuple[Page, str]:
    """`name` is anything that a link could hold. A file's own name may contain `#`."""
    written = name.strip().removeprefix("[[").removesuffix("]]").partition("|")[0]
    for target, _, place in ((written, "", ""), written.rpartition("#")):
        graph = Graph(tables.named({link_key(target)}))
        link = DocumentLink(LinkStyle.WIKI, target, "", 1)
        if target and (page := graph.pages.get(target) or graph.target(link, _AT_THE_ROOT)):
            return page, place
    raise BadInputError(f'the wiki has no page "{name[:200]}"; search for it')
