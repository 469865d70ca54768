"""Choosing hints: the context files that load when a tool first touches a project or one of its folders."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from cortexd.context.composition import compose, listing_of
from cortexd.context.files import ContextFile, ServedFile, SkipCause, Skipped
from cortexd.context.hermes_files import list_hermes_hint_files
from cortexd.context.kinds import (
    ContextKind,
    candidates,
    context_files_in,
    outrank_later_kinds,
    rule_formats,
)
from cortexd.context.ownership import Ownership
from cortexd.context.project import Project
from cortexd.context.rule_scope import CURSOR_RULES
from cortexd.context.rules import list_rules_on_request, rules_for
from cortexd.text.digest import digest


class Hints(Struct, frozen=True):
    text: str
    files: tuple[ServedFile, ...]
    skipped: tuple[Skipped, ...]
    project: Path | None
    """The root of the last project that the call worked in, if any."""


def find_hints(
    ownership: Ownership, touched: list[Path], loaded: Mapping[Path, str], listed: Collection[Path] = ()
) -> Hints:
    """The context files that apply to the `touched` paths.

    `loaded` gives the digest of each file that the session has, and `listed` holds those whose path it was given.
    """
    start, active_root = ownership.start, None
    projects: dict[Path, dict[Path, None]] = defaultdict(dict)
    for path in touched:
        if folders := ownership.folders_down_to(path):
            projects[folders[0]] |= dict.fromkeys(folders)
            active_root = next(filter(ownership.is_root, reversed(folders)))
    have, files = dict(loaded), list[ServedFile]()
    for project, documents, limit in _batches(ownership, projects, touched, loaded):
        fresh = [document for document in documents if document.path not in have]
        files += [file for file in compose(project, fresh, limit, set(have.values())) if file.path not in have]
        have |= {file.path: file.digest for file in files}
    for outermost, directories in projects.items():
        project = ownership.project_at(outermost)
        for directory in directories:
            for rules in rule_formats(project, directory):
                list_rules_on_request(project, directory, rules, listed)
            if not start.cwd.is_relative_to(directory):
                list_hermes_hint_files(project, directory, have)
    return _hints(start, files, {*have, *listed}, active_root)


def reload_hints(
    ownership: Ownership, given: Mapping[Path, str]
) -> tuple[list[Path], list[ContextFile], list[Skipped]]:
    """Reread the hints in `given` (path to digest). Returns the unchanged, the edited, and why the others are gone."""
    unchanged, edited, skipped = [], [], list[Skipped]()
    for path, given_digest in given.items():
        folders = ownership.folders_down_to(path)
        project = (ownership.project_at(folders[0]) if folders else ownership.start).with_new_budget()
        if project.contains(path) and (source := project.read(path)):
            if digest(source.text) == given_digest:
                unchanged.append(path)
            elif document := project.load(path):
                edited.append(document)
        skipped += project.skipped
    return unchanged, edited, skipped


def _batches(
    ownership: Ownership, projects: Mapping[Path, Collection[Path]], touched: list[Path], loaded: Mapping[Path, str]
) -> Iterator[tuple[Project, list[ContextFile], int]]:
    """Groups of files that share a budget, with each group's file limit. A root gets the limit of a session's start."""
    start, settings = ownership.start, ownership.start.settings
    if not ownership.own_folder:  # A home is no project, but Hermes loads its Cursor rules.
        yield start, list(rules_for(start, start.cwd, CURSOR_RULES, touched)), settings.root_max_chars
    for outermost, directories in projects.items():
        project = ownership.project_at(outermost)
        for at_root, limit in ((True, settings.root_max_chars), (False, settings.hint_max_chars)):
            documents: list[ContextFile] = []
            for directory in (one for one in directories if ownership.is_root(one) == at_root):
                if not _is_covered(project, directory, loaded):
                    documents += _first_kind_in(project, directory, at_root)
                for rules in rule_formats(project, directory):
                    documents += rules_for(project, directory, rules, touched)
            yield project, documents, limit


def _hints(start: Project, files: list[ServedFile], known: Collection[Path], active_root: Path | None) -> Hints:
    # Files that are outranked or empty would otherwise be reported on every touch.
    quiet = () if files else (SkipCause.NOT_CHOSEN, SkipCause.EMPTY)
    skipped = tuple(one for one in start.skipped if one.path not in known and (one.listed or one.cause not in quiet))
    parts = [f"[Project instructions from {file.label}]\n{file.text}" for file in files]
    if listing := listing_of(start, skipped):
        parts.append(f"[Project instructions that are not loaded]\n{listing}")
    return Hints("\n\n".join(parts), tuple(files), skipped, active_root)


def _is_covered(project: Project, directory: Path, loaded: Mapping[Path, str]) -> bool:
    """Whether a file for the directory is already loaded. A `.hermes.md` covers all down to the working directory."""
    offered = [path for kind in ContextKind for path in candidates(project, directory, kind)]
    if project.cwd.is_relative_to(directory):
        offered += [path for up in project.down_to(project.cwd) for path in candidates(project, up, ContextKind.HERMES)]
    return any(path in loaded for path in offered)


def _first_kind_in(project: Project, directory: Path, is_root: bool) -> list[ContextFile]:
    for kind in ContextKind:
        if (is_root or kind is not ContextKind.HERMES) and (documents := context_files_in(project, directory, kind)):
            outrank_later_kinds(project, directory, kind, documents[0])
            return documents
    return []
