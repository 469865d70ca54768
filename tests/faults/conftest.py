import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

# The daemon with less patience, so that a test does not wait half a minute for it.
IMPATIENT = """
import sys
from cortexd.cli import main
from cortexd.daemon import watcher
from cortexd.core import health, locks, store
health.STUCK_SECONDS, locks.TAKEOVER_SECONDS, store.CHECK_SECONDS, watcher._RETRY_SECONDS = 3, 3, 0.2, 0.3
sys.exit(main())
"""


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    if sys.platform != "linux" or not (shutil.which("cc") or os.environ.get("CI")):
        pytest.skip("needs Linux and a C compiler")
    built = tmp_path_factory.mktemp("shim") / "shim.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", built, Path(__file__).with_name("shim.c"), "-ldl"], check=True)
    return built


class Faults:
    """Switches the faults of `shim.c` on and off, for a process that has `env`."""

    def __init__(self, machine, shim):
        self._switches = machine.folder()
        self.env = {"LD_PRELOAD": str(shim), "FAULTS": str(self._switches)}

    @contextmanager
    def __call__(self, fault, setting="on"):
        (self._switches / fault).symlink_to(str(setting))
        try:
            yield
        finally:
            (self._switches / fault).unlink()


@pytest.fixture
def fault(machine, shim):
    return Faults(machine, shim)


@pytest.fixture
def exposed(unstarted, fault):
    """A running daemon that `fault` reaches."""
    return unstarted.start(env=fault.env, command=[sys.executable, "-c", IMPATIENT])
