"""Finding the host for an agent."""

import os
from collections.abc import Mapping
from pathlib import Path

from cortexd.core.dispatch import Call, absolute_path
from cortexd.hosts.agents import Agent, home_of
from cortexd.hosts.claude_code.host import ClaudeCode
from cortexd.hosts.codex.host import Codex
from cortexd.hosts.hermes.home import profiles_in
from cortexd.hosts.hermes.host import Hermes
from cortexd.hosts.protocol import Host


def host_for(agent: Agent, home: Path | None = None) -> Host:
    kinds: dict[Agent, type[Hermes | ClaudeCode | Codex]] = {
        Agent.HERMES: Hermes,
        Agent.CLAUDE_CODE: ClaudeCode,
        Agent.CODEX: Codex,
    }
    return kinds[agent](home or home_of(agent))


def requested_host(agent: Agent, agent_home: str | None, call: Call) -> Host:
    """A request's `home` is Hermes's, whichever agent it asks about."""
    home = absolute_path(agent_home, "agent_home") if agent_home else None
    return host_for(agent, call.home if agent is Agent.HERMES else home)


def hooked_hosts() -> list[Host]:
    """The agents that are served through hooks, whether or not they are on this machine."""
    return [host_for(Agent.CLAUDE_CODE), host_for(Agent.CODEX)]


def hosts_present(hermes_home: Path, homes: Mapping[Agent, Path]) -> list[Host]:
    """The agents that have a folder on this machine: a Hermes home and its profiles, and then the others."""
    hermes = (host_for(Agent.HERMES, home) for home in (hermes_home, *profiles_in(hermes_home)))
    others = (host_for(host.agent, homes.get(host.agent)) for host in hooked_hosts())
    return [host for host in (*hermes, *others) if os.path.isdir(host.home)]  # noqa: PTH112 - the method can raise.
