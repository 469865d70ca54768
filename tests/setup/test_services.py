import plistlib
import subprocess
from pathlib import Path

import jsonschema
import pytest

from cortexd.core.packaged_files import packaged_text
from cortexd.setup.plans import Plan, plan_service
from cortexd.setup.services import Launch, Launchd, Systemd
from tests.support.machine import write
from tests.support.programs import program

STRINGS = {"type": "array", "items": {"type": "string"}, "minItems": 1}
# The keys that cortexd uses, with the types that launchd.plist(5) gives them.
LAUNCH_AGENT = {
    "type": "object",
    "required": ["Label", "ProgramArguments", "KeepAlive"],
    "additionalProperties": False,
    "properties": {
        "Label": {"const": "cortexd"},
        "ProgramArguments": STRINGS | {"prefixItems": [{"pattern": "^/"}]},
        "EnvironmentVariables": {"type": "object", "additionalProperties": {"type": "string"}},
        "RunAtLoad": {"type": "boolean"},
        "KeepAlive": {"const": True},
        "ThrottleInterval": {"type": "integer"},
        "ExitTimeOut": {"type": "integer"},
        "SoftResourceLimits": {
            "type": "object",
            "propertyNames": {"const": "NumberOfFiles"},
            "additionalProperties": {"type": "integer"},
        },
    },
}


@pytest.fixture
def launch(machine):
    executable = write(machine.home / "my 100% <tools>/cortexd", "#!/bin/sh\n")
    executable.chmod(0o755)
    return Launch((str(executable), "serve"), {"PATH": '/a b:/"c"/$d/%h\\'}, machine.home / "run 1%/cortexd.sock")


@pytest.mark.parametrize("form", ["shipped", "installed"])
def test_systemd_finds_nothing_wrong_with_the_units(machine, monkeypatch, launch, form):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    service = Systemd()
    contents = (
        service.contents(launch)
        if form == "installed"
        else [packaged_text(f"systemd/{path.name}") for path in service.paths]
    )
    paths = [write(path, content) for path, content in zip(service.paths, contents, strict=True)]
    environment = {"HOME": str(machine.home), "XDG_RUNTIME_DIR": str(machine.folder())}

    result = subprocess.run(
        [program("systemd-analyze"), "--user", "verify", *paths], env=environment, capture_output=True, text=True
    )

    assert (result.returncode, [line for line in result.stderr.splitlines() if "cortexd." in line]) == (0, [])


def test_the_launch_agent_fits_launchds_schema(launch):
    installed = plistlib.loads(Launchd().contents(launch)[0].encode())

    for agent in (installed, plistlib.loads(packaged_text("launchd/cortexd.plist").encode())):
        jsonschema.validate(agent, LAUNCH_AGENT)
    assert installed["ProgramArguments"] == [
        *launch.argv,
        "--log-file",
        str(Path.home() / "Library/Logs/cortexd/cortexd.log"),
    ]
    assert installed["EnvironmentVariables"] == launch.environment


def test_launchd_is_given_the_new_agent_even_if_none_was_loaded(stand_ins, launch):
    stand_ins.add("launchctl", '[ "$1" != bootout ]')
    plan = Plan()

    plan_service(plan, Launchd(), launch, daemon_pid=None)
    for step in plan.steps:
        step.perform()

    assert [call.split()[1] for call in stand_ins.calls] == ["print", "bootout", "enable", "bootstrap"]
    assert Launchd().paths[0].exists()


def test_a_daemon_started_by_hand_is_not_fought_over(stand_ins, launch):
    stand_ins.add("systemctl", '[ "$2" != is-active ]')
    plan = Plan()

    plan_service(plan, Systemd(), launch, daemon_pid=77)

    assert ({step.verb for step in plan.steps}, "pid 77" in plan.left_to_do[0]) == ({"write"}, True)
