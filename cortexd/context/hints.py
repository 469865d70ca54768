"""What loads later, when a tool first touches a part of the project."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from cortexd.context.composition import compose
from cortexd.context.cursor import rules_for
from cortexd.context.document import Cause, Document, Loaded, Skipped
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
    # What merely waits or is empty would otherwise be reported on every touch.
    quiet = () if files else (Cause.NOT_CHOSEN, Cause.EMPTY)
    skipped = tuple(skip for skip in project.skipped if skip.path not in loaded and skip.cause not in quiet)
    return Hints(text, files, skipped)


def reload_hints(project: Project, given: Mapping[Path, str]) -> tuple[list[Path], list[Loaded]]:
    """Of the hints `given`, by path and digest: those that are unchanged, and the edited ones as they are now."""
    documents = [document for path in given if project.contains(path) and (document := project.load(path))]
    edited = [document for document in documents if document.digest != given[document.path]]
    unchanged = [document.path for document in documents if document not in edited]
    return unchanged, [document.cut_to(project.settings.hint_max_chars) for document in edited]


def _directories_down_to(project: Project, path: Path) -> Iterator[Path]:
    for directory in takewhile(project.files.is_directory, project.down_to(path)):
        is_project = project.cwd.is_relative_to(directory) or project.files.exists(directory / ".git")
        if not is_project and project.holds_dependencies(directory):
            project.skip(
                directory, Cause.OUT_OF_BOUNDS, "it holds dependencies, whose instructions are for their maintainers"
            )
            return
        yield directory


def _is_settled(project: Project, directory: Path, loaded: Mapping[Path, str]) -> bool:
    """One file speaks for a directory, and a `.hermes.md` for all the way to the working directory."""
    offered = [path for kind in Kind for path in candidates(project, directory, kind)]
    if project.cwd.is_relative_to(directory):
        offered += [path for up in project.down_to(project.cwd) for path in candidates(project, up, Kind.HERMES)]
    return any(path in loaded for path in offered)


def _first_kind_in(project: Project, directory: Path) -> list[Document]:
    for kind in _HINT_KINDS:
        if documents := documents_in(project, directory, kind):
            outrank_later_kinds(project, directory, kind, documents[0])
            return documents
    return []
