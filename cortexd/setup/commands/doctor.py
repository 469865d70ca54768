"""`cortexd doctor`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from cortexd.cli.arguments import add_strict, config_path, hermes_home, socket_path
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, say, say_json, say_table
from cortexd.setup.commands.install import add_agents
from cortexd.text.wording import tally

if TYPE_CHECKING:
    from cortexd.hosts.protocol import Host

_MARKS = {"ok": GOOD, "warning": DOUBTFUL, "failure": BAD}


def add_arguments(parser: ArgumentParser) -> None:
    add_agents(parser, "those that have cortexd")
    add_strict(parser)


def run(args: Namespace) -> int:
    import msgspec

    from cortexd.setup.doctor import examine
    from cortexd.setup.services import service_for_this_system

    checks = list(examine(socket_path(args), config_path(args), service_for_this_system(), _hosts(args)))
    failures, warnings = (sum(check.outcome == outcome for check in checks) for outcome in ("failure", "warning"))
    if args.json:
        say_json({"checks": msgspec.to_builtins(checks)})
    else:
        say(Style.BOLD(tally(problem=failures, warning=warnings) or "All is well"))
        say()
        rows: list[tuple[object, ...]] = []
        for check in checks:
            first, *rest = check.message.split("\n")
            rows += [(_MARKS[check.outcome], check.name, first), *(("", "", line) for line in rest)]
            rows += [("", "", Style.CYAN(check.fix))] if check.fix else []
        say_table(rows)
    return int(bool(failures or (args.strict and warnings)))


def _hosts(args: Namespace) -> list["Host"]:
    """Hermes is not missed where another agent is served and it has never run."""
    from cortexd.hosts.hermes.host import Hermes
    from cortexd.hosts.hermes.installer import active_profile
    from cortexd.setup.plans import all_hosts

    active = Hermes(hermes_home(args) if args.profile else active_profile().home)
    if args.agent:
        others = (host for host in all_hosts() if not isinstance(host, Hermes))
        return [host for host in (active, *others) if host.agent in args.agent]
    installed = [] if args.profile else [host for host in all_hosts() if host.is_installed()]
    return list(dict.fromkeys([active, *installed])) if active.home.is_dir() or not installed else installed
