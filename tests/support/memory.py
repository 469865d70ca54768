"""Hermes's memory on a test's machine, and the fixtures that give it."""

import os
import shutil
import time
from dataclasses import dataclass

import pytest

from cortexd.cli import asking, main
from tests.memory import world
from tests.support.machine import Machine, write


@dataclass
class Memory:
    """Its agent has only `programs` on its PATH."""

    machine: Machine

    @property
    def programs(self):
        return self.machine.home / "programs"

    def path(self, file="MEMORY.md"):
        return self.machine.hermes_home / "memories" / file

    def save(self, *entries, file="MEMORY.md", days_ago=0):
        path = write(self.path(file), "\n§\n".join(entries))
        os.utime(path, (time.time() - days_ago * 86_400,) * 2)

    def install(self, name, output):
        return world.install(self.programs, name, f"echo '{output}'")

    def put(self, files):
        """By path in the home. None removes, and a name under `programs/` is a program with that version."""
        for name, content in files.items():
            path = self.machine.home / name
            if content is None:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            elif name.startswith("programs/"):
                self.install(path.name, content)
            else:
                write(path, content)

    def report(self, **fields):
        return self.machine.ask("/v1/memory", **{"search_path": self.programs} | fields)

    def entries(self, **fields):
        return self.report(**fields)["entries"]

    def one(self, text, **fields):
        self.save(text)
        return self.entries(**fields)[0]


@pytest.fixture
def memory(machine):
    memory = Memory(machine)
    memory.programs.mkdir()
    return memory


@pytest.fixture
def cortexd(memory, capsys, monkeypatch):
    """`cortexd memory ...` in this process. Gives the exit code and all that it printed."""
    monkeypatch.setenv("PATH", str(memory.programs))
    memory.install("node", "v22.3.0")

    def run(*args):
        code = main(["memory", *args])
        return code, "".join(capsys.readouterr())

    yield run
    asking._engine.cache_clear()
