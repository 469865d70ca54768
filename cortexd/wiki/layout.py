"""What goes where, and the files that a new wiki starts with. Paths are relative to the wiki, with `/`."""

import re
from collections.abc import Iterable
from datetime import date
from enum import StrEnum

from cortexd.text.markup import one_line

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
    """A folder such as `_drafts/` is searched, but its pages are not held to the schema or the index."""
    return path.startswith("_") and "/" in path


def is_log(path: str) -> bool:
    return bool(_LOG_NAME.fullmatch(path))


def log_entry(today: date, action: str, subject: str, details: Iterable[str] = ()) -> str:
    """Each text is put on one line, so that none can begin an entry."""
    lines = [f"## [{today}] {action} | {subject}", *(f"- {detail}" for detail in details)]
    return "".join(["\n", *(f"{one_line(line)}\n" for line in lines)])


def log_is_full(log: str) -> bool:
    return log.count("\n## [") >= MAX_LOG_ENTRIES


NEW_LOG = """\
# Wiki Log

> What was done to this wiki, oldest first. Add at the end, as `## [YYYY-MM-DD] action | subject`.
"""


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
