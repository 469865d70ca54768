"""The steps of an install or an uninstall, all planned before any is taken."""

import shlex
from dataclasses import dataclass, field
from itertools import chain

from cortexd.core import steps
from cortexd.core.steps import Step
from cortexd.errors import BadInputError
from cortexd.hosts.hermes.installer import RIVAL_NAME, Profile, all_profiles
from cortexd.setup.services import Launch, Systemd, UserService, lingers


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    left_to_do: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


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


def plan_plugin(plan: Plan, profile: Profile, launch: Launch) -> None:
    if not profile.home.is_dir():
        plan.left_to_do.append(f"Hermes is not set up in {profile.home}. When it is, run `cortexd install` again.")
        return
    changes = list(profile.install(launch.socket))
    plan.steps += changes
    if profile.enables(RIVAL_NAME):
        plan.left_to_do.append(
            f"Run `hermes{profile.option} plugins disable {RIVAL_NAME}`. cortexd takes over its config and its command."
        )
    if changes:
        plan.left_to_do.append(_restart(profile))


def plan_removal(profiles: list[Profile], service: UserService | None) -> Plan:
    """The service stays while another profile has the plugin."""
    plan = Plan()
    for profile in profiles:
        changes = list(profile.remove_plugin())
        try:
            changes[:0] = profile.disable()
        except BadInputError as error:  # Hermes ignores the name of a missing plugin.
            plan.left_to_do += [str(error)] if changes else []
        if changes:
            plan.steps += changes
            plan.left_to_do.append(_restart(profile))
    is_needed = any(profile.has_plugin() for profile in all_profiles() if profile not in profiles)
    if service and not is_needed and any(path.exists() for path in service.paths):
        plan.steps += chain(service.stop() if service.is_reachable() else (), *map(steps.remove, service.paths))
    return plan


def _restart(profile: Profile) -> str:
    return f"Restart Hermes: `hermes{profile.option} gateway restart`, and any open terminal session."
