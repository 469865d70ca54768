"""Every context file of a project, whether it loads or not, and which of them a session would cut."""

import os
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import Struct

from cortexd.context.composition import compose
from cortexd.context.discovery import Context, discover
from cortexd.context.files import ContextFile, SkipCause, Skipped
from cortexd.context.hints import Hints, find_hints
from cortexd.context.kinds import rule_formats
from cortexd.context.ownership import Ownership
from cortexd.context.project import OUTSIDE, Project
from cortexd.context.rules import scopes
from cortexd.drift.passages import blank
from cortexd.drift.service.messages import ReportedCut
from cortexd.drift.tree import Tree, upwards
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.agent_files import PROJECT_PATTERNS, FilePattern, FileRole, place_of, user_patterns
from cortexd.text.paths import DEPENDENCY_FOLDERS, NEVER_SEARCHED

MAX_FILES = 1_000
MAX_CHARS = 8_000_000
MAX_FOLDERS = 2_000
"""Below one folder of rules or skills."""
MAX_FOLDERS_LISTED = 10_000
"""For files that git ignores."""
_PAST_THE_LIMIT = f"it and later files are past the limit of {MAX_FILES:,} files or 8 MB"

# A missing import is a finding of its own.
_NOTHING_TO_CHECK = (SkipCause.EMPTY, SkipCause.IDENTICAL, SkipCause.MISSING)
_FIRST_NAMES = frozenset(pattern.start.partition("/")[0].lower() for pattern in PROJECT_PATTERNS)
_ENDINGS = tuple({(pattern.suffix or pattern.start).rpartition(".")[2].lower() for pattern in PROJECT_PATTERNS})
_TOML_SYNTAX = re.compile(r"""^[ \t]*+[\w.-]++[ \t]*+=[ \t]*+["']++|["']{1,3}+[ \t]*+$|\\[nt]""", re.MULTILINE)


class Inventory(Struct, frozen=True):
    documents: tuple[ContextFile, ...]
    """Imports too. A file with several names is here once, under its real one if it has that."""
    skipped: tuple[Skipped, ...]
    roles: dict[Path, FileRole]
    """Of each document. An import has that of the file that brings it in."""


def take_inventory(project: Project, paths: dict[Path, FileRole]) -> Inventory:
    """What loads by itself is read first, so that a limit falls on the rest."""
    documents: dict[Path, ContextFile] = {}
    roles: dict[Path, FileRole] = {}
    skipped, remaining, order = [], MAX_CHARS, list(FileRole)

    def priority(path: Path) -> tuple[int, bool, int, Path]:
        return max(order.index(paths[path]), 1), project.files.resolve(path) != path, len(path.parts), path

    for path in sorted(paths, key=priority):
        if len(documents) >= MAX_FILES or remaining < 0:
            skipped.append(Skipped(path, SkipCause.OUT_OF_BOUNDS, _PAST_THE_LIMIT))
            break
        if (real := project.files.resolve(path)) in documents and not documents[real].imported_by:
            continue
        for document in _with_imports(project, path):
            real = project.files.resolve(document.path)
            if real not in documents or not document.imported_by:
                documents[real] = _unquoted(project, document) if path.suffix.lower() == ".toml" else document
                roles.setdefault(document.path, paths[path])
                remaining -= len(document.source.text)
    read = {document.path for document in documents.values()}
    skipped += [
        replace(skip, path=_as_seen_from_inside(project, skip.path)) if skip.path in paths else skip
        for skip in project.skipped
        if skip.path not in read and skip.cause not in _NOTHING_TO_CHECK
    ]
    in_order = sorted(documents.values(), key=lambda document: document.path)
    return Inventory(tuple(in_order), tuple(dict.fromkeys(skipped)), roles)


def project_files(project: Project, tree: Tree) -> dict[Path, FileRole]:
    """Folders are listed again, since git often ignores a private file, or all of `.claude`."""
    found: dict[Path, FileRole] = {}
    folders = set(project.down_to(project.cwd))
    for path in tree.files:
        folder, _, name = path.rpartition("/")
        place = place_of(path) if name.lower().endswith(_ENDINGS) else None
        if (place or name.lower() in _FIRST_NAMES) and DEPENDENCY_FOLDERS.isdisjoint(path.split("/")):
            if place:
                found[project.root / path] = place.role
                folder = place.folder or ""
            folders.add(project.root / folder)
    for folder in islice(_folders_of(tree), MAX_FOLDERS_LISTED):
        with suppress(OSError):
            if not _FIRST_NAMES.isdisjoint(map(str.lower, os.listdir(f"{project.root}/{folder}"))):  # noqa: PTH208
                folders.add(project.root / folder)
    # In a home folder, `.claude` and its like belong to the user, not to a project.
    personal = {pattern.start for pattern in user_patterns(project.user_home, project.user_home / ".hermes", {})}
    for directory in sorted(folders):
        patterns = (one for one in PROJECT_PATTERNS if str(directory / one.start) not in personal)
        found |= files_matching(project, directory, patterns)
    return found


def _folders_of(tree: Tree) -> list[str]:
    """Nearest the root first, and none that holds dependencies."""
    direct = {path.rpartition("/")[0] for path in tree.files}
    folders = {above for folder in direct for above in upwards(folder)}
    own = (folder for folder in folders if DEPENDENCY_FOLDERS.isdisjoint(folder.split("/")))
    return sorted(own, key=lambda folder: (folder.count("/"), folder))


def files_matching(project: Project, directory: Path, patterns: Iterable[FilePattern]) -> dict[Path, FileRole]:
    found: dict[Path, FileRole] = {}
    listings: dict[Path, dict[str, list[str]]] = {}

    def named(folder: Path, name: str) -> list[Path]:
        if folder not in listings:
            listings[folder] = {}
            for entry, _ in _entries(project, folder):
                listings[folder].setdefault(entry.lower(), []).append(entry)
        return [folder / entry for entry in listings[folder].get(name.lower(), ())]

    for pattern in patterns:
        starts = [Path(pattern.start)] if pattern.start.startswith("/") else [directory]
        for name in () if pattern.start.startswith("/") else pattern.start.split("/"):
            starts = [path for start in starts for path in named(start, name)]
        for start in starts:
            for path in _files_below(project, start, pattern.suffix) if pattern.suffix else [start]:
                found.setdefault(path, pattern.role)
    return found


def _files_below(project: Project, top: Path, suffix: str) -> Iterator[Path]:
    """Links to folders are followed, since that is how several agents share one skill."""
    waiting, seen = deque([top]), set[Path]()
    while waiting:
        folder = waiting.popleft()
        if (real := project.files.resolve(folder)) in seen:
            continue
        seen.add(real)
        if len(seen) > MAX_FOLDERS:
            project.skip(top, SkipCause.OUT_OF_BOUNDS, f"only its first {MAX_FOLDERS:,} folders are read")
            return
        for name, is_folder in _entries(project, folder):
            if not is_folder and name.lower().endswith(suffix):
                yield folder / name
            elif name not in NEVER_SEARCHED and (is_folder or project.files.is_directory(folder / name)):
                waiting.append(folder / name)


def _entries(project: Project, folder: Path) -> list[tuple[str, bool]]:
    try:
        if project.contains(project.files.resolve(folder)):
            return sorted(project.files.entries(folder))
        if project.files.is_directory(folder):
            project.skip(folder, SkipCause.REFUSED, OUTSIDE)
    except MissingError:
        pass
    except UnreadableError as error:
        project.skip(folder, SkipCause.REFUSED, str(error))
    return []


def _unquoted(project: Project, document: ContextFile) -> ContextFile:
    """The scanner takes an order in quotes for a mention of one, but TOML's quotes never reach the model."""
    text = _TOML_SYNTAX.sub(blank, document.source.text)
    return replace(document, scan=project.scan_text(text, part_of=document.digest))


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
