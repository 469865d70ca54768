"""The wiki's link graph: resolving each link to its page."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from cortexd.text.folding import fold_name
from cortexd.text.markup import DocumentLink, LinkStyle, anchor
from cortexd.wiki.layout import FileKind
from cortexd.wiki.page import Page, link_key

_PREFERENCE = {kind: rank for rank, kind in enumerate(FileKind)}


class Graph:
    """A link's target depends only on the files that have its `link_key` among their names.

    So a graph of those few files gives the same answer as one of the whole wiki.
    """

    def __init__(self, pages: Iterable[Page]) -> None:
        self.pages = {page.path: page for page in sorted(pages, key=lambda page: page.path)}
        self._by_ending: defaultdict[str, list[Page]] = defaultdict(list)
        self._by_path: dict[str, Page] = {}
        self._by_alias: dict[str, Page] = {}
        self._by_title: dict[str, Page] = {}
        for page in sorted(self.pages.values(), key=lambda page: (_PREFERENCE[page.kind], page.path.count("/"))):
            parts = _comparable(page.path).split("/")
            self._by_path.setdefault("/".join(parts), page)
            for start in range(len(parts)):
                self._by_ending["/".join(parts[start:])].append(page)
            for alias in page.aliases:
                self._by_alias.setdefault(fold_name(alias), page)
            self._by_title.setdefault(fold_name(page.title), page)

    def target(self, link: DocumentLink, origin: Page) -> Page | None:
        """Resolve a link by path, then by alias, then by title."""
        return self.named_target(link, origin) or self._by_title.get(fold_name(link.target))

    def named_target(self, link: DocumentLink, origin: Page) -> Page | None:
        """Resolve a link by path or alias only, as Obsidian does."""
        if not link.target:
            return origin
        written = _comparable(link.target)
        beside = posixpath.normpath(posixpath.join(fold_name(posixpath.dirname(origin.path)), written))
        from_root = posixpath.normpath(written).lstrip("/")
        endings = self._by_ending.get(from_root, [])
        found = [self._by_path.get(beside), self._by_path.get(from_root), *endings[:1]]
        if link.style is LinkStyle.SOURCE:
            # A page is often named after its source.
            found = [page for page in (*endings, *found) if page and page.kind is FileKind.SOURCE] or found
        return next(filter(None, found), None) or self._by_alias.get(fold_name(link.target))

    def leads_elsewhere(self, link: DocumentLink, origin: Page) -> bool:
        """Whether it points outside the wiki, or to a folder or an unindexed place, and so cannot be checked."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(origin.path), link.target))
        places = (fold_name(beside), fold_name(link.target.strip("/")))
        is_hidden_or_above = any(part.startswith(".") for part in beside.split("/"))
        is_on_the_machine = link.target.startswith(("/", "~/")) and places[1].partition("/")[0] not in self._folders
        is_folder = link.style is not LinkStyle.WIKI and not self._folders.isdisjoint(places)
        is_unread = any(place.startswith(self._unread_folders) for place in places)
        return is_hidden_or_above or is_on_the_machine or is_folder or is_unread

    def targets(self, origin: Page) -> list[Page]:
        """The other files that it links to, each once."""
        found = (self.target(link, origin) for link in origin.links)
        return list({page.path: page for page in found if page and page.path != origin.path}.values())

    def edges(self) -> Iterator[tuple[Page, Page]]:
        """Links from pages only, since an index and the log mention everything."""
        for page in self.pages.values():
            if page.kind is FileKind.PAGE:
                yield from ((page, target) for target in self.targets(page))

    def shortest_name(self, page: Page) -> str:
        """What to write between `[[` and `]]`."""
        name = page.path.removesuffix(".md")
        return posixpath.basename(name) if len(self._by_ending[link_key(page.path)]) == 1 else name

    @cached_property
    def _folders(self) -> set[str]:
        paths = (fold_name(path).split("/") for path in self.pages)
        return {"/".join(parts[:end]) for parts in paths for end in range(len(parts))}

    @cached_property
    def _unread_folders(self) -> tuple[str, ...]:
        return tuple(f"{fold_name(page.path)}/" for page in self.pages.values() if page.unreadable)


def has_heading(page: Page, heading: str) -> bool:
    """`heading` may be a path of them, as in `Setup#Linux`. GitHub numbers a repeated one, as in `usage-1`."""
    last = heading.rpartition("#")[2]
    stem, _, number = last.rpartition("-")
    return any(anchor(name) in page.anchors for name in (heading, last, stem if number.isdigit() else last))


def _comparable(path: str) -> str:
    return fold_name(path).removesuffix(".md")
