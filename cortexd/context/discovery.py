"""What loads at the start of a session: the project's files, and `SOUL.md` from the Hermes home."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cortexd.context.composition import compose, listing_of
from cortexd.context.files import ContextFile, Files, ScanText, ServedFile, SkipCause, Skipped
from cortexd.context.hermes_files import list_hermes_start_files
from cortexd.context.kinds import (
    NAMES,
    ContextKind,
    candidates,
    context_files_in,
    first_of,
    outrank_later_kinds,
    rule_formats,
)
from cortexd.context.project import Project
from cortexd.context.rules import list_rules_on_request
from cortexd.context.settings import AgentsMode
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.hermes.home import SOUL_NAME
from cortexd.text.paths import VENDORED_FOLDERS
from cortexd.text.wording import printable

MAX_TREE_DIRECTORIES = 10_000
MAX_TREE_FILES = 500
DEFAULT_SOUL = (
    "You are Hermes Agent, a capable assistant. Answer plainly and keep it brief. "
    "Use your tools when they help, and say so when you are not sure.\n"
)

_PREAMBLE = "# Project Context\n\nFollow the instructions in these project files."
_CORRECT_NAMES = {
    **dict.fromkeys(("AGENT.md", ".agents.md", "AGENTS.txt", "AGENTS.md.txt", "AGENTS.md.md"), "AGENTS.md"),
    **dict.fromkeys((".claude.md", "CLAUDE.md.txt", "CLAUDE.md.md"), "CLAUDE.md"),
}
_IN_HERMES_HOME = (
    "project files are read from the working directory, not from Hermes's home; "
    f"move it there, or put rules for every chat in {SOUL_NAME}"
)


@dataclass(frozen=True, slots=True)
class Context:
    kind: ContextKind | None
    prompt: str
    files: tuple[ServedFile, ...]
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class Soul:
    files: tuple[ServedFile, ...] = ()
    """One or none."""
    skipped: tuple[Skipped, ...] = ()
    missing: bool = False
    """The home exists and has no such file, so the default may be written."""


def discover(project: Project) -> Context:
    """The project's context: the files of the first kind that has any content, and no other kind."""
    kind, files = _first_kind(project)
    for rules in rule_formats(project, project.cwd):
        list_rules_on_request(project, project.cwd, rules)
    list_hermes_start_files(project, {file.path: file.digest for file in files})
    _explain_misplaced(project)
    sections = [f"## {file.label}\n\n{file.text}" for file in files]
    if listing := listing_of(project, project.skipped):
        sections.append(f"## Not loaded\n\n{listing}")
    return Context(kind, "\n\n".join([_PREAMBLE, *sections]) + "\n" if sections else "", files, project.skipped)


def load_soul(home: Path, files: Files, scan_text: ScanText, max_chars: int) -> Soul:
    soul = _soul(home, files, scan_text, max_chars)
    return replace(soul, skipped=(*soul.skipped, *_misplaced_in_home(home, files)))


def _first_kind(project: Project) -> tuple[ContextKind | None, tuple[ServedFile, ...]]:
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
        below = (
            _not_ignored(project, _agents_directories_below(project))
            if project.settings.agents_md is AgentsMode.TREE
            else []
        )
        return [document for directory in (*chain, *below) for document in context_files_in(project, directory, kind)]
    for ancestor in ancestors:
        for path in candidates(project, ancestor, kind):
            project.skip(
                path, SkipCause.NOT_CHOSEN, "it is above the working directory, so it can only arrive as a hint"
            )
    return context_files_in(project, cwd, kind)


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
            if not project.holds_dependencies(directory := parent / name) and name not in VENDORED_FOLDERS:
                waiting.append(directory)
                if candidates(project, directory, ContextKind.AGENTS):
                    found.append(directory)
    return found


def _not_ignored(project: Project, directories: list[Path]) -> list[Path]:
    """What git ignores is often fetched, and that includes all of a repository that is nested in such a folder."""
    roots = {root for directory in directories if (root := project.repository_around(directory))}
    ignored = project.ignored({*directories, *(root for root in roots if project.cwd in root.parents)}, project.cwd)
    kept = [directory for directory in directories if ignored.isdisjoint((directory, *directory.parents))]
    for directory in sorted(set(directories).difference(kept)):
        for path in candidates(project, directory, ContextKind.AGENTS):
            project.skip(path, SkipCause.NOT_CHOSEN, "git ignores its folder, so it waits until a tool goes there")
    return kept


def _soul(home: Path, files: Files, scan_text: ScanText, max_chars: int) -> Soul:
    path = home / SOUL_NAME
    try:
        # The home's other files change constantly, so it is listed only if the exact name is missing.
        if not files.exists(path):
            spellings = sorted(name for name, _ in files.entries(home) if name.lower() == SOUL_NAME.lower())
            if not spellings:
                return Soul(missing=True)
            path = home / spellings[0]
        source = files.read(path)
    except MissingError:
        return Soul()
    except UnreadableError as error:
        return Soul(skipped=(Skipped(path, SkipCause.REFUSED, str(error)),))
    document = ContextFile.scanned(path, SOUL_NAME, source, scan_text, max_chars, tool_path=printable(path))
    if not document.body:
        return Soul(skipped=(Skipped(path, SkipCause.EMPTY, "it is empty"),))
    return Soul((document.cut_to(max_chars),))


def _explain_misplaced(project: Project) -> None:
    """Record why files with a nearly correct name or location are not read."""
    cwd = project.cwd
    for name, right in _CORRECT_NAMES.items():
        for path in project.spellings(cwd, name):
            project.skip(path, SkipCause.NOT_CHOSEN, f"that name is not read; call it {right}")
    for path in project.spellings(cwd, SOUL_NAME):
        project.skip(path, SkipCause.NOT_CHOSEN, f"{SOUL_NAME} is read from Hermes's home alone")
    if project.has_settings_folder(cwd, ".cursor"):
        for name in project.listing(rules := cwd / ".cursor/rules").names:
            if name.lower().endswith(".md"):
                project.skip(rules / name, SkipCause.NOT_CHOSEN, "a Cursor rule's name ends in .mdc")
    if cwd == project.user_home and project.files.exists(own := cwd / ".claude/CLAUDE.md"):
        project.skip(own, SkipCause.NOT_CHOSEN, "it holds Claude Code's own instructions, not a project's")


def _misplaced_in_home(home: Path, files: Files) -> Iterator[Skipped]:
    """Project files in Hermes's home. The folder changes constantly, so names are checked without listing it."""
    for name in (*NAMES[ContextKind.HERMES], "AGENTS.md", "CLAUDE.md", ".cursorrules"):
        if files.exists(home / name):
            yield Skipped(home / name, SkipCause.NOT_CHOSEN, _IN_HERMES_HOME)
