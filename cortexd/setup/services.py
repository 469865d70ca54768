"""The user service, under systemd or launchd."""

import os
import plistlib
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from cortexd import places
from cortexd.core import steps
from cortexd.core.packaged_files import packaged_text
from cortexd.core.steps import Step
from cortexd.errors import BadInputError
from cortexd.hosts.agents import HOME_VARIABLES


@dataclass(frozen=True, slots=True)
class Launch:
    """How to start the daemon so that it sees what the user's shell sees. A service inherits none of it."""

    argv: tuple[str, ...]
    environment: dict[str, str]
    socket: Path

    @property
    def program(self) -> tuple[str, ...]:
        """What runs cortexd."""
        return self.argv[:-1]

    @classmethod
    def from_this_shell(cls, socket: Path, config: Path) -> Self:
        script = Path(sys.executable).with_name("cortexd")
        program = (str(script),) if script.exists() else (sys.executable, "-P", "-m", "cortexd")
        folders = (folder for folder in os.environ.get("PATH", os.defpath).split(os.pathsep) if folder.startswith("/"))
        environment = {
            "PATH": os.pathsep.join(dict.fromkeys(folders)),
            "CORTEXD_SOCKET": str(socket),
            "CORTEXD_CONFIG": str(config),
            "CORTEXD_STATE_DIR": str(places.state_directory()),
            **{name: os.environ[name] for name in (*HOME_VARIABLES.values(), "WIKI_PATH") if os.environ.get(name)},
        }
        return cls((*program, "serve"), environment, socket)


class UserService(Protocol):
    paths: tuple[Path, ...]
    restart_command: str
    log_command: str

    def contents(self, launch: Launch) -> tuple[str, ...]:
        """The text of each file in `paths`."""

    def is_reachable(self) -> bool:
        """Whether the service manager answers this user, in this login."""

    def is_running(self) -> bool: ...
    def start(self) -> Iterator[Step]: ...
    def stop(self) -> Iterator[Step]: ...


def service_for_this_system() -> UserService | None:
    if sys.platform == "darwin":
        return Launchd()
    return Systemd() if shutil.which("systemctl") else None


class Systemd:
    restart_command = "systemctl --user restart cortexd"
    log_command = "journalctl --user -u cortexd"

    def __init__(self) -> None:
        folder = places.config_home() / "systemd/user"
        self.paths: tuple[Path, ...] = (folder / "cortexd.service", folder / "cortexd.socket")

    def contents(self, launch: Launch) -> tuple[str, ...]:
        program, *arguments = launch.argv
        variables = " ".join(_quoted(f"{name}={value}") for name, value in launch.environment.items())
        service = _with_settings(
            "cortexd.service", Environment=variables, ExecStart=" ".join([_quoted(program), *arguments])
        )
        return service, _with_settings("cortexd.socket", ListenStream=_literal(str(launch.socket)))

    def is_reachable(self) -> bool:
        return steps.run(["systemctl", "--user", "show-environment"]).returncode == 0

    def is_running(self) -> bool:
        return steps.run(["systemctl", "--user", "is-active", "cortexd.service"]).returncode == 0

    def start(self) -> Iterator[Step]:
        yield steps.command("systemctl", "--user", "daemon-reload")
        yield steps.command("systemctl", "--user", "enable", "cortexd.service")
        yield steps.command("systemctl", "--user", "reset-failed", "cortexd.service", "cortexd.socket", may_fail=True)
        yield steps.command("systemctl", "--user", "restart", "cortexd.socket", "cortexd.service")

    def stop(self) -> Iterator[Step]:
        yield steps.command("systemctl", "--user", "disable", "--now", "cortexd.socket", "cortexd.service")


class Launchd:
    log_command = "tail ~/Library/Logs/cortexd/cortexd.log"

    def __init__(self) -> None:
        self.paths: tuple[Path, ...] = (Path.home() / "Library/LaunchAgents/cortexd.plist",)
        self._domain = f"gui/{os.getuid()}"
        self.restart_command = f"launchctl kickstart -k {self._domain}/cortexd"

    def contents(self, launch: Launch) -> tuple[str, ...]:
        agent = plistlib.loads(packaged_text("launchd/cortexd.plist").encode())
        agent["ProgramArguments"] = [*launch.argv, "--log-file", str(Path.home() / "Library/Logs/cortexd/cortexd.log")]
        agent["EnvironmentVariables"] = launch.environment
        return (plistlib.dumps(agent).decode(),)

    def is_reachable(self) -> bool:
        return steps.run(["launchctl", "print", self._domain]).returncode == 0

    def is_running(self) -> bool:
        return "state = running" in steps.run(["launchctl", "print", f"{self._domain}/cortexd"]).stdout

    def start(self) -> Iterator[Step]:
        yield from self.stop()
        yield steps.command("launchctl", "enable", f"{self._domain}/cortexd")
        yield steps.command("launchctl", "bootstrap", self._domain, str(self.paths[0]))

    def stop(self) -> Iterator[Step]:
        """The command fails if the agent is not loaded, which is harmless."""
        yield steps.command("launchctl", "bootout", self._domain, str(self.paths[0]), may_fail=True)


def lingers() -> bool | None:
    """Whether systemd keeps this user's services after logout. None if unknown."""
    answer = steps.run(["loginctl", "show-user", str(os.getuid()), "--property=Linger"]).stdout.strip()
    return {"Linger=yes": True, "Linger=no": False}.get(answer)


def _with_settings(unit: str, **settings: str) -> str:
    setting = re.compile(rf"^({'|'.join(settings)})=.*$", re.MULTILINE)
    return setting.sub(lambda match: f"{match[1]}={settings[match[1]]}", packaged_text(f"systemd/{unit}"))


def _quoted(word: str) -> str:
    return '"{}"'.format(_literal(word).replace("\\", "\\\\").replace('"', '\\"'))


def _literal(text: str) -> str:
    if not text.isprintable():
        raise BadInputError(f"{text!r} holds a control character, which a unit file cannot; remove it")
    return text.replace("%", "%%")
