"""Rule folders, `.cursor/rules` and `.claude/rules`: which of their rules load, wait for a match or are listed."""

from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from cortexd.context.files import ContextFile, SkipCause
from cortexd.context.project import UNSCANNED, USED_UP, Project
from cortexd.context.rule_scope import MAX_WILDCARDS, RuleFormat, RuleScope
from cortexd.text.wording import shortened

MAX_RULES = 500
MAX_RULE_FOLDERS = 200
_MAX_FOLDER_DEPTH = 3
_FOLDER_UNITS = 1_000
_MAX_DESCRIPTION_CHARS = 300


def rule_paths(project: Project, directory: Path, rules: RuleFormat) -> list[Path]:
    if not project.has_settings_folder(directory, rules.folder):
        return []
    return rules_below(project, directory / rules.folder / "rules", rules)


def rules_below(project: Project, top: Path, rules: RuleFormat) -> list[Path]:
    if project.files.is_directory(top) and not project.afford(_FOLDER_UNITS):
        project.leave_out(top, USED_UP)
        return []
    folders = list(islice(_folders_below(project, top, _MAX_FOLDER_DEPTH), MAX_RULE_FOLDERS + 1))
    found = (
        folder / name
        for folder in folders[:MAX_RULE_FOLDERS]
        for name in project.listing(folder).names
        if name.lower().endswith(rules.suffix)
    )
    paths = list(islice(found, MAX_RULES + 1))
    if len(paths) > MAX_RULES or len(folders) > MAX_RULE_FOLDERS:
        reason = f"only its first {MAX_RULES} rules, in its first {MAX_RULE_FOLDERS} folders, are read"
        project.skip(top, SkipCause.OUT_OF_BOUNDS, reason, f"more rules; {UNSCANNED}")
    return sorted(paths[:MAX_RULES], key=lambda path: path.parts)


def scopes(project: Project, directory: Path, rules: RuleFormat) -> Iterator[tuple[Path, RuleScope]]:
    for path in rule_paths(project, directory, rules):
        if scope := project.scope(path, rules):
            if scope.costly_globs and not scope.always:
                reason = f"its glob {scope.costly_globs[0]} has more than {MAX_WILDCARDS} wildcards; split it"
                project.skip(path, SkipCause.OUT_OF_BOUNDS, reason)
            yield path, scope


def always_on_rules(project: Project, directory: Path, rules: RuleFormat) -> Iterator[ContextFile]:
    for path, scope in scopes(project, directory, rules):
        if scope.always and (rule := project.load(path)):
            yield rule
        elif scope.globs:
            project.skip(
                path, SkipCause.NOT_CHOSEN, f"it arrives as a hint when a tool touches {', '.join(scope.globs)}"
            )


def rules_for(project: Project, directory: Path, rules: RuleFormat, touched: list[Path]) -> Iterator[ContextFile]:
    """The rules of `directory` whose globs match a touched path. One that costs too much to match is listed."""
    if not project.has_settings_folder(directory, rules.folder):
        return
    below = [path.relative_to(directory).as_posix() for path in touched if path.is_relative_to(directory)]
    for path, scope in scopes(project, directory, rules):
        matches = not scope.always and scope.covers(below, project.afford_globs)
        if matches is None:
            project.leave_out(path, "its globs are more than one request matches; use fewer or simpler ones")
        elif matches and (rule := project.load(path)):
            yield rule


def list_rules_on_request(project: Project, directory: Path, rules: RuleFormat, listed: Collection[Path] = ()) -> None:
    """List the rules that no glob will trigger, so that the agent can open them itself."""
    for path, scope in scopes(project, directory, rules):
        if path not in listed and not scope.always and (scope.costly_globs or not scope.globs):
            if not scope.costly_globs:
                project.unskip(path)
                project.skip(path, SkipCause.NOT_CHOSEN, "it has neither alwaysApply: true nor globs")
            project.list_if_safe(path, shortened(scope.description, _MAX_DESCRIPTION_CHARS) or "a rule on request")


def _folders_below(project: Project, folder: Path, depth: int) -> Iterator[Path]:
    yield folder
    for name in project.listing(folder).subdirectories[:MAX_RULE_FOLDERS]:
        if depth:
            yield from _folders_below(project, folder / name, depth - 1)
        else:
            project.skip(
                folder / name, SkipCause.OUT_OF_BOUNDS, f"rules are read at most {_MAX_FOLDER_DEPTH} folders deep"
            )
