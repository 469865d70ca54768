"""`cortexd install`, and the code that runs or prints a plan."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cortexd.attention import command as attention
from cortexd.cli.arguments import config_path, hermes_home, socket_path
from cortexd.cli.asking import ask_daemon, local_engine
from cortexd.cli.output import GOOD, Style, say, say_json, short_path
from cortexd.client import NotRunningError
from cortexd.errors import BadConfigError, CortexdError
from cortexd.hosts.agents import AGENT_NAMES, TITLES, Agent

if TYPE_CHECKING:
    from cortexd.core.steps import Plan
    from cortexd.hosts.hermes.installer import Profile
    from cortexd.setup.services import Launch

_ROWS_SHOWN = 5


def carry_out(plan: "Plan", args: Namespace, conclusion: str) -> int:
    if args.dry_run and not args.json:
        say(Style.BOLD("This would:" if plan.steps else "Nothing would change."))
    for step in plan.steps:
        if not args.dry_run:
            step.perform()
        if not args.json:
            subject = short_path(step.subject) if isinstance(step.subject, Path) else step.subject
            say("  ", "-" if args.dry_run else GOOD, f" {step.verb} {subject}")
    if args.json:
        steps = [f"{step.verb} {step.subject}" for step in plan.steps]
        say_json({"dry_run": args.dry_run, "steps": steps, "left_to_do": plan.left_to_do, "notes": plan.notes})
        return 0
    if not args.dry_run:
        say(*([] if plan.steps else ["Nothing needed to change. "]), Style.BOLD(conclusion))
    for note in plan.notes:
        say(note)
    if plan.left_to_do:
        say()
        say(Style.BOLD("Left to do:"))
    for number, task in enumerate(plan.left_to_do, 1):
        say(f"  {number}. {task}")
    return 0


def add_agents(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--agent", action="append", choices=AGENT_NAMES, help=f"may be repeated (default: {default})")


def add_arguments(parser: ArgumentParser) -> None:
    add_agents(parser, "hermes, unless you name others")
    parser.add_argument("--all-profiles", action="store_true", help="install the plugin in every Hermes profile")
    parser.add_argument("--no-service", action="store_true", help="install the plugin or the hooks alone")
    parser.add_argument("--shadow", action="store_true", help="let the router log its decisions and apply none")
    parser.add_argument("--dry-run", action="store_true", help="show what would be done")


def run(args: Namespace) -> int:
    from cortexd.config import load_config
    from cortexd.core.steps import Plan
    from cortexd.hosts.registry import hooked_hosts
    from cortexd.setup.plans import plan_service
    from cortexd.setup.services import Launch, service_for_this_system

    load_config(config_path(args))  # The service would only fail on it, out of sight.
    plan, launch, pid = Plan(), Launch.from_this_shell(socket_path(args), config_path(args)), _daemon_pid(args)
    if Agent.HERMES in (args.agent or [Agent.HERMES]):
        _plan_for_hermes(plan, args, launch)
    for host in hooked_hosts():
        if host.agent in (args.agent or ()):
            host.plan_install(plan, launch.program, launch.socket)
        elif host.home.is_dir() and not host.is_installed():
            plan.notes.append(f"{TITLES[host.agent]} is here too. To serve it, run `cortexd install{host.option}`.")
    if not args.no_service:
        plan_service(plan, service_for_this_system(), launch, pid)
    elif pid is None:
        plan.left_to_do.append("Start the daemon: `cortexd serve`.")
    carry_out(plan, args, "cortexd is installed. `cortexd doctor` checks it.")
    if not (args.dry_run or args.json):
        with suppress(CortexdError):  # The install has succeeded, and `cortexd` alone would name the cause.
            _show_attention(args)
    return 0


def _show_attention(args: Namespace) -> None:
    """What the steps that are left will mend is not said twice."""
    reply = attention.gather(args)
    reply["rows"] = [row for row in reply["rows"] if row["problem"] != "no_effect"]
    say()
    attention.show(reply, _ROWS_SHOWN)


def _plan_for_hermes(plan: "Plan", args: Namespace, launch: "Launch") -> None:
    from cortexd.core.steps import Step
    from cortexd.hosts.hermes.host import Hermes
    from cortexd.hosts.hermes.installer import Profile, active_profile, all_profiles

    chosen = Profile(hermes_home(args)) if args.profile else active_profile()
    for profile in (all_profiles() if args.all_profiles else None) or [chosen]:
        if args.shadow and profile.home.is_dir():
            plan.steps.append(
                Step("put the router in shadow mode for", profile.home, partial(_shadow, args, profile.home))
            )
        Hermes(profile.home).plan_install(plan, launch.program, launch.socket)
    if args.shadow:
        router = f"cortexd{chosen.option} router"
        plan.left_to_do.append(f"Read `{router} recent`. When you agree with it, run `{router} shadow off`.")
    plan.notes += _terminal_note(args, chosen)


def _terminal_note(args: Namespace, profile: "Profile") -> list[str]:
    from cortexd.config import load_config
    from cortexd.core.freshness import Disk
    from cortexd.routing.service.profiles import profile_of, read_overrides

    settings = load_config(config_path(args)).value.router
    with suppress(BadConfigError):  # `doctor` reports it.
        settings = profile_of(settings, read_overrides(profile.home, Disk())).settings
    if not settings.enabled or settings.covers("cli"):
        return []
    command = f"cortexd{profile.option} router platforms {','.join((*settings.platforms, 'cli'))}"
    return [f"Terminal sessions are not routed. To route them too, run `{command}`."]


def _daemon_pid(args: Namespace) -> int | None:
    try:
        return int(ask_daemon(args, "/v1/health", timeout=5)["pid"])
    except (NotRunningError, CortexdError):
        return None


def _shadow(args: Namespace, home: Path) -> None:
    engine = local_engine(args)
    engine.answer(
        engine.operations["/v1/router/command"], json.dumps({"args": "shadow on", "home": str(home)}).encode()
    )
