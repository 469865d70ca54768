import json
import sys
from datetime import UTC, datetime, timedelta

from cortexd.hosts.hermes.plugin.report import report_path
from tests.support.machine import write

ANOTHER_VERSION = "import cortexd; cortexd.__version__ = '0.0.9'; from cortexd.cli import main; main()"


def test_status_needs_the_daemon(machine):
    result = machine.cli("status")

    assert (result.returncode, result.stdout, "cortexd serve" in result.stderr) == (3, "", True)


def test_commands_say_to_restart_a_daemon_of_another_version(machine, unstarted):
    unstarted.start(command=[sys.executable, "-c", ANOTHER_VERSION], fresh=True)

    for result in map(machine.cli, ("status", "context")):
        assert (result.returncode, "is cortexd 0.0.9" in result.stderr, "restart" in result.stderr) == (3, True, True)


def test_each_feature_has_its_own_time(machine, daemon):
    machine.hermes_home.mkdir(exist_ok=True)
    machine.cli("install", "--no-service")
    hours = {"hints": 80, "context": 5, "routing": 5}
    features = {
        name: {"worked_at": (datetime.now(UTC) - timedelta(hours=ago)).isoformat()} for name, ago in hours.items()
    }
    write(
        report_path(machine.hermes_home), json.dumps({"turn_at": datetime.now(UTC).isoformat(), "features": features})
    )

    for command in ("status", "doctor"):
        shown = machine.cli(command).stdout
        assert ("5 hours ago: routing, context" in shown, "3 days ago: hints" in shown) == (True, True)
