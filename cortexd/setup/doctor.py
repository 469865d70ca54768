"""Checks an installation from end to end. Each failure names its fix."""

import os
import stat
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from cortexd import __version__
from cortexd.client import Client, NoAnswerError, NotRunningError, RefusedError
from cortexd.config import load_config
from cortexd.core.steps import DoctorCheck, failed, passed, warned
from cortexd.errors import BadConfigError
from cortexd.hosts.protocol import Host
from cortexd.setup.services import Launch, Systemd, UserService, lingers
from cortexd.text.wording import age

_WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")
_ENOUGH_WATCHES = 8_192  # Editors and sync tools draw on the same allowance.


def examine(socket: Path, config: Path, service: UserService | None, hosts: list[Host]) -> Iterator[DoctorCheck]:
    service = service if service and service.is_reachable() else None
    installed = service if service and all(path.exists() for path in service.paths) else None
    yield from _check_daemon(socket, installed)
    yield from _check_socket(socket)
    yield from _check_service(service, is_installed=installed is not None)
    yield _check_config(config)
    yield from _check_watch_limit()
    for host in hosts:
        yield from host.checks(Launch.from_this_shell(socket, config).program, socket)
        yield from _check_hooks_ran(host, socket)


def _check_daemon(socket: Path, service: UserService | None) -> Iterator[DoctorCheck]:
    restart = f"Run `{service.restart_command}`." if service else "Stop it if it runs, and run `cortexd serve`."
    try:
        with closing(Client(socket)) as client:
            health = client.ask("/v1/health", timeout=5)
    except NotRunningError as error:
        yield failed(
            "daemon", str(error), restart if service else "Run `cortexd install`, or `cortexd serve` in a terminal."
        )
        return
    except (NoAnswerError, RefusedError) as error:
        yield failed("daemon", str(error), restart)
        return
    if health["version"] == __version__:
        yield passed("daemon", f"{__version__} is running (pid {health['pid']})")
    else:
        yield failed("daemon", f"{health['version']} is running, but {__version__} is installed", restart)
    for warning in health["warnings"]:
        cause, _, fix = warning["message"].rpartition("\n")
        if warning["code"] != "config_invalid":  # The config has a check of its own.
            yield warned("daemon", cause, fix)


def _check_hooks_ran(host: Host, socket: Path) -> Iterator[DoctorCheck]:
    with suppress(NoAnswerError, RefusedError), closing(Client(socket)) as client:
        events = client.ask("/v1/log", {"event": "hook", "limit": 1_000}, timeout=5)["events"]
        if times := [one["timestamp"] for one in events if one["fields"].get("agent") == host.agent]:
            seconds = (datetime.now(UTC) - max(map(datetime.fromisoformat, times))).total_seconds()
            yield passed(host.agent, f"a hook last reported {age(seconds, largest_unit='day')} ago")


def _check_socket(socket: Path) -> Iterator[DoctorCheck]:
    try:
        status = socket.stat()
    except OSError:
        return
    if not stat.S_ISSOCK(status.st_mode) or status.st_uid != os.geteuid():
        yield failed(
            "socket", f"{socket} is not a socket of yours", "Move it away, or set CORTEXD_SOCKET to another path."
        )
    elif status.st_mode & 0o077:
        yield failed("socket", f"others may open {socket}", f"Run `chmod 600 {socket}`.")
    else:
        yield passed("socket", f"only you can open {socket}")


def _check_service(service: UserService | None, is_installed: bool) -> Iterator[DoctorCheck]:
    if service is None:
        yield warned("service", "no service manager answers", "Keep `cortexd serve` running with your own supervisor.")
    elif not is_installed:
        yield warned("service", "not installed, so cortexd does not start by itself", "Run `cortexd install`.")
    elif not service.is_running():
        yield failed(
            "service", "installed, but not running", f"See `{service.log_command}`, then run `cortexd install`."
        )
    else:
        yield passed("service", "installed and running")
        if isinstance(service, Systemd) and lingers() is False:
            yield warned("lingering", "cortexd stops when you log out", "On a server, run `loginctl enable-linger`.")


def _check_config(path: Path) -> DoctorCheck:
    try:
        load_config(path)
    except BadConfigError as error:
        return failed("config", str(error), "Correct it and save. A running daemon keeps the last good one meanwhile.")
    return passed("config", f"{path} is valid" if path.exists() else "no file, so the defaults apply")


def _check_watch_limit() -> Iterator[DoctorCheck]:
    try:
        limit = int(_WATCH_LIMIT.read_text())
    except (OSError, ValueError):
        return
    if limit < _ENOUGH_WATCHES:
        yield warned("watches", f"only {limit:,} are allowed", "Run `sudo sysctl fs.inotify.max_user_watches=65536`.")
    else:
        yield passed("watches", f"{limit:,} are allowed")
