"""`cortexd status`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from cortexd.cli.arguments import socket_path
from cortexd.cli.asking import ask_daemon
from cortexd.cli.output import DOUBTFUL, Style, say, say_json, say_table, short_path
from cortexd.client import Json, NotRunningError
from cortexd.errors import UnavailableError
from cortexd.text.wording import age, count, names_by_age


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    try:
        status = ask_daemon(args, "/v1/status", timeout=5)
    except NotRunningError as error:
        advice = "Start it with `cortexd serve`, or as a service with `cortexd install`."
        raise UnavailableError(f"cortexd is not running: {error}.\n{advice}") from error
    if args.json:
        say_json(status)
        return 0
    state = (
        Style.YELLOW(f"running with {count(len(status['warnings']), 'warning')}")
        if status["warnings"]
        else Style.GREEN("running")
    )
    uptime = _since(status["started"])
    say(f"cortexd {status['version']} is ", state, f" (pid {status['pid']}, up {uptime})")
    for warning in status["warnings"]:
        say()
        for number, line in enumerate(warning["message"].split("\n")):
            say("  ", " " if number else DOUBTFUL, " ", line)
    say()
    config_note = (
        f"revision {status['config_revision']}" if Path(status["config"]).exists() else "no file, so the defaults"
    )
    projects = [short_path(project) for project in status["projects"]] or ["no project yet"]
    say_table(
        [
            (Style.DIM("socket"), short_path(socket_path(args))),
            (Style.DIM("config"), f"{short_path(status['config'])} ({config_note})"),
            (Style.DIM("store"), short_path(status["store"])),
            (Style.DIM("Hermes"), short_path(status["home"])),
            *((Style.DIM("" if number else "plugin"), line) for number, line in enumerate(_plugin_lines(status))),
            (Style.DIM("watching"), projects[0] if status["watching"] else "off"),
            *(("", project) for project in projects[1:] if status["watching"]),
        ]
    )
    return 0


def _plugin_lines(status: Json) -> Iterator[object]:
    reports = status["plugins"]
    if not reports:
        yield "has taken part in no turn yet"
    for home, report in reports.items():
        where = "" if home == status["home"] else f" in {short_path(home)}"
        features = {name: one for name, one in report["features"].items() if name not in ("turns", "daemon")}
        working = {
            name: _seconds_since(one["worked_at"])
            for name, one in features.items()
            if one["worked_at"] and not one["failure"]
        }
        yield from (f"last worked{where} {line}" for line in names_by_age(working))
        for name, one in report["features"].items():
            if one["failure"]:
                what = "had no effect" if name in ("turns", "daemon") else f"{name} failed"
                yield Style.YELLOW(f"{what} {_since(one['failed_at'])} ago{where}: {one['failure']}")


def _since(time: str) -> str:
    return age(_seconds_since(time), largest_unit="day")


def _seconds_since(time: str) -> float:
    return (datetime.now(UTC) - datetime.fromisoformat(time)).total_seconds()
