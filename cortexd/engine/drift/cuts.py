"""Which of a project's context files would lose text for length."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cortexd.context import Document, Loaded, Project, discover
from cortexd.context.cursor import scope_of
from cortexd.engine.drift.messages import Cut

_FIRST_OMITTED = re.compile(r"lines (\d+)")


def cuts(project: Project, documents: Sequence[Document]) -> dict[Path, Cut]:
    """Each file against its own limit, and then the files that a session starts with against their total."""
    return dict(_alone(project, documents)) | dict(_together(project))


def _alone(project: Project, documents: Sequence[Document]) -> Iterator[tuple[Path, Cut]]:
    for document in documents:
        if (loaded := document.cut_to(project.settings.max_chars)).truncated:
            yield document.path, _cut(loaded, only_as_hint=False)
        elif (
            _arrives_as_hint(project, document) and (hint := document.cut_to(project.settings.hint_max_chars)).truncated
        ):
            yield document.path, _cut(hint, only_as_hint=True)


def _together(project: Project) -> Iterator[tuple[Path, Cut]]:
    context = discover(project)
    yield from ((file.path, _cut(file, only_as_hint=False)) for file in context.files if file.truncated)
    for skip in context.skipped:
        if skip.reason.startswith("the total of"):
            yield skip.path, Cut(1, f"none of it loads: {skip.reason}", only_as_hint=False)


def _arrives_as_hint(project: Project, document: Document) -> bool:
    if document.imported_by:
        return False
    if document.path.suffix.lower() == ".mdc":
        return bool((scope := scope_of(document.source.text)).globs) and not scope.always
    return document.path.parent != project.root


def _cut(file: Loaded, only_as_hint: bool) -> Cut:
    notice = file.notices[-1]
    first = _FIRST_OMITTED.match(notice)
    return Cut(int(first[1]) if first else 1, f"as a hint, {notice}" if only_as_hint else notice, only_as_hint)
