"""`cortexd uninstall`"""

from argparse import ArgumentParser, Namespace

from cortexd import places
from cortexd.cli.arguments import hermes_home
from cortexd.cli.output import short_path
from cortexd.setup.commands.install import carry_out


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Without --profile, the plugin leaves every profile."
    parser.add_argument("--no-service", action="store_true", help="remove the plugin alone")
    parser.add_argument("--dry-run", action="store_true", help="show what would be done")


def run(args: Namespace) -> int:
    from cortexd.hosts.hermes.installer import Profile, all_profiles
    from cortexd.setup.plans import plan_removal
    from cortexd.setup.services import service_for_this_system

    profiles = [Profile(hermes_home(args))] if args.profile else all_profiles()
    plan = plan_removal(profiles, None if args.no_service else service_for_this_system())
    return carry_out(
        plan, args, f"Your config and data are kept, in {short_path(places.state_directory())} and beside Hermes's."
    )
