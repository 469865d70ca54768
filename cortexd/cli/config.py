"""`cortexd config`. It reads the file itself, since the daemon would go on showing the last good one."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from cortexd.cli.arguments import config_path, hermes_home
from cortexd.cli.output import GOOD, Style, complain, say, say_json, say_table, short_path
from cortexd.client import Json
from cortexd.errors import BadConfigError


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION")
    actions.add_parser("check", help="validate the file; exit 78 if it has a problem")
    actions.add_parser("show", help="show each value in use and where it came from (the default)")
    actions.add_parser("example", help="print a commented config with every key")
    actions.add_parser("schema", help="print the config's JSON Schema, for editors")


def run(args: Namespace) -> int:
    {"check": _check, "example": _example, "schema": _schema}.get(args.action, _show)(args)
    return 0


def _check(args: Namespace) -> None:
    from cortexd.config import load_config
    from cortexd.core.freshness import Disk
    from cortexd.routing.service.profiles import profile_of, read_overrides

    path = config_path(args)
    profile = profile_of(load_config(path).value.router, read_overrides(hermes_home(args), Disk()))
    if profile.ignored:
        raise BadConfigError("\n".join(profile.ignored))
    if args.json:
        say_json({"path": str(path), "exists": path.exists(), "valid": True})
    else:
        say(GOOD, f" {short_path(path)} ", "is valid" if path.exists() else "does not exist, so the defaults apply")
        if profile.file:
            say(GOOD, f" the router's settings in {short_path(profile.file)} are valid")


def _show(args: Namespace) -> None:
    import msgspec

    from cortexd.config import load_config
    from cortexd.core.freshness import Disk
    from cortexd.routing.service.profiles import profile_of, read_overrides
    from cortexd.text.secrets import MASK, mask

    path = config_path(args)
    parsed = load_config(path)
    profile = profile_of(parsed.value.router, read_overrides(hermes_home(args), Disk()))
    sources = {key: f"{path}:{line}" for key, line in parsed.lines.items()}
    sources |= {f"router.{key}": place for key, place in profile.origins.items()}
    values = {
        key: {
            "value": MASK if value and key.endswith("api_key") else mask(value) if isinstance(value, str) else value,
            "source": sources.get(key, "default"),
        }
        for key, value in _flatten(msgspec.to_builtins(msgspec.structs.replace(parsed.value, router=profile.settings)))
    }
    for problem in profile.ignored:
        complain(f"ignored: {problem}")
    if args.json:
        say_json({"path": str(path), "values": values})
        return
    say_table(
        ((key, _format_value(one["value"]), _format_source(str(one["source"]))) for key, one in values.items()),
        indent="",
    )


def _example(args: Namespace) -> None:
    from cortexd.core.packaged_files import packaged_text

    print(packaged_text("config/cortexd.example.yaml"), end="")


def _schema(args: Namespace) -> None:
    import msgspec

    from cortexd.config import Config

    say_json(msgspec.json.schema(Config))


def _flatten(section: Json, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in section.items():
        yield from _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _format_value(value: object) -> str:
    return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)


def _format_source(source: str) -> object:
    return Style.DIM(source) if source == "default" else Style.GREEN(short_path(source))
