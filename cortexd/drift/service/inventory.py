"""Every context file of a project, whether it loads or not, and which of them a session would cut."""

import posixpath
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cortexd.context.composition import compose
from cortexd.context.discovery import Context, discover
from cortexd.context.files import ContextFile, SkipCause, Skipped
from cortexd.context.hints import Hints, find_hints
from cortexd.context.kinds import NAMES, RULES, ContextKind, candidates, rule_formats
from cortexd.context.ownership import Ownership
from cortexd.context.project import Project
from cortexd.context.rules import rule_paths, scopes
from cortexd.drift.service.messages import ReportedCut
from cortexd.drift.tree import Tree
from cortexd.text.paths import DEPENDENCY_FOLDERS

MAX_FILES = 1_000
MAX_CHARS = 8_000_000
_PAST_THE_LIMIT = f"it and later files are past the limit of {MAX_FILES:,} files or 8 MB"

# A missing import is a finding of its own.
_NOTHING_TO_CHECK = (SkipCause.EMPTY, SkipCause.IDENTICAL, SkipCause.MISSING)
_NAMES = frozenset(name.lower() for names in NAMES.values() for name in names)


@dataclass(frozen=True, slots=True)
class Inventory:
    documents: tuple[ContextFile, ...]
    """Imports too. A file with several names is here once, under its real one if it has that."""
    skipped: tuple[Skipped, ...]
    folders: tuple[Path, ...]
    """Those that have any."""


def take_inventory(project: Project, tree: Tree) -> Inventory:
    documents: dict[Path, ContextFile] = {}
    skipped, remaining = [], MAX_CHARS
    paths = dict(_paths(project, tree))
    for path in sorted(paths, key=lambda path: (project.files.resolve(path) != path, len(path.parts), path)):
        if len(documents) >= MAX_FILES or remaining < 0:
            skipped.append(Skipped(path, SkipCause.OUT_OF_BOUNDS, _PAST_THE_LIMIT))
            break
        if (real := project.files.resolve(path)) in documents and not documents[real].imported_by:
            continue
        for document in _with_imports(project, path):
            real = project.files.resolve(document.path)
            if real not in documents or not document.imported_by:
                documents[real] = document
                remaining -= len(document.source.text)
    read = {document.path for document in documents.values()}
    skipped += [
        replace(skip, path=_as_seen_from_inside(project, skip.path)) if skip.path in paths else skip
        for skip in project.skipped
        if skip.path not in read and skip.cause not in _NOTHING_TO_CHECK
    ]
    in_order = sorted(documents.values(), key=lambda document: document.path)
    folders = {folder for path, folder in paths.items() if project.files.resolve(path) in documents}
    return Inventory(tuple(in_order), tuple(dict.fromkeys(skipped)), tuple(folders))


def _paths(project: Project, tree: Tree) -> Iterator[tuple[Path, Path]]:
    """Each with the folder that it applies to. Those are listed again, since git often ignores a private one."""
    folders = {posixpath.dirname(path) for path in tree.files if path.rpartition("/")[2].lower() in _NAMES}
    folders.update(posixpath.dirname(path) for rules in RULES.values() for path in tree.named(rules.folder))
    ours = (project.root / folder for folder in folders if DEPENDENCY_FOLDERS.isdisjoint(folder.split("/")))
    for directory in sorted({*project.down_to(project.cwd), *ours}, reverse=True):
        yield from ((path, directory) for kind in ContextKind for path in candidates(project, directory, kind))
        yield from ((path, directory) for rules in RULES.values() for path in rule_paths(project, directory, rules))


def _as_seen_from_inside(project: Project, path: Path) -> Path:
    """The link itself, for a file in a linked folder: names outside the project must not be reported."""
    steps = project.down_to(path)
    return next((step for step in steps if not project.files.resolve(step).is_relative_to(project.root)), path)


def _with_imports(project: Project, path: Path) -> Iterator[ContextFile]:
    if document := project.load(path):
        yield document
        for file in compose(project, [document], sys.maxsize)[1:]:
            if imported := project.load(file.path, file.imported_by, path):
                yield imported


def cuts(project: Project, folders: Sequence[Path]) -> dict[Path, ReportedCut]:
    """By real path, for a session that starts in the project's working directory and then visits each folder."""
    context, ownership = discover(project), Ownership(project)
    found = dict(_cuts_in(project, context))
    loaded = {file.path: file.digest for file in context.files}
    whole = {project.files.resolve(file.path) for file in context.files if not file.cut}
    for folder in sorted(folders):
        visit = project.with_new_budget()
        hints = find_hints(Ownership(visit), [folder], loaded)
        loaded |= {file.path: file.digest for file in hints.files}
        whole |= {project.files.resolve(file.path) for file in hints.files if not file.cut}
        limit = project.settings.root_max_chars if ownership.is_root(folder) else project.settings.hint_max_chars
        found = dict(_conditional(visit, folder, limit)) | dict(_cuts_in(project, hints)) | found
    return {path: cut for path, cut in found.items() if path not in whole}


def _cuts_in(project: Project, given: Context | Hints) -> Iterator[tuple[Path, ReportedCut]]:
    is_hint = isinstance(given, Hints)
    for file in given.files:
        if file.cut:
            only_as_hint = is_hint and file.cut.whole_chars <= project.settings.max_chars
            message = f"as a hint, {file.cut.notice}" if is_hint else file.cut.notice
            yield project.files.resolve(file.path), ReportedCut(file.cut.first_line, message, only_as_hint)
    for skip in given.skipped:
        if skip.cause is SkipCause.NO_ROOM:
            yield (
                project.files.resolve(skip.path),
                ReportedCut(1, f"none of it loads: {skip.reason}", only_as_hint=is_hint),
            )


def _conditional(project: Project, folder: Path, limit: int) -> Iterator[tuple[Path, ReportedCut]]:
    for rules in rule_formats(project, folder):
        for path, scope in scopes(project, folder, rules):
            alone = project.with_new_budget()
            if scope.globs and not scope.always and (rule := alone.load(path)):
                yield from _cuts_in(project, Hints("", compose(alone, [rule], limit), (), None))
