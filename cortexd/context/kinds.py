"""The kinds of context file, in order of priority, and what one directory offers of each."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from cortexd.context.cursor import rule_paths, standing_rules
from cortexd.context.document import Cause, Document
from cortexd.context.project import Project


class Kind(StrEnum):
    HERMES = "hermes"
    AGENTS = "agents"
    CLAUDE = "claude"
    CURSOR = "cursor"


NAMES = {
    Kind.HERMES: (".hermes.md", "HERMES.md"),
    Kind.AGENTS: ("AGENTS.override.md", "AGENTS.md"),
    Kind.CLAUDE: ("CLAUDE.md",),
    Kind.CURSOR: (".cursorrules",),
}


def documents_in(project: Project, directory: Path, kind: Kind) -> list[Document]:
    found = first_of(project, candidates(project, directory, kind))
    return [*found, *standing_rules(project, directory)] if kind is Kind.CURSOR else found


def candidates(project: Project, directory: Path, kind: Kind) -> list[Path]:
    return [path for name in NAMES[kind] for path in project.spellings(directory, name)]


def first_of(project: Project, paths: list[Path]) -> list[Document]:
    """The first that loads, alone. An empty or unreadable file falls through to the next."""
    for index, path in enumerate(paths):
        if document := project.load(path):
            _outrank(project, paths[index + 1 :], document)
            return [document]
    return []


def outrank_later_kinds(project: Project, directory: Path, kind: Kind, winner: Document) -> None:
    for later in list(Kind)[list(Kind).index(kind) + 1 :]:
        _outrank(project, candidates(project, directory, later), winner)
    if kind is not Kind.CURSOR:
        for path in rule_paths(project, directory):
            project.skip(
                path, Cause.NOT_CHOSEN, f"{winner.label} has priority; a rule with globs still arrives as a hint"
            )


def _outrank(project: Project, paths: Iterable[Path], winner: Document) -> None:
    for path in paths:
        project.skip(path, Cause.NOT_CHOSEN, f"{winner.label} has priority")
