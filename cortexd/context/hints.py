"""What loads later, when a tool first touches a project or a part of one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from cortexd.context.composition import compose, listing_of
from cortexd.context.files import ContextFile, Loaded, SkipCause, Skipped
from cortexd.context.kinds import (
    ContextKind,
    candidates,
    documents_in,
    list_what_hermes_would_load,
    outrank_later_kinds,
    rule_formats,
)
from cortexd.context.ownership import Ownership
from cortexd.context.project import Project
from cortexd.context.rules import CURSOR_RULES, list_rules_on_request, rules_for
from cortexd.text.digest import digest


@dataclass(frozen=True, slots=True)
class Hints:
    text: str
    files: tuple[Loaded, ...]
    skipped: tuple[Skipped, ...]
    project: Path | None
    """The root of the project that the call last worked in, if it worked in one."""


def find_hints(
    ownership: Ownership, touched: list[Path], loaded: Mapping[Path, str], listed: Collection[Path] = ()
) -> Hints:
    """The files that `touched` brings into play.

    `loaded` gives the digest of each file that the session has, and `listed` holds those that it has been pointed to.
    """
    start, in_hand = ownership.start, None
    projects: dict[Path, dict[Path, None]] = defaultdict(dict)
    for path in touched:
        if folders := ownership.folders_down_to(path):
            projects[folders[0]] |= dict.fromkeys(folders)
            in_hand = next(filter(ownership.is_root, reversed(folders)))
    have, files = dict(loaded), list[Loaded]()
    for project, documents, limit in _batches(ownership, projects, touched, loaded):
        fresh = [document for document in documents if document.path not in have]
        files += [file for file in compose(project, fresh, limit, set(have.values())) if file.path not in have]
        have |= {file.path: file.digest for file in files}
    for outermost, directories in projects.items():
        project = ownership.project_at(outermost)
        for directory in directories:
            for rules in rule_formats(project, directory):
                list_rules_on_request(project, directory, rules, listed)
            list_what_hermes_would_load(project, directory)
    return _hints(start, files, {*have, *listed}, in_hand)


def reload_hints(
    ownership: Ownership, given: Mapping[Path, str]
) -> tuple[list[Path], list[ContextFile], list[Skipped]]:
    """Of the hints `given`, by path and digest: the unchanged, the edited as they are now, and why others are gone."""
    unchanged, edited, skipped = [], [], list[Skipped]()
    for path, given_digest in given.items():
        folders = ownership.folders_down_to(path)
        project = (ownership.project_at(folders[0]) if folders else ownership.start).afresh()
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
    """The files that share a total, with the limit for each: a root's are as long as at a session's start."""
    start, settings = ownership.start, ownership.start.settings
    if not ownership.own_folder:  # A home is no project, but Hermes loads its Cursor rules.
        yield start, list(rules_for(start, start.cwd, CURSOR_RULES, touched)), settings.root_max_chars
    for outermost, directories in projects.items():
        project = ownership.project_at(outermost)
        for at_root, limit in ((True, settings.root_max_chars), (False, settings.hint_max_chars)):
            documents: list[ContextFile] = []
            for directory in (one for one in directories if ownership.is_root(one) == at_root):
                if not _is_settled(project, directory, loaded):
                    documents += _first_kind_in(project, directory, at_root)
                for rules in rule_formats(project, directory):
                    documents += rules_for(project, directory, rules, touched)
            yield project, documents, limit


def _hints(start: Project, files: list[Loaded], known: Collection[Path], in_hand: Path | None) -> Hints:
    # What merely waits or is empty would otherwise be reported on every touch.
    quiet = () if files else (SkipCause.NOT_CHOSEN, SkipCause.EMPTY)
    skipped = tuple(one for one in start.skipped if one.path not in known and (one.listed or one.cause not in quiet))
    parts = [f"[Project instructions from {file.label}]\n{file.text}" for file in files]
    if listing := listing_of(start, skipped):
        parts.append(f"[Project instructions that are not loaded]\n{listing}")
    return Hints("\n\n".join(parts), tuple(files), skipped, in_hand)


def _is_settled(project: Project, directory: Path, loaded: Mapping[Path, str]) -> bool:
    """One kind speaks for a directory, and a `.hermes.md` for all the way to the working directory."""
    offered = [path for kind in ContextKind for path in candidates(project, directory, kind)]
    if project.cwd.is_relative_to(directory):
        offered += [path for up in project.down_to(project.cwd) for path in candidates(project, up, ContextKind.HERMES)]
    return any(path in loaded for path in offered)


def _first_kind_in(project: Project, directory: Path, is_root: bool) -> list[ContextFile]:
    for kind in ContextKind:
        if (is_root or kind is not ContextKind.HERMES) and (documents := documents_in(project, directory, kind)):
            outrank_later_kinds(project, directory, kind, documents[0])
            return documents
    return []
