"""Where each agent finds its instructions, rules, commands, subagents and skills.

A pattern is a path, or `folder/**/*.suffix` for files at any depth below a folder. Case is ignored, as it is on macOS.
"""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cortexd.hosts.agents import Agent, home_of


class FileRole(StrEnum):
    """Instructions and rules load by themselves. The others wait until the user or the model calls them."""

    INSTRUCTIONS = "instructions"
    RULE = "rule"
    COMMAND = "command"
    SUBAGENT = "subagent"
    SKILL = "skill"


class AgentFiles(NamedTuple):
    agent: str
    role: FileRole
    project: str
    """Patterns, separated by spaces, that count from any folder of a project."""
    user: str = ""
    """Patterns that count from the agent's own folder, or from the home folder after `~/`."""


class FilePattern(NamedTuple):
    role: FileRole
    start: str
    """The file, or the folder to search."""
    suffix: str | None
    """None for a single file."""


class FilePlace(NamedTuple):
    role: FileRole
    folder: str | None
    """The one that the file applies to. None for a skill that the project publishes, and does not load."""


SKILL_NAME = "skill.md"

AGENT_FILES = (
    AgentFiles("Hermes", FileRole.INSTRUCTIONS, ".hermes.md HERMES.md", "SOUL.md"),
    AgentFiles("Hermes", FileRole.SKILL, "", "skills/**/*.md"),
    AgentFiles("Claude Code", FileRole.INSTRUCTIONS, "CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md", "CLAUDE.md"),
    AgentFiles("Claude Code", FileRole.RULE, ".claude/rules/**/*.md", "rules/**/*.md"),
    AgentFiles("Claude Code", FileRole.COMMAND, ".claude/commands/**/*.md", "commands/**/*.md"),
    AgentFiles("Claude Code", FileRole.COMMAND, ".claude/output-styles/**/*.md", "output-styles/**/*.md"),
    AgentFiles("Claude Code", FileRole.SUBAGENT, ".claude/agents/**/*.md", "agents/**/*.md"),
    AgentFiles("Claude Code", FileRole.SKILL, ".claude/skills/**/*.md", "skills/**/*.md"),
    AgentFiles("Codex", FileRole.INSTRUCTIONS, "AGENTS.md AGENTS.override.md", "AGENTS.md AGENTS.override.md"),
    AgentFiles("Codex", FileRole.COMMAND, "", "prompts/**/*.md"),
    AgentFiles("Codex", FileRole.SUBAGENT, ".codex/agents/**/*.toml", "agents/**/*.toml"),
    AgentFiles("Codex", FileRole.SKILL, ".agents/skills/**/*.md", "~/.agents/skills/**/*.md"),
    AgentFiles("Codex", FileRole.SKILL, ".codex/skills/**/*.md", "skills/**/*.md"),
    AgentFiles("Cursor", FileRole.INSTRUCTIONS, ".cursorrules .cursor/BUGBOT.md"),
    AgentFiles("Cursor", FileRole.RULE, ".cursor/rules/**/*.mdc .cursor/rules/**/*.md"),
    AgentFiles("Cursor", FileRole.COMMAND, ".cursor/commands/**/*.md", "commands/**/*.md"),
    AgentFiles("Cursor", FileRole.SUBAGENT, ".cursor/agents/**/*.md", "agents/**/*.md"),
    AgentFiles("Cursor", FileRole.SKILL, ".cursor/skills/**/*.md", "skills/**/*.md"),
    AgentFiles("Copilot", FileRole.INSTRUCTIONS, ".github/copilot-instructions.md", "copilot-instructions.md"),
    AgentFiles("Copilot", FileRole.RULE, ".github/instructions/**/*.md", "instructions/**/*.md"),
    AgentFiles("Copilot", FileRole.COMMAND, ".github/prompts/**/*.prompt.md"),
    AgentFiles("Copilot", FileRole.SUBAGENT, ".github/agents/**/*.md .github/chatmodes/**/*.md", "agents/**/*.md"),
    AgentFiles("Copilot", FileRole.SKILL, ".github/skills/**/*.md", "skills/**/*.md"),
    AgentFiles("Gemini", FileRole.INSTRUCTIONS, "GEMINI.md .gemini/GEMINI.md .gemini/system.md", "GEMINI.md"),
    AgentFiles("Gemini", FileRole.COMMAND, ".gemini/commands/**/*.toml", "commands/**/*.toml"),
    AgentFiles("Gemini", FileRole.SUBAGENT, ".gemini/agents/**/*.md", "agents/**/*.md"),
    AgentFiles("Gemini", FileRole.SKILL, ".gemini/skills/**/*.md", "skills/**/*.md"),
    AgentFiles("Windsurf", FileRole.INSTRUCTIONS, ".windsurfrules", "memories/global_rules.md"),
    AgentFiles("Windsurf", FileRole.RULE, ".windsurf/rules/**/*.md .devin/rules/**/*.md"),
    AgentFiles("Windsurf", FileRole.COMMAND, ".windsurf/workflows/**/*.md", "global_workflows/**/*.md"),
    AgentFiles("Windsurf", FileRole.COMMAND, ".devin/workflows/**/*.md"),
    AgentFiles("Windsurf", FileRole.SKILL, ".windsurf/skills/**/*.md .devin/skills/**/*.md", "skills/**/*.md"),
)


def _pattern(role: FileRole, written: str) -> FilePattern:
    start, is_folder, suffix = written.partition("/**/*")
    return FilePattern(role, start, suffix if is_folder else None)


PROJECT_PATTERNS = tuple(_pattern(row.role, written) for row in AGENT_FILES for written in row.project.split())


def user_patterns(home: Path, hermes_home: Path, environment: Mapping[str, str]) -> Iterator[FilePattern]:
    """Each starts at an absolute path."""

    def moved(variable: str, default: Path) -> Path:
        return Path(environment.get(variable) or default).expanduser().absolute()

    folders = {
        "Hermes": hermes_home,
        "Claude Code": home_of(Agent.CLAUDE_CODE, home, environment),
        "Codex": home_of(Agent.CODEX, home, environment),
        "Cursor": home / ".cursor",
        "Copilot": moved("COPILOT_HOME", home / ".copilot"),
        "Gemini": moved("GEMINI_CLI_HOME", home) / ".gemini",
        "Windsurf": home / ".codeium/windsurf",
    }
    for row in AGENT_FILES:
        for written in row.user.split():
            pattern = _pattern(row.role, written.removeprefix("~/"))
            folder = home if written.startswith("~/") else folders[row.agent]
            yield pattern._replace(start=str(folder / pattern.start))


def place_of(path: str) -> FilePlace | None:
    """What the file at this path in a project is to an agent, or None if no agent reads it."""
    if found := _any_pattern().search(f"/{path}"):
        assert found.lastindex
        return FilePlace(PROJECT_PATTERNS[found.lastindex - 1].role, path[: max(found.start() - 1, 0)])
    return FilePlace(FileRole.SKILL, None) if path.rpartition("/")[2].lower() == SKILL_NAME else None


@cache
def _any_pattern() -> re.Pattern[str]:
    """The match that starts first wins, so an `AGENTS.md` inside a skill is part of the skill."""
    choices = (re.escape(one.start) + (f"/.*{re.escape(one.suffix)}" if one.suffix else "") for one in PROJECT_PATTERNS)
    return re.compile(rf"/(?:({')|('.join(choices)}))\Z", re.IGNORECASE | re.DOTALL)
