"""Which of a project's context files lose text for length, found by loading them as a session would."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cortexd.context.composition import compose
from cortexd.context.discovery import Context, discover
from cortexd.context.files import SkipCause
from cortexd.context.hints import Hints, find_hints
from cortexd.context.kinds import rule_formats
from cortexd.context.ownership import Ownership
from cortexd.context.project import Project
from cortexd.context.rules import scopes
from cortexd.drift.service.messages import ReportedCut


def cuts(project: Project, folders: Sequence[Path]) -> dict[Path, ReportedCut]:
    """By real path, for a session that starts in the project's working directory and then visits each folder."""
    context, ownership = discover(project), Ownership(project)
    found = dict(_losses(project, context))
    loaded = {file.path: file.digest for file in context.files}
    whole = {project.files.resolve(file.path) for file in context.files if not file.cut}
    for folder in sorted(folders):
        visit = project.afresh()
        hints = find_hints(Ownership(visit), [folder], loaded)
        loaded |= {file.path: file.digest for file in hints.files}
        whole |= {project.files.resolve(file.path) for file in hints.files if not file.cut}
        limit = project.settings.root_max_chars if ownership.is_root(folder) else project.settings.hint_max_chars
        found = dict(_conditional(visit, folder, limit)) | dict(_losses(project, hints)) | found
    return {path: cut for path, cut in found.items() if path not in whole}


def _losses(project: Project, given: Context | Hints) -> Iterator[tuple[Path, ReportedCut]]:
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
            alone = project.afresh()
            if scope.globs and not scope.always and (rule := alone.load(path)):
                yield from _losses(project, Hints("", compose(alone, [rule], limit), (), None))
