"""Drafting a new skill's files. A draft holds all of its sources, in order, for the agent's model to summarise."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from cortexd.errors import BadInputError
from cortexd.hosts.hermes.skill_format import ACTIVE_MARKS, LISTED_DESCRIPTION, LONGEST_NAME, NEVER_SEARCHED, SKILL_FILE
from cortexd.knowledge.chapters import LONGEST_CHAPTER, Chapter, chapters, whole
from cortexd.knowledge.document import Document
from cortexd.text.front_matter import with_fields
from cortexd.text.markup import one_line, slug
from cortexd.text.wording import shortened

LONGEST_SINGLE_FILE = 12_000
_LONGEST_LIST = 7_000
_LONGEST_TOPICS = 140
_ENTRIES_PER_LIST = 100
_MAX_SOURCES_NAMED = 10
_NEW_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


class Layout(StrEnum):
    SINGLE = "single"
    BOOK = "book"


@dataclass(frozen=True, slots=True)
class Draft:
    layout: Layout
    files: dict[str, str]


def check_new_name(name: str) -> None:
    if len(name) > LONGEST_NAME or not _NEW_NAME.fullmatch(name):
        hint = f', such as "{slug(name)}"' if _NEW_NAME.fullmatch(slug(name)) else ""
        raise BadInputError(
            f'name is "{name[:80]}"; use up to {LONGEST_NAME} lower-case letters, digits and hyphens{hint}'
        )
    if name in NEVER_SEARCHED:
        raise BadInputError(f'Hermes looks for no skill in a folder called "{name}"; choose another name')


def draft_skill(name: str, description: str, documents: Sequence[Document]) -> Draft:
    title = _plain_line(documents[0].title if len(documents) == 1 else name.replace("-", " ").capitalize())
    origins = [shortened(_plain_line(document.origin[-150:]), 150) for document in documents[:_MAX_SOURCES_NAMED]]
    fields: dict[str, object] = {
        "name": name,
        "description": _plain_line(description) or shortened(f"Reference: {title}", LISTED_DESCRIPTION),
        "metadata": {"cortexd": {"sources": origins}},
    }
    text = "\n".join(_titled(document) for document in documents)
    if len(text) <= LONGEST_SINGLE_FILE and not any(mark in text for mark in ACTIVE_MARKS):
        return Draft(Layout.SINGLE, {SKILL_FILE: with_fields(fields, f"\n{text}")})

    found = [chapter for document in documents for chapter in _chapters(document, is_alone=len(documents) == 1)]
    width = max(2, len(str(len(found))))
    references = {
        f"references/{number:0{width}}-{slug(chapter.title) or 'part'}.md": chapter
        for number, chapter in enumerate(found, 1)
    }
    contents, lists = _contents(references)
    guide = f'Load only the part that the task needs: `skill_view("{name}", file_path="references/…")`.'
    index = with_fields(fields, f"\n# {title}\n\n{guide}\n\n## Contents\n\n{contents}")
    return Draft(
        Layout.BOOK, {SKILL_FILE: index} | lists | {path: chapter.text for path, chapter in references.items()}
    )


def _titled(document: Document) -> str:
    text = document.text if document.text.endswith("\n") else f"{document.text}\n"
    return text if text.lstrip().startswith("# ") else f"# {document.title}\n\n{text}"


def _chapters(document: Document, is_alone: bool) -> list[Chapter]:
    """With several sources, each is one chapter if it fits."""
    return (
        [whole(document)]
        if len(document.text) <= (LONGEST_SINGLE_FILE if is_alone else LONGEST_CHAPTER)
        else chapters(document)
    )


def _contents(references: dict[str, Chapter]) -> tuple[str, dict[str, str]]:
    """The contents list for SKILL.md. If it is too long, it first loses its topics, then moves to separate files."""
    detailed = [_entry(path, chapter.title, "; ".join(chapter.topics)) for path, chapter in references.items()]
    for entries in (detailed, [_entry(path, chapter.title) for path, chapter in references.items()]):
        if sum(map(len, entries)) <= _LONGEST_LIST:
            return "".join(entries), {}
    titles = [shortened(chapter.title, 60) for chapter in references.values()]
    lists, entries = {}, []
    for start in range(0, len(titles), _ENTRIES_PER_LIST):
        end = min(start + _ENTRIES_PER_LIST, len(titles))
        path = f"references/contents-{len(entries) + 1}.md"
        lists[path] = "".join([f"# Parts {start + 1} to {end}\n\n", *detailed[start:end]])
        entries.append(_entry(path, f"the list of parts {start + 1} to {end}", f"{titles[start]} … {titles[end - 1]}"))
    return "".join(entries), lists


def _entry(path: str, title: str, topics: str = "") -> str:
    return (
        f"- `{path}`: {_plain_line(title)}{f' ({_plain_line(shortened(topics, _LONGEST_TOPICS))})' if topics else ''}\n"
    )


def _plain_line(text: str) -> str:
    """One line with nothing that Hermes would run or expand, and no link for lint to check."""
    return one_line(text.replace("`", "").replace("${", "$ {").replace("](", "] ("))
