"""The agents that cortexd serves, and where each keeps its files. Commands import this, so it imports little."""

import os
from collections.abc import Mapping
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


def home_of(agent: Agent, user_home: Path | None = None, environment: Mapping[str, str] = os.environ) -> Path:
    """By default, for this process's user and environment."""
    usual = (user_home or Path.home()) / _FOLDERS[agent]
    return Path(environment.get(HOME_VARIABLES[agent]) or usual).expanduser().absolute()


def title_of(agent: Agent, home: Path) -> str:
    return f"{TITLES[agent]} ({home.name})" if home.parent.name == "profiles" else TITLES[agent]
