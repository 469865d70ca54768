"""Files that look as if they were meant for the agent, but are not where it reads or are not named as it expects."""

from collections.abc import Iterator
from pathlib import Path

from cortexd.context.files import Files, SkipCause, Skipped
from cortexd.context.kinds import NAMES, ContextKind
from cortexd.context.project import Project
from cortexd.hosts.hermes.home import SOUL_NAME

_RIGHT_NAMES = {
    **dict.fromkeys(("AGENT.md", ".agents.md", "AGENTS.txt", "AGENTS.md.txt", "AGENTS.md.md"), "AGENTS.md"),
    **dict.fromkeys((".claude.md", "CLAUDE.md.txt", "CLAUDE.md.md"), "CLAUDE.md"),
}
_IN_HERMES_HOME = (
    "project files are read from the working directory, not from Hermes's home; "
    f"move it there, or put rules for every chat in {SOUL_NAME}"
)


def explain_misplaced(project: Project) -> None:
    cwd = project.cwd
    for name, right in _RIGHT_NAMES.items():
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


def misplaced_in_home(home: Path, files: Files) -> Iterator[Skipped]:
    """A home's other files change all the time, so it is not listed."""
    for name in (*NAMES[ContextKind.HERMES], "AGENTS.md", "CLAUDE.md", ".cursorrules"):
        if files.exists(home / name):
            yield Skipped(home / name, SkipCause.NOT_CHOSEN, _IN_HERMES_HOME)
