"""Linting a wiki: what is broken or overdue. Rules that need SCHEMA.md or index.md are skipped without that file."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from cortexd.knowledge.findings import LintFinding, LintLevel, LintRule, sort_findings
from cortexd.text.markup import DocumentLink, LinkStyle, anchor
from cortexd.wiki.graph import Graph, has_heading
from cortexd.wiki.layout import INDEX, SCHEMA, FileKind, Schema, is_index
from cortexd.wiki.page import MAX_LINKS, Page, link_key

STALE_DAYS = 90
MAX_LINES = 200

RULES = (
    BROKEN_LINK := LintRule("broken-link", LintLevel.ERROR),
    BROKEN_HEADING := LintRule("broken-heading", LintLevel.ERROR),
    CHANGED_SOURCE := LintRule("changed-source", LintLevel.ERROR),
    MISSING_SOURCE := LintRule("missing-source", LintLevel.ERROR),
    FRONT_MATTER := LintRule("front-matter", LintLevel.ERROR),
    UNREADABLE := LintRule("unreadable", LintLevel.WARNING),
    LINK_BY_TITLE := LintRule("link-by-title", LintLevel.WARNING),
    ORPHAN := LintRule("orphan", LintLevel.WARNING),
    NOT_IN_INDEX := LintRule("not-in-index", LintLevel.WARNING),
    CONTESTED := LintRule("contested", LintLevel.WARNING),
    UNKNOWN_TAG := LintRule("unknown-tag", LintLevel.WARNING),
    STALE := LintRule("stale", LintLevel.WARNING),
    OVERSIZED := LintRule("oversized", LintLevel.WARNING),
)


def lint_wiki(graph: Graph, schema: Schema | None, today: date) -> tuple[LintFinding, ...]:
    return sort_findings(_Linter(graph, schema, today).findings(), RULES)


class _Linter:
    def __init__(self, graph: Graph, schema: Schema | None, today: date) -> None:
        self._graph, self._schema, self._today = graph, schema, today
        self._backlinks: defaultdict[str, list[str]] = defaultdict(list)
        for origin, target in graph.edges():
            self._backlinks[target.path].append(origin.path)
        self._indexed = {
            target.path for page in graph.pages.values() if is_index(page.path) for target in graph.targets(page)
        }
        self._has_several_pages = sum(page.kind is FileKind.PAGE for page in graph.pages.values()) > 1

    def findings(self) -> Iterator[LintFinding]:
        for page in self._graph.pages.values():
            if page.unreadable:
                yield UNREADABLE.at(page.path, f"is not indexed: {page.unreadable}")
                continue
            if page.intact is False:
                message = "does not match the sha256 that it records; restore it, and add a new version separately"
                yield CHANGED_SOURCE.at(page.path, message, pages=tuple(self._backlinks[page.path]))
            if len(page.links) == MAX_LINKS:
                yield OVERSIZED.at(page.path, f"only its first {MAX_LINKS:,} links are followed; split it")
            if page.kind is FileKind.PAGE or is_index(page.path):
                links = (link for link in page.links if link.style is not LinkStyle.MENTION)
                yield from filter(None, (self._link(link, page) for link in links))
            if page.is_kept_up:
                yield from self._front_matter(page)
                yield from self._upkeep(page)

    def _link(self, link: DocumentLink, page: Page) -> LintFinding | None:
        target = self._graph.target(link, page)
        if link.style is LinkStyle.SOURCE:
            # A source may also be a book, a conversation or a file elsewhere.
            is_missing = not target and link.target.startswith("raw/") and not self._graph.leads_elsewhere(link, page)
            return MISSING_SOURCE.at(page.path, f"{link.target} does not exist", link.line) if is_missing else None
        if target is None:
            if self._graph.leads_elsewhere(link, page):
                return None
            similar = self._by_letters.get(anchor(link_key(link.target)))
            hint = f"; did you mean [[{self._graph.shortest_name(similar)}]]?" if similar else ""
            return BROKEN_LINK.at(page.path, f'"{link.target}" leads nowhere{hint}', link.line)
        if not self._graph.named_target(link, page):
            fix = f"write [[{self._graph.shortest_name(target)}|{link.target}]]"
            return LINK_BY_TITLE.at(page.path, f'Obsidian will not find "{link.target}"; {fix}', link.line)
        if link.heading and target.lines and not has_heading(target, link.heading):
            return BROKEN_HEADING.at(page.path, f'{target.path} has no heading "{link.heading}"', link.line)
        return None

    def _front_matter(self, page: Page) -> Iterator[LintFinding]:
        yield from (FRONT_MATTER.at(page.path, problem) for problem in page.field_problems)
        if not self._schema:
            return
        if page.field_lines is None:
            yield FRONT_MATTER.at(page.path, "has no front matter")
        elif missing := [name for name in self._schema.required_fields if name not in page.field_lines]:
            yield FRONT_MATTER.at(page.path, f"the front matter lacks {', '.join(missing)}")
        if unknown := [tag for tag in page.tags if not self._schema.allows(tag)]:
            yield UNKNOWN_TAG.at(page.path, f"{SCHEMA} does not list {', '.join(unknown)}", _line_of("tags", page))

    def _upkeep(self, page: Page) -> Iterator[LintFinding]:
        if self._has_several_pages and not self._backlinks[page.path]:
            yield ORPHAN.at(page.path, "no other page links to it")
        if INDEX in self._graph.pages and page.path not in self._indexed:
            yield NOT_IN_INDEX.at(page.path, f"is not in {INDEX}; `cortexd wiki index` adds it")
        if page.doubt:
            yield CONTESTED.at(page.path, page.doubt)
        if page.updated and (age := (self._today - page.updated).days) > STALE_DAYS:
            yield STALE.at(page.path, f"was last updated {age:,} days ago", _line_of("updated", page))
        if page.lines > MAX_LINES:
            yield OVERSIZED.at(page.path, f"has {page.lines:,} lines; split it into pages of up to {MAX_LINES}")

    @cached_property
    def _by_letters(self) -> dict[str, Page]:
        return {
            letters: page for page in self._graph.pages.values() for name in page.names if (letters := anchor(name))
        }


def _line_of(key: str, page: Page) -> int:
    return (page.field_lines or {}).get(key, 1)
