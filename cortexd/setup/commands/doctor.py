"""`cortexd doctor`"""

from argparse import ArgumentParser, Namespace

from cortexd.cli.arguments import add_strict, config_path, hermes_home, socket_path
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, say, say_json, say_table
from cortexd.text.wording import tally

_MARKS = {"ok": GOOD, "warning": DOUBTFUL, "failure": BAD}


def add_arguments(parser: ArgumentParser) -> None:
    add_strict(parser)


def run(args: Namespace) -> int:
    import msgspec

    from cortexd.hosts.hermes.installer import Profile, active_profile, all_profiles
    from cortexd.setup.doctor import examine
    from cortexd.setup.services import service_for_this_system

    if args.profile:
        profiles = [Profile(hermes_home(args))]
    else:
        profiles = list(dict.fromkeys([active_profile(), *filter(Profile.has_plugin, all_profiles())]))
    checks = list(examine(socket_path(args), config_path(args), service_for_this_system(), profiles))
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
