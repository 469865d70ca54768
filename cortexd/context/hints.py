"""What loads later, when a tool first touches a part of the project."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from cortexd.context.composition import compose
from cortexd.context.cursor import rules_for
from cortexd.context.document import Document, Loaded, Skipped
from cortexd.context.kinds import Kind, candidates, documents_in, outrank_later_kinds
from cortexd.context.project import Project

_HINT_KINDS = (Kind.AGENTS, Kind.CLAUDE, Kind.CURSOR)


@dataclass(frozen=True, slots=True)
class Hints:
    text: str
    files: tuple[Loaded, ...]
    skipped: tuple[Skipped, ...]


def find_hints(project: Project, touched: list[Path], loaded: Mapping[Path, str]) -> Hints:
    """The files that `touched` brings into play. `loaded` gives the digest of each that the session has."""
    documents: list[Document] = []
    for directory in dict.fromkeys(up for path in touched for up in _directories_down_to(project, path)):
        if not _is_settled(project, directory, loaded):
            documents += _first_kind_in(project, directory)
        documents += rules_for(project, directory, touched)
    fresh = [document for document in documents if document.path not in loaded]
    composed = compose(project, fresh, project.settings.hint_max_chars, known=set(loaded.values()))
    files = tuple(file for file in composed if file.path not in loaded)
    text = "\n\n".join(f"[Project instructions from {file.label}]\n{file.text}" for file in files)
    return Hints(text, files, tuple(skip for skip in project.skipped if skip.path not in loaded))


def reload_hints(project: Project, paths: list[Path]) -> list[Loaded]:
    """Files that were given as hints, as they are now."""
    documents = (project.load(path) for path in paths)
    return [document.cut_to(project.settings.hint_max_chars) for document in documents if document]


def _directories_down_to(project: Project, path: Path) -> Iterator[Path]:
    for directory in takewhile(project.files.is_directory, project.down_to(path)):
        if not project.cwd.is_relative_to(directory) and project.holds_dependencies(directory):
            return  # A package's instructions are for its own maintainers.
        yield directory


def _is_settled(project: Project, directory: Path, loaded: Mapping[Path, str]) -> bool:
    """The start of the session decided for the working directory, and one file speaks for any other."""
    offered = (path for kind in Kind for path in candidates(project, directory, kind))
    return directory == project.cwd or any(path in loaded for path in offered)


def _first_kind_in(project: Project, directory: Path) -> list[Document]:
    for kind in _HINT_KINDS:
        if documents := documents_in(project, directory, kind):
            outrank_later_kinds(project, directory, kind, documents[0])
            return documents
    return []
