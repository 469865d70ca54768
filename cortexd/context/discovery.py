"""What loads at the start of a session."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from cortexd.context.composition import compose, listing_of
from cortexd.context.files import ContextFile, Loaded, SkipCause, Skipped
from cortexd.context.kinds import (
    ContextKind,
    candidates,
    documents_in,
    first_of,
    list_what_hermes_would_load,
    outrank_later_kinds,
    rule_formats,
)
from cortexd.context.misplaced import explain_misplaced
from cortexd.context.project import Project
from cortexd.context.rules import list_rules_on_request
from cortexd.context.settings import AgentsMode

MAX_TREE_DIRECTORIES = 10_000
MAX_TREE_FILES = 500
_PREAMBLE = "# Project Context\n\nFollow the instructions in these project files."


@dataclass(frozen=True, slots=True)
class Context:
    kind: ContextKind | None
    prompt: str
    files: tuple[Loaded, ...]
    skipped: tuple[Skipped, ...]


def discover(project: Project) -> Context:
    """The first kind that has a file with something in it, and only that kind."""
    kind, files = _first_kind(project)
    for rules in rule_formats(project, project.cwd):
        list_rules_on_request(project, project.cwd, rules)
    if kind is not ContextKind.HERMES:
        list_what_hermes_would_load(project, project.cwd)
    explain_misplaced(project)
    sections = [f"## {file.label}\n\n{file.text}" for file in files]
    if listing := listing_of(project, project.skipped):
        sections.append(f"## Not loaded\n\n{listing}")
    return Context(kind, "\n\n".join([_PREAMBLE, *sections]) + "\n" if sections else "", files, project.skipped)


def _first_kind(project: Project) -> tuple[ContextKind | None, tuple[Loaded, ...]]:
    for kind in ContextKind:
        if documents := _documents(project, kind):
            for directory in project.down_to(project.cwd):
                outrank_later_kinds(project, directory, kind, documents[0])
            return kind, compose(project, documents, project.settings.max_chars)
    return None, ()


def _documents(project: Project, kind: ContextKind) -> list[ContextFile]:
    *ancestors, cwd = chain = project.down_to(project.cwd)
    if kind is ContextKind.HERMES:
        return first_of(project, [path for up in reversed(chain) for path in candidates(project, up, kind)])
    if kind is ContextKind.AGENTS and project.settings.agents_md is not AgentsMode.CWD:
        below = _agents_directories_below(project) if project.settings.agents_md is AgentsMode.TREE else []
        return [document for directory in (*chain, *below) for document in documents_in(project, directory, kind)]
    for ancestor in ancestors:
        for path in candidates(project, ancestor, kind):
            project.skip(
                path, SkipCause.NOT_CHOSEN, "it is above the working directory, so it can only arrive as a hint"
            )
    return documents_in(project, cwd, kind)


def _agents_directories_below(project: Project) -> list[Path]:
    """By depth and then name. The walk is bounded, since the working directory may be `~` or `/`."""
    found: list[Path] = []
    waiting, visited = deque([project.cwd]), 0
    while waiting:
        parent = waiting.popleft()
        for name in project.listing(parent).subdirectories:
            if visited == MAX_TREE_DIRECTORIES or len(found) == MAX_TREE_FILES:
                reason = f"the search stopped here, after {visited:,} folders; the rest arrive as hints"
                project.skip(parent / name, SkipCause.OUT_OF_BOUNDS, reason)
                return found
            if name.startswith("."):
                continue
            visited += 1
            if not project.holds_dependencies(directory := parent / name):
                waiting.append(directory)
                if candidates(project, directory, ContextKind.AGENTS):
                    found.append(directory)
    return found
