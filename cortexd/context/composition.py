"""Turning the files that apply into the text that loads: imports, duplicates and the shared size budget."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import islice
from pathlib import Path

from cortexd.context.files import ContextFile, ServedFile, SkipCause, Skipped
from cortexd.context.imports import imports_of, is_text
from cortexd.context.project import Project
from cortexd.text.wording import printable

MAX_IMPORT_DEPTH = 5
MAX_IMPORTS = 200
MAX_LISTED = 50
TOTAL_FACTOR = 3
_SMALLEST_USEFUL_CUT = 500
_HEADING_OVERHEAD = 60


class _Rank(IntEnum):
    """Which files get the budget first when it runs short."""

    OWN_OR_ANCESTOR = 0
    RULE = 1
    IMPORT = 2
    OTHER_FOLDER = 3


def compose(
    project: Project, documents: Sequence[ContextFile], limit: int, known: Collection[str] = ()
) -> tuple[ServedFile, ...]:
    """`documents`, each followed by its imports, cut to `limit` each and to three times that in total.

    `known` holds the digests of the files that the session already has.
    """
    unique: dict[str, ContextFile] = {}
    for document in _with_imports(project, documents):
        if document.digest in known:
            continue
        first = unique.setdefault(document.digest, document)
        if first is not document:
            project.skip(document.path, SkipCause.IDENTICAL, f"it is identical to {first.label}")

    room, loaded = limit * TOTAL_FACTOR, {}
    for document in sorted(unique.values(), key=lambda document: _budget_priority(project, document)):
        allowance = min(limit, room - len(document.label) - _HEADING_OVERHEAD)
        # A subfolder's file can still arrive whole as a hint, so it is not cut to fit the total.
        can_wait = _budget_priority(project, document)[0] is _Rank.OTHER_FOLDER
        if allowance < min(len(document.body), limit, limit if can_wait else _SMALLEST_USEFUL_CUT):
            reason = f"the total of {limit * TOTAL_FACTOR:,} characters is used up"
            listed = "left out for length" if document.is_safe_to_open and not can_wait else None
            project.unskip(document.path)
            project.skip(document.path, SkipCause.NO_ROOM, reason, listed)
            continue
        file = loaded[document.path] = document.cut_to(allowance)
        project.unskip(file.path)  # An outranked file may still be imported.
        room -= len(file.text) + len(file.label) + _HEADING_OVERHEAD
    return tuple(loaded[document.path] for document in unique.values() if document.path in loaded)


def listing_of(project: Project, skipped: Iterable[Skipped]) -> str:
    """A list for the model of the files that did not load and that it may open itself. Empty if there are none."""
    listed = [skip for skip in skipped if skip.listed]
    named = ((place, skip) for skip in listed[: MAX_LISTED * 2] if (place := project.tool_path(skip.path)))
    shown = list(islice(named, MAX_LISTED + 1))
    lines = [f"- {place}: {printable(skip.listed)}" for place, skip in shown[:MAX_LISTED]]
    for place, skip in shown[MAX_LISTED:]:
        lines.append(f"- and {len(listed) - listed.index(skip)} more, from {place} on")
    return "\n".join(["Open one of these when it bears on the task:", *lines]) if lines else ""


def _budget_priority(project: Project, document: ContextFile) -> tuple[_Rank, int]:
    if document.imported_by:
        return _Rank.IMPORT, 0
    if project.cwd.is_relative_to(document.path.parent):
        return _Rank.OWN_OR_ANCESTOR, -len(document.path.parts)
    is_rule = any(document.path.is_relative_to(project.cwd / folder) for folder in (".cursor", ".claude"))
    return _Rank.RULE if is_rule else _Rank.OTHER_FOLDER, 0


def _with_imports(project: Project, documents: Sequence[ContextFile]) -> Iterator[ContextFile]:
    visited = {project.files.resolve(document.path) for document in documents}
    most_files = len(visited) + MAX_IMPORTS

    def expand(importer: ContextFile, origin: Path, depth: int) -> Iterator[ContextFile]:
        yield importer
        for path in imports_of(project, importer):
            if len(visited) >= most_files:
                project.skip(
                    path, SkipCause.OUT_OF_BOUNDS, f"it and later imports are past the limit of {MAX_IMPORTS} imports"
                )
                return
            if (target := project.files.resolve(path)) in visited:
                continue
            if depth == MAX_IMPORT_DEPTH:
                project.skip(path, SkipCause.OUT_OF_BOUNDS, f"imports go at most {MAX_IMPORT_DEPTH} deep")
                continue
            visited.add(target)
            if not is_text(path):
                project.skip(path, SkipCause.OUT_OF_BOUNDS, "only Markdown and text files can be imported")
            elif imported := project.load(path, importer.path, origin):
                yield from expand(imported, origin, depth + 1)

    for document in documents:
        yield from expand(document, document.path, 0)
