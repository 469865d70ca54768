"""From the files that apply to the text that loads: imports, duplicates and the shared budget."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from pathlib import Path

from cortexd.context.document import Cause, Document, Loaded
from cortexd.context.project import Project
from cortexd.text.markdown import BlockKind, blocks

MAX_IMPORT_DEPTH = 5
MAX_IMPORTS = 200
TOTAL_FACTOR = 3
_SMALLEST_USEFUL_CUT = 500
_HEADING_OVERHEAD = 60

_IMPORT = re.compile(r"^[ \t]*@([^\s\0]{1,1000})[ \t]*$", re.MULTILINE)
_TEXT_SUFFIXES = frozenset({".md", ".markdown", ".mdx", ".mdc", ".txt", ".text", ".rst", ".adoc"})
_TEXT_NAMES = frozenset({"readme", "contributing", "notes", "todo", ".cursorrules"})


class _Rank(IntEnum):
    """Who is served first when the total runs short."""

    OWN_OR_ANCESTOR = 0
    CURSOR_RULE = 1
    IMPORT = 2
    OTHER_FOLDER = 3


def compose(
    project: Project, documents: Sequence[Document], limit: int, known: Collection[str] = ()
) -> tuple[Loaded, ...]:
    """`documents`, each followed by its imports, cut to `limit` apiece and to three times that in all.

    `known` holds the digests of what the session has already.
    """
    unique: dict[str, Document] = {}
    for document in _with_imports(project, documents):
        if document.digest in known:
            continue
        twin = unique.setdefault(document.digest, document)
        if twin is not document:
            project.skip(document.path, Cause.IDENTICAL, f"it is identical to {twin.label}")

    room, loaded = limit * TOTAL_FACTOR, {}
    for document in sorted(unique.values(), key=lambda document: _claim_on_budget(project, document)):
        allowance = min(limit, room - len(document.label) - _HEADING_OVERHEAD)
        # A folder's file can still come whole, as a hint, so it is not cut to fit the total.
        can_wait = _claim_on_budget(project, document)[0] is _Rank.OTHER_FOLDER
        if allowance < min(len(document.body), limit, limit if can_wait else _SMALLEST_USEFUL_CUT):
            project.skip(document.path, Cause.NO_ROOM, f"the total of {limit * TOTAL_FACTOR:,} characters is used up")
            continue
        file = loaded[document.path] = document.cut_to(allowance)
        project.unskip(file.path)  # An outranked file may still be imported.
        room -= len(file.text) + len(file.label) + _HEADING_OVERHEAD
    return tuple(loaded[document.path] for document in unique.values() if document.path in loaded)


def imports_in(text: str) -> list[str]:
    """The path of each line that is only `@path`, outside code blocks and comments."""
    if not _IMPORT.search(text):
        return []
    lines = text.split("\n")
    prose = (
        lines[block.start : block.end]
        for block in blocks(text)
        if block.kind is not BlockKind.CODE and not lines[block.start].lstrip().startswith("<!--")
    )
    return [match[1] for block in prose for line in block if (match := _IMPORT.match(line))]


def _claim_on_budget(project: Project, document: Document) -> tuple[_Rank, int]:
    if document.imported_by:
        return _Rank.IMPORT, 0
    if project.cwd.is_relative_to(document.path.parent):
        return _Rank.OWN_OR_ANCESTOR, -len(document.path.parts)
    return _Rank.CURSOR_RULE if document.path.is_relative_to(project.cwd / ".cursor") else _Rank.OTHER_FOLDER, 0


def _with_imports(project: Project, documents: Sequence[Document]) -> Iterator[Document]:
    visited = {project.files.resolve(document.path) for document in documents}
    most_files = len(visited) + MAX_IMPORTS

    def expand(importer: Document, origin: Path, depth: int) -> Iterator[Document]:
        yield importer
        folder = project.files.resolve(importer.path).parent
        # Imports come from the scanned text, so one inside a redacted block is not followed.
        for written in imports_in(importer.body):
            path = Path(os.path.normpath(project.expand(written, folder)))
            if len(visited) >= most_files:
                project.skip(
                    path, Cause.OUT_OF_BOUNDS, f"it and later imports are past the limit of {MAX_IMPORTS} imports"
                )
                return
            if _is_mention(written) or (target := project.files.resolve(path)) in visited:
                continue
            if depth == MAX_IMPORT_DEPTH:
                project.skip(path, Cause.OUT_OF_BOUNDS, f"imports go at most {MAX_IMPORT_DEPTH} deep")
                continue
            visited.add(target)
            if not _is_text(path):
                project.skip(path, Cause.OUT_OF_BOUNDS, "only Markdown and text files can be imported")
            elif imported := project.load(path, importer.path, origin):
                yield from expand(imported, origin, depth + 1)

    for document in documents:
        yield from expand(document, document.path, 0)


def _is_text(path: Path) -> bool:
    return path.suffix.lower() in _TEXT_SUFFIXES or path.name.lower() in _TEXT_NAMES


def _is_mention(written: str) -> bool:
    """`@alice` and `@Override` name no file."""
    return "/" not in written and "." not in written and not _is_text(Path(written))
