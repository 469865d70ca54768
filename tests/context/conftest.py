import os

import pytest


@pytest.fixture
def context(machine):
    """Asks for a directory's context, and adds `loaded` and `reasons` with paths relative to `root`."""

    def ask(root, below="", **fields):
        reply = machine.ask("/v1/context", cwd=root / below, **fields)
        reply["loaded"] = [os.path.relpath(file["path"], root) for file in reply["files"]]
        reply["reasons"] = {os.path.relpath(skip["path"], root): skip["reason"] for skip in reply["skipped"]}
        return reply

    return ask
