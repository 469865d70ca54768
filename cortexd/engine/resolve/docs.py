"""The docs that bear on a question: the project's own, the skills, and the wiki."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from cortexd.engine.resolve.caller import Caller
from cortexd.errors import UnreadableError
from cortexd.resolve.documents import Document, Shelf, most_promising, passages_of
from cortexd.resolve.passages import Passage
from cortexd.resolve.question import Question
from cortexd.system.library import Library

_MOST_FILES = 300
_MOST_CHARS = 4_000_000
"""Both for each shelf."""


def docs(question: Question, caller: Caller) -> list[Passage]:
    found = most_promising(question, chain(_project(caller), _skills(caller), _wiki(caller)))
    return [passage for document in found for passage in passages_of(question, document, caller.clean)]


def _project(caller: Caller) -> Iterator[Document]:
    if project := caller.project:
        # GitHub keeps SECURITY.md and CONTRIBUTING.md there too.
        files = [*project.files, *Library(project.root / ".github").files]
        is_doc = (path for path in files if path.suffix.lower() in (".md", ".rst") or path.stem.upper() == "README")
        yield from _read(Shelf.PROJECT, project, is_doc)


def _skills(caller: Caller) -> Iterator[Document]:
    skills = Library(caller.home / "skills")
    return _read(Shelf.SKILLS, skills, (path for path in skills.files if path.name == "SKILL.md"))


def _wiki(caller: Caller) -> Iterator[Document]:
    if not caller.is_sandboxed:
        wiki = Library(Path(os.environ.get("WIKI_PATH") or "~/wiki").expanduser())
        pages = (
            path for path in wiki.files if path.suffix == ".md" and path.name not in ("index.md", "log.md", "SCHEMA.md")
        )
        yield from _read(Shelf.WIKI, wiki, pages)


def _read(shelf: Shelf, library: Library, paths: Iterable[Path]) -> Iterator[Document]:
    room = _MOST_CHARS
    for path in islice(paths, _MOST_FILES):
        with suppress(UnreadableError):
            text = library.read(path)
            if (room := room - len(text)) < 0:
                return
            yield Document(shelf, library.label(path), text)
