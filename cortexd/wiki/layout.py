"""The wiki's format: its folders and starter files, log entries, raw sources, and the rules in its SCHEMA.md.

Paths are relative to the wiki, with `/`.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from cortexd.text.digest import digest
from cortexd.text.folding import fold_name
from cortexd.text.front_matter import with_fields
from cortexd.text.markup import Markup, one_line

SCHEMA, INDEX, LOG = "SCHEMA.md", "index.md", "log.md"
ARTICLES, PAPERS, TRANSCRIPTS, ASSETS = "raw/articles", "raw/papers", "raw/transcripts", "raw/assets"
SECTIONS = {"entity": "entities", "concept": "concepts", "comparison": "comparisons", "query": "queries"}
"""Each type of page, and its folder."""
FOLDERS = (ARTICLES, PAPERS, TRANSCRIPTS, ASSETS, *SECTIONS.values())
MAX_LOG_ENTRIES = 500

_GUIDES = frozenset({"schema.md", "agents.md", "claude.md", "hermes.md", "templates", "_templates"})
_INDEXES = frozenset({INDEX, "_index.md"})
_INDEX_FOLDERS = frozenset({"_meta", "indexes", "indices"})
_LOG_NAME = re.compile(r"log(?:-\d[\d-]*)?\.md")
_HASH = re.compile(r"(?:sha256:)?([0-9a-f]{8,64})")
_USUAL_FIELDS = ("title", "created", "updated", "type", "tags", "sources")
_TAG_HEADING = re.compile(r"\btags?\b|taxonom|标签|標籤|タグ|태그|\bтег|étiquette|etiqueta|schlagw", re.IGNORECASE)
_TAG = re.compile(r"\w[\w/.+-]*")
_FIELD_LINE = re.compile(r"^[ \t]{0,8}(\w+):(.*)", re.MULTILINE)

NEW_LOG = """\
# Wiki Log

> What was done to this wiki, oldest first. Add at the end, as `## [YYYY-MM-DD] action | subject`.
"""


class FileKind(StrEnum):
    PAGE = "page"
    SOURCE = "source"
    GUIDE = "guide"
    """About the wiki, not of it: the schema, an index, the log, a template."""
    ARCHIVED = "archived"
    ATTACHMENT = "attachment"
    """Never read, but a link may lead to it."""


def kind_of(path: str) -> FileKind:
    top, name = path.lower().partition("/")[0], path.lower().rpartition("/")[2]
    if not name.endswith((".md", ".txt") if top == "raw" else ".md"):
        return FileKind.ATTACHMENT
    if top in ("raw", "_archive"):
        return FileKind.SOURCE if top == "raw" else FileKind.ARCHIVED
    is_guide = top in _GUIDES or name == "readme.md" or is_index(path) or is_log(path)
    return FileKind.GUIDE if is_guide else FileKind.PAGE


def is_index(path: str) -> bool:
    """A large wiki keeps one in each folder, or a folder of them."""
    folder, name = path.lower().partition("/")[0], path.lower().rpartition("/")[2]
    return name.endswith(".md") and folder not in ("raw", "_archive") and (name in _INDEXES or folder in _INDEX_FOLDERS)


def is_set_aside(path: str) -> bool:
    """A folder such as `_drafts/` is searched, but its pages need not follow the schema or be in the index."""
    return path.startswith("_") and "/" in path


def is_log(path: str) -> bool:
    return bool(_LOG_NAME.fullmatch(path))


def log_entry(today: date, action: str, subject: str, details: Iterable[str] = ()) -> str:
    """Each text is put on one line, so that none can begin an entry."""
    lines = [f"## [{today}] {action} | {subject}", *(f"- {detail}" for detail in details)]
    return "".join(["\n", *(f"{one_line(line)}\n" for line in lines)])


def log_is_full(log: str) -> bool:
    return log.count("\n## [") >= MAX_LOG_ENTRIES


def new_index(today: date) -> str:
    sections = "".join(f"\n## {folder.title()}\n" for folder in SECTIONS.values())
    return (
        f"# Wiki Index\n\n> One line for each page. Start here.\n> Last updated: {today} | Total pages: 0\n{sections}"
    )


def new_schema(domain: str | None) -> str:
    return f"""\
# Wiki Schema

## Domain

{domain or "Not yet chosen. Say here what belongs in this wiki."}

## Layers

1. `raw/` holds the sources as they were received. Add one with `cortexd wiki add`, and never edit it.
2. `entities/`, `concepts/`, `comparisons/` and `queries/` hold the pages written from them.
3. This file holds the rules. `index.md` lists the pages, and `log.md` records what was done.

## Conventions

- One subject to a page, named in lower case with hyphens. Search before starting a new one.
- Connect each page to others with `[[page-name]]`, and split it when it passes 200 lines.
- Change `updated` with every edit.
- Where sources disagree, give both with their dates and set `contested: true`.
- Move a page that is no longer needed to `_archive/`.

## Front matter

```yaml
title: The subject
created: YYYY-MM-DD
updated: YYYY-MM-DD
type: entity | concept | comparison | query | summary
tags: []
sources: [raw/articles/a-source.md]
# Optional:
aliases: [another name]
confidence: high | medium | low
contested: true
contradictions: [another-page]
```

## Tag Taxonomy

A page may use only these. Extend the list when the domain needs it.

- Things: person, organization, product, project, tool
- Ideas: concept, method, decision, comparison
- Records: event, how-to, reference, open-question
"""


def raw_file(title: str, origin: str, body: str, today: date) -> str:
    return with_fields({"title": title, "source_url": origin, "ingested": today, "sha256": digest(body)}, body)


def body_digest(body: str) -> str:
    """Equal for two copies that differ only in surrounding whitespace."""
    return digest(body.strip())


def is_intact(body: str, recorded: str) -> bool | None:
    """Whether the body matches the hash, or None if `recorded` is not one. Other tools differ on whitespace."""
    if not (found := _HASH.fullmatch(recorded.lower())):
        return None
    starts = (body, body.lstrip("\n"), f"\n{body}", body.lstrip())
    readings = (reading for start in starts for reading in (start, start.rstrip(), f"{start.rstrip()}\n"))
    return any(digest(text.replace("\n", end)).startswith(found[1]) for text in readings for end in ("\n", "\r\n"))


@dataclass(frozen=True, slots=True)
class Schema:
    required_fields: tuple[str, ...]
    taxonomy: str
    """The sections on tags, folded. Empty when there are none, and then every tag is allowed."""
    tags: frozenset[str]

    def allows(self, tag: str) -> bool:
        """A nested tag, like `model/vision`, is allowed with its parent."""
        name = fold_name(tag)
        is_listed = name in self.tags or name.partition("/")[0] in self.tags
        return not self.taxonomy or is_listed or (not _TAG.fullmatch(name) and name in self.taxonomy)


def parse_schema(text: str) -> Schema:
    taxonomy = fold_name(_sections_on_tags(Markup(text)))
    return Schema(_required_fields(text), taxonomy, frozenset(tag.rstrip("./") for tag in _TAG.findall(taxonomy)))


def _required_fields(text: str) -> tuple[str, ...]:
    """The usual fields, except those that the schema's own example omits or calls optional."""
    shown = {name for name, rest in _FIELD_LINE.findall(text) if "optional" not in rest.lower()}
    return tuple(name for name in _USUAL_FIELDS if name in shown) or _USUAL_FIELDS


def _sections_on_tags(markup: Markup) -> str:
    headings = {heading.line: heading for heading in markup.headings()}
    kept, level = [], None
    for number, line in enumerate(markup.lines, 1):
        heading = headings.get(number)
        if heading and (level is None or heading.level <= level):
            level = heading.level if _TAG_HEADING.search(heading.title) else None
        elif level is not None:
            kept.append(line)
    return "\n".join(kept).strip()
