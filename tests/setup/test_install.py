import ast
import sys

import pytest

from tests.support.machine import write

CONFIG = "# Mine.\nmodel: x\nplugins:\n  enabled:\n    - other  # Keep.\n"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="systemd")


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


@linux_only
def test_install_is_idempotent_and_uninstall_undoes_it(machine, stand_ins):
    stand_ins.add("systemctl")
    stand_ins.add("loginctl", "echo Linger=no")
    config = write(machine.hermes_home / "config.yaml", CONFIG)
    memory = write(machine.hermes_home / "memories/MEMORY.md", "Likes tea.")
    service = machine.home / ".config/systemd/user/cortexd.service"

    first = machine.cli("install")

    assert ("hermes gateway restart" in first.stdout, "loginctl enable-linger" in first.stdout) == (True, True)
    assert config.read_text() == f"{CONFIG}    - cortexd\n"
    assert f'"PATH={machine.env["PATH"]}"' in service.read_text()
    assert "systemctl --user restart cortexd.socket cortexd.service" in stand_ins.calls
    installed = snapshot(machine.home)
    assert "gateway restart" not in machine.cli("install").stdout
    assert snapshot(machine.home) == installed

    assert machine.cli("uninstall").returncode == 0
    assert "systemctl --user disable --now cortexd.socket cortexd.service" in stand_ins.calls
    assert (config.read_text(), memory.read_text()) == (CONFIG, "Likes tea.")
    assert (list(service.parent.iterdir()), list((machine.hermes_home / "plugins").iterdir())) == ([], [])


@linux_only
def test_a_dry_run_changes_nothing(machine, stand_ins):
    stand_ins.add("systemctl")
    write(machine.hermes_home / "config.yaml", CONFIG)
    before = snapshot(machine.home)

    shown = machine.cli("install", "--dry-run", "--shadow").stdout

    assert all(
        part in shown for part in ("cortexd.socket", "plugins/cortexd", "shadow mode", "systemctl --user enable")
    )
    assert (snapshot(machine.home), stand_ins.calls) == (before, ["systemctl --user show-environment"])


@linux_only
def test_with_no_service_manager_it_says_what_to_do(machine):
    result = machine.cli("install")

    assert (result.returncode, "no service manager" in result.stdout, "Hermes is not set up" in result.stdout) == (
        0,
        True,
        True,
    )
    assert not machine.hermes_home.exists()


def test_one_profile_or_all(machine):
    homes = [machine.hermes_home, *(machine.hermes_home / "profiles" / name for name in ("play", "work"))]
    for home in homes:
        home.mkdir(parents=True)

    def installed():
        return [(home / "plugins/cortexd").exists() for home in homes]

    assert "hermes --profile work gateway restart" in machine.cli("install", "--no-service", "--profile", "work").stdout
    assert installed() == [False, False, True]
    machine.cli("install", "--no-service", "--all-profiles")
    machine.cli("uninstall", "--profile", "play")
    assert installed() == [True, False, True]
    assert machine.cli("install", "--no-service", "--profile", "wrok").returncode == 2


def test_shadow_keeps_the_router_from_changing_anything(machine):
    machine.hermes_home.mkdir()

    machine.cli("install", "--no-service", "--shadow")

    assert machine.ask("/v1/route", text="drop the prod db", platform="discord", session_id="s")["apply"] is False


def test_it_says_how_to_route_terminal_sessions_until_they_are(machine):
    machine.hermes_home.mkdir()
    command = "router platforms discord,telegram,buzz,cli"

    assert (
        f"Terminal sessions are not routed. To route them too, run `cortexd {command}`"
        in machine.cli("install", "--no-service").stdout
    )
    machine.cli(*command.split())

    assert "Terminal" not in machine.cli("install", "--no-service").stdout
    assert machine.ask("/v1/route", text="thanks", platform="cli", session_id="s")["effort"] == "low"


def test_a_broken_hermes_config_stops_it_before_any_change(machine):
    write(machine.hermes_home / "config.yaml", "model: x\nplugins: [")

    result = machine.cli("install", "--no-service")

    assert (result.returncode, "not valid YAML at line 2" in result.stderr) == (2, True)
    assert not (machine.hermes_home / "plugins").exists()


def test_the_installed_plugin_imports_the_standard_library_alone(machine):
    machine.hermes_home.mkdir()
    machine.cli("install", "--no-service")

    nodes = [
        node
        for path in machine.hermes_home.glob("plugins/cortexd/**/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}

    assert "socket" in modules
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names


def test_the_active_profile_is_the_one_that_gets_the_plugin(machine):
    write(machine.hermes_home / "active_profile", "work\n")
    write(machine.hermes_home / "profiles/work/config.yaml", CONFIG)

    machine.cli("install", "--no-service")

    assert [path.parts[-3] for path in machine.hermes_home.rglob("plugins/cortexd")] == ["work"]


def test_a_broken_hermes_config_does_not_stop_the_uninstall(machine):
    machine.hermes_home.mkdir()
    machine.cli("install", "--no-service")
    write(machine.hermes_home / "config.yaml", "plugins: [")

    assert "hermes plugins disable cortexd" in machine.cli("uninstall").stdout
    assert not (machine.hermes_home / "plugins/cortexd").exists()
