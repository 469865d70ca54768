import os
import time

import pytest

from tests.resolve.world import install
from tests.support.hermes_db import HermesDatabase
from tests.support.machine import write


class Desk:
    """A project, a Hermes home and a PATH, to put evidence in and ask about."""

    def __init__(self, machine):
        self.machine = machine
        self.project = machine.folder()
        self.memories = machine.hermes_home / "memories"
        self.search_path = machine.folder()

    def remember(self, *entries, file="MEMORY.md", days_ago=0):
        path = write(self.memories / file, "\n§\n".join(entries))
        os.utime(path, (time.time() - days_ago * 86_400,) * 2)

    def save(self, name, text):
        return write(self.project / name, text)

    def install(self, **programs):
        self.search_path = install(self.machine, programs)

    def ask(self, question, **fields):
        places = {"cwd": self.project, "search_path": self.search_path}
        return self.machine.ask("/v1/resolve", question=question, **places | fields)


@pytest.fixture
def desk(machine):
    return Desk(machine)


@pytest.fixture
def hermes(machine, hermes_python):
    with HermesDatabase(hermes_python, machine.hermes_home) as database:
        yield database
