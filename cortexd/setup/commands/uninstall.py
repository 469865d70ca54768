"""`cortexd uninstall`"""

from argparse import ArgumentParser, Namespace

from cortexd import places
from cortexd.cli.arguments import hermes_home
from cortexd.cli.output import short_path
from cortexd.setup.commands.install import add_agents, carry_out


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Without --agent or --profile, cortexd leaves every agent and profile."
    add_agents(parser, "all")
    parser.add_argument("--no-service", action="store_true", help="remove the plugin or the hooks alone")
    parser.add_argument("--dry-run", action="store_true", help="show what would be done")


def run(args: Namespace) -> int:
    from cortexd.hosts.hermes.host import Hermes
    from cortexd.setup.plans import all_hosts, plan_removal
    from cortexd.setup.services import service_for_this_system

    named = [host for host in all_hosts() if host.agent in (args.agent or ())]
    if args.profile:
        named = [Hermes(hermes_home(args)), *(host for host in named if not isinstance(host, Hermes))]
    hosts = named if args.agent or args.profile else all_hosts()
    plan = plan_removal(hosts, None if args.no_service else service_for_this_system())
    return carry_out(
        plan, args, f"Your config and data are kept, in {short_path(places.state_directory())} and beside the agents'."
    )
