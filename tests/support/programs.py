"""System programs that some tests need. `.ci/run` installs them."""

import os
import shutil

import pytest


def program(name):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/lib/systemd", "/usr/lib/systemd"]))
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert found, f"{name} is not installed"
    return found
