"""The steps of an install or an uninstall, all planned before any is taken."""

import shlex
from itertools import chain

from cortexd.core import steps
from cortexd.core.steps import Plan
from cortexd.hosts.agents import Agent
from cortexd.hosts.hermes.installer import all_profiles
from cortexd.hosts.protocol import Host
from cortexd.hosts.registry import hooked_hosts, host_for
from cortexd.setup.services import Launch, Systemd, UserService, lingers


def plan_service(plan: Plan, service: UserService | None, launch: Launch, daemon_pid: int | None) -> None:
    """`daemon_pid` is the pid of the running daemon, if any."""
    by_hand = f"Keep `{shlex.join(launch.argv)}` running with your own supervisor, tmux, or cron's @reboot."
    if service is None:
        plan.left_to_do.append(f"There is no service manager here. {by_hand}")
        return
    for path, content in zip(service.paths, service.contents(launch), strict=True):
        plan.steps += steps.write(path, content.encode())
    if not service.is_reachable():
        plan.left_to_do.append(
            f"No service manager answers in this login. Run `cortexd install` again from a direct one. Or: {by_hand}"
        )
    elif daemon_pid and not service.is_running():
        plan.left_to_do.append(
            f"Stop the cortexd that was started by hand (pid {daemon_pid}), and run `cortexd install` again."
        )
    else:
        plan.steps += service.start()
        if isinstance(service, Systemd) and lingers() is False:
            plan.left_to_do.append("On a server, run `loginctl enable-linger`, or cortexd stops when you log out.")


def plan_removal(hosts: list[Host], service: UserService | None) -> Plan:
    """The service stays while another agent or profile uses it."""
    plan = Plan()
    for host in hosts:
        host.plan_removal(plan)
    is_needed = any(host.is_installed() for host in all_hosts() if host not in hosts)
    if service and not is_needed and any(path.exists() for path in service.paths):
        plan.steps += chain(service.stop() if service.is_reachable() else (), *map(steps.remove, service.paths))
    return plan


def all_hosts() -> list[Host]:
    return [*(host_for(Agent.HERMES, profile.home) for profile in all_profiles()), *hooked_hosts()]
