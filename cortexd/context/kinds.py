"""The kinds of context file, in order of priority, and finding each kind's files in a directory."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from cortexd.context.files import ContextFile, SkipCause
from cortexd.context.project import Project
from cortexd.context.rule_scope import CLAUDE_RULES, CURSOR_RULES, RuleFormat
from cortexd.context.rules import always_on_rules, rule_paths


class ContextKind(StrEnum):
    HERMES = "hermes"
    AGENTS = "agents"
    CLAUDE = "claude"
    CURSOR = "cursor"


NAMES = {
    ContextKind.HERMES: (".hermes.md", "HERMES.md"),
    ContextKind.AGENTS: ("AGENTS.override.md", "AGENTS.md"),
    ContextKind.CLAUDE: ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    ContextKind.CURSOR: (".cursorrules",),
}
RULES = {ContextKind.CLAUDE: CLAUDE_RULES, ContextKind.CURSOR: CURSOR_RULES}


def context_files_in(project: Project, directory: Path, kind: ContextKind) -> list[ContextFile]:
    """All of Claude's files load together. For the other kinds, only the first file does."""
    if kind is ContextKind.CLAUDE:
        found = [document for name in NAMES[kind] for document in first_of(project, _named(project, directory, name))]
    else:
        found = first_of(project, candidates(project, directory, kind))
    return [*found, *always_on_rules(project, directory, RULES[kind])] if kind in RULES else found


def candidates(project: Project, directory: Path, kind: ContextKind) -> list[Path]:
    return [path for name in NAMES[kind] for path in _named(project, directory, name)]


def rule_formats(project: Project, directory: Path) -> list[RuleFormat]:
    """The formats whose conditional rules apply here. An earlier kind outranks Claude's, unless it links to them."""
    earlier = [
        path for kind in (ContextKind.HERMES, ContextKind.AGENTS) for path in candidates(project, directory, kind)
    ]
    claudes = {project.files.resolve(path) for path in candidates(project, directory, ContextKind.CLAUDE)}
    is_outranked = earlier and project.files.resolve(earlier[0]) not in claudes
    return [CURSOR_RULES] if is_outranked else [CLAUDE_RULES, CURSOR_RULES]


def first_of(project: Project, paths: list[Path]) -> list[ContextFile]:
    """Only the first file that loads. An empty or unreadable file falls through to the next."""
    for index, path in enumerate(paths):
        if document := project.load(path):
            _outrank(project, paths[index + 1 :], document)
            return [document]
    return []


def outrank_later_kinds(project: Project, directory: Path, kind: ContextKind, winner: ContextFile) -> None:
    for later in list(ContextKind)[list(ContextKind).index(kind) + 1 :]:
        _outrank(project, candidates(project, directory, later), winner)
        if rules := RULES.get(later):
            remark = "; a rule with globs still arrives as a hint" if rules in rule_formats(project, directory) else ""
            for path in rule_paths(project, directory, rules):
                project.skip(path, SkipCause.NOT_CHOSEN, f"{winner.label} has priority{remark}")


def _named(project: Project, directory: Path, name: str) -> list[Path]:
    folder, _, file = name.rpartition("/")
    if folder and not project.has_settings_folder(directory, folder):
        return []
    return project.spellings(directory / folder, file)


def _outrank(project: Project, paths: Iterable[Path], winner: ContextFile) -> None:
    for path in paths:
        project.skip(path, SkipCause.NOT_CHOSEN, f"{winner.label} has priority")
