"""The agents that cortexd serves, and where each keeps its files. Commands import this, so it imports little."""

import os
from enum import StrEnum
from pathlib import Path


class Agent(StrEnum):
    HERMES = "hermes"
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"


AGENT_NAMES = [agent.value for agent in Agent]
TITLES = {Agent.HERMES: "Hermes", Agent.CLAUDE_CODE: "Claude Code", Agent.CODEX: "Codex"}
HOME_VARIABLES = {Agent.HERMES: "HERMES_HOME", Agent.CLAUDE_CODE: "CLAUDE_CONFIG_DIR", Agent.CODEX: "CODEX_HOME"}
_FOLDERS = {Agent.HERMES: ".hermes", Agent.CLAUDE_CODE: ".claude", Agent.CODEX: ".codex"}


def home_of(agent: Agent) -> Path:
    """As this process's environment has it."""
    return Path(os.environ.get(HOME_VARIABLES[agent]) or Path.home() / _FOLDERS[agent]).expanduser().absolute()


def title_of(agent: Agent, home: Path) -> str:
    return f"{TITLES[agent]} ({home.name})" if home.parent.name == "profiles" else TITLES[agent]
