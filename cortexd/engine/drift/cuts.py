"""Which of a project's context files would lose text for length."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cortexd.context import Cause, Document, Project, discover
from cortexd.context.cursor import scope_of
from cortexd.engine.drift.messages import Cut


def cuts(project: Project, documents: Sequence[Document]) -> dict[Path, Cut]:
    """Each file against its own limit, and then the files that a session starts with against their total."""
    return dict(_alone(project, documents)) | dict(_together(project))


def _alone(project: Project, documents: Sequence[Document]) -> Iterator[tuple[Path, Cut]]:
    for document in documents:
        if cut := document.cut_to(project.settings.max_chars).cut:
            yield document.path, Cut(cut.first_line, cut.notice, only_as_hint=False)
        elif _arrives_as_hint(project, document) and (cut := document.cut_to(project.settings.hint_max_chars).cut):
            yield document.path, Cut(cut.first_line, f"as a hint, {cut.notice}", only_as_hint=True)


def _together(project: Project) -> Iterator[tuple[Path, Cut]]:
    context = discover(project)
    for file in context.files:
        if file.cut:
            yield file.path, Cut(file.cut.first_line, file.cut.notice, only_as_hint=False)
    for skip in context.skipped:
        if skip.cause is Cause.NO_ROOM:
            yield skip.path, Cut(1, f"none of it loads: {skip.reason}", only_as_hint=False)


def _arrives_as_hint(project: Project, document: Document) -> bool:
    if document.imported_by:
        return False
    if document.path.suffix.lower() == ".mdc":
        return bool((scope := scope_of(document.source.text)).globs) and not scope.always
    return document.path.parent != project.root
