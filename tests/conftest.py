import gc
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.daemon import Daemon
from tests.support.machine import Machine

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Slow tests first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: [name not in item.fixturenames for name in ("browser", "hermes", "unstarted")])


def pytest_collection_finish():
    gc.freeze()  # What is imported stays, so the collector need not walk it again and again.


@pytest.fixture(autouse=True)
def machine(monkeypatch):
    """Every test gets a HOME of its own. Its root is short, because a socket's path is limited to about 100 bytes."""
    machine = Machine(Path(tempfile.mkdtemp(prefix="cortexd-", dir="/tmp")).resolve())
    for name in [name for name in os.environ if name.startswith(("XDG_", "HERMES_", "CORTEXD_", "WIKI_"))]:
        monkeypatch.delenv(name)
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)
    yield machine
    machine.restart_engine()
    shutil.rmtree(machine.root, ignore_errors=True)


@pytest.fixture
def unstarted(machine):
    """A daemon for the test to start in its own way."""
    daemon = Daemon(machine)
    yield daemon
    daemon.stop()


@pytest.fixture
def daemon(unstarted):
    return unstarted.start()


@pytest.fixture(scope="session")
def hermes_python():
    """The interpreter that has the real Hermes."""
    python = Path(__file__).parent.parent / ".venv-hermes/bin/python"
    assert python.exists(), "Hermes is not installed: run the tests with `make test`"
    return python
