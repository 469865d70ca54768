import json
import sys

import pytest

from cortexd.setup import doctor
from tests.support.machine import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd")


def troubles(machine):
    result = machine.cli("doctor", "--json")
    checks = [check for check in json.loads(result.stdout)["checks"] if check["outcome"] != "ok"]
    assert result.returncode == any(check["outcome"] == "failure" for check in checks)
    return [f"{check['name']}: {check['message']} {check['fix']}" for check in checks]


@pytest.fixture
def installed(machine, stand_ins, hermes_python):
    stand_ins.add("systemctl")
    stand_ins.add("loginctl", "echo Linger=yes")
    stand_ins.add("hermes", f'exec "{hermes_python.with_name("hermes")}" "$@"')
    write(machine.hermes_home / "config.yaml", "model: {provider: openrouter, default: openai/gpt-5}\n")
    machine.cli("install")


def test_a_sound_installation_has_no_trouble(machine, installed, daemon):
    assert troubles(machine) == []


def test_each_trouble_names_its_fix(machine, installed, daemon, stand_ins):
    stand_ins.add("loginctl", "echo Linger=no")
    machine.socket.chmod(0o666)
    machine.save_config("router: {maxx: low}")
    write(machine.hermes_home / "plugins/cortexd/client.py", "# From an earlier release.")
    model = "model: {provider: openrouter, default: meta-llama/llama-3-70b}"
    write(machine.hermes_home / "config.yaml", f"{model}\nplugins: {{enabled: [cortexd, reasoning-router]}}")

    fixes = [
        "chmod 600",
        "enable-linger",
        'did you mean "max"',
        "cortexd install",
        "plugins disable reasoning-router",
        "reasoning model",
    ]
    assert [fix in trouble for fix, trouble in zip(fixes, troubles(machine), strict=True)] == [True] * 6


def test_on_a_bare_machine_it_says_how_to_begin(machine):
    daemon, service, plugin = troubles(machine)

    assert ("cortexd install" in daemon, "supervisor" in service, "no Hermes home" in plugin) == (True, True, True)


def test_it_does_not_send_you_to_a_service_manager_that_does_not_answer(machine, installed, stand_ins):
    stand_ins.add("systemctl", "exit 1")

    daemon, _ = troubles(machine)

    assert ("cortexd serve" in daemon, "systemctl" in daemon) == (True, False)


def test_a_low_watch_limit_is_a_warning(machine, monkeypatch):
    monkeypatch.setattr(doctor, "_WATCH_LIMIT", write(machine.root / "limit", "1024\n"))

    assert "sysctl" in list(doctor.examine(machine.socket, machine.config, None, []))[-1].fix
