"""Updating index.md to match the pages. Its existing sections, summaries and prose are kept."""

import posixpath
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from cortexd.text.folding import fold_name
from cortexd.text.markup import DocumentLink, LinkStyle, Markup, one_line
from cortexd.text.secrets import mask
from cortexd.wiki.graph import Graph
from cortexd.wiki.layout import INDEX, SECTIONS, FileKind, is_index, new_index
from cortexd.wiki.page import Page, parse_page

_LINK_START = r"\[\[|\[[^\]]*+\]\("
_ENTRY = re.compile(rf" {{0,8}}[-*+] (?:\*\*)?(?:{_LINK_START})")
_LAST_UPDATED = re.compile(r"(?<=Last updated: )\d{4}-\d\d-\d\d")
_TOTAL = re.compile(r"(?<=Total pages: )\d+")
_UNFIT_FOR_A_WIKILINK = re.compile(r"[\[\]#|^\n]|^\s|\s$")


@dataclass(frozen=True, slots=True)
class RebuiltIndex:
    text: str
    added: tuple[str, ...]
    removed: tuple[str, ...]


def rebuild_index(old: str, graph: Graph, today: date) -> RebuiltIndex:
    text, removed = _without_dead_entries(old if old.strip() else new_index(today), graph)
    index = parse_page(INDEX, text)
    indexes = [index, *(page for page in graph.pages.values() if is_index(page.path) and page.path != INDEX)]
    listed = {target.path for one in indexes for target in graph.targets(one)}
    pages = [page for page in graph.pages.values() if page.is_kept_up]
    missing = [page for page in pages if page.path not in listed]
    text = _TOTAL.sub(str(len(pages)), _with_entries(text, index, missing, graph), count=1)
    if text != old:
        text = _LAST_UPDATED.sub(str(today), text, count=1)
    return RebuiltIndex(text, tuple(page.path for page in missing), removed)


def _entries(index: Page, lines: list[str]) -> dict[int, DocumentLink]:
    """By line, each list item that begins with a link and has no other."""
    links = [link for link in index.links if link.style is not LinkStyle.MENTION]
    counts = Counter(link.line for link in links)
    return {link.line: link for link in links if counts[link.line] == 1 and _ENTRY.match(lines[link.line - 1])}


def _without_dead_entries(text: str, graph: Graph) -> tuple[str, tuple[str, ...]]:
    index, lines = parse_page(INDEX, text), text.split("\n")

    def is_dead(link: DocumentLink) -> bool:
        target = graph.target(link, index)
        if target is None:
            return not graph.leads_elsewhere(link, index)
        return target.kind is FileKind.ARCHIVED and not link.target.startswith("_archive/")

    removed: list[str] = []
    for number, link in sorted(_entries(index, lines).items(), reverse=True):
        # An entry with notes below it stays, or they would seem to belong to the entry above.
        if is_dead(link) and _last_line_of(number, lines) == number:
            del lines[number - 1]
            removed.append(link.target)
    return "\n".join(lines), tuple(reversed(removed))


def _last_line_of(entry: int, lines: list[str]) -> int:
    """The lines that are indented below an entry belong to it."""
    last = entry
    for number in range(entry + 1, len(lines) + 1):
        if line := lines[number - 1].rstrip():
            if _indent(line) <= _indent(lines[entry - 1]):
                break
            last = number
    return last


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _with_entries(text: str, index: Page, missing: list[Page], graph: Graph) -> str:
    """Add each page among its group's entries, else under the heading that names the group, else in a new section."""
    lines = text.split("\n")
    headings = [heading for heading in Markup(text).headings() if heading.level > 1]
    outermost = ((number, link) for number, link in _entries(index, lines).items() if not _indent(lines[number - 1]))
    entries = {number: target for number, link in outermost if (target := graph.target(link, index))}
    groups: defaultdict[str, list[Page]] = defaultdict(list)
    for page in sorted(missing, key=_order):
        groups[_group(page)].append(page)

    after: defaultdict[int, list[str]] = defaultdict(list)
    new_sections = []
    for group, pages in sorted(groups.items()):
        siblings = [(number, _order(page)) for number, page in entries.items() if _group(page) == group]
        heading = next((heading.line for heading in headings if fold_name(group) in fold_name(heading.title)), None)
        if siblings:
            end = _last_line_of(siblings[-1][0], lines) + 1
            for page in pages:
                before = next((number for number, order in siblings if order > _order(page)), end)
                after[before - 1].append(_entry(page, graph))
        elif heading:
            is_underlined = not lines[heading - 1].lstrip().startswith("#")
            after[heading + is_underlined] += [_entry(page, graph) for page in pages]
        else:
            new_sections += ["", f"## {group[:1].upper()}{group[1:]}", *(_entry(page, graph) for page in pages)]
    merged = [*after[0], *(one for number, line in enumerate(lines, 1) for one in (line, *after.get(number, ())))]
    return "\n".join(["\n".join(merged).rstrip("\n"), *new_sections, ""]) if missing else text


def _group(page: Page) -> str:
    top, _, rest = page.path.partition("/")
    return one_line(top) if rest else SECTIONS.get(page.type, "other pages")


def _order(page: Page) -> str:
    return fold_name(posixpath.basename(page.path).removesuffix(".md"))


def _entry(page: Page, graph: Graph) -> str:
    name = graph.shortest_name(page)
    link = f"[{_plain_line(page.title)}]({quote(page.path)})" if _UNFIT_FOR_A_WIKILINK.search(name) else f"[[{name}]]"
    about = page.summary or page.title
    return f"- {link}" if about == posixpath.basename(name) else f"- {link} — {_plain_line(about)}"


def _plain_line(text: str) -> str:
    """A page's text must not open a link or a comment in the index."""
    return one_line(mask(text)).translate(str.maketrans("[]", "()", "`")).replace("<!--", "").replace("%%", "%")
