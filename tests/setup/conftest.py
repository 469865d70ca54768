import pytest

from tests.support.machine import write


class StandIns:
    """No test may start a service manager, so these programs only record what they are asked."""

    def __init__(self, machine):
        self._folder = machine.root / "bin"
        self._record = write(machine.root / "calls", "")
        machine.env["PATH"] = str(self._folder)

    def add(self, name, script=""):
        write(self._folder / name, f'#!/bin/sh\necho "{name} $*" >>{self._record}\n{script}\n').chmod(0o755)

    @property
    def calls(self):
        return self._record.read_text().splitlines()


@pytest.fixture(autouse=True)
def stand_ins(machine, monkeypatch):
    programs = StandIns(machine)
    monkeypatch.setenv("PATH", machine.env["PATH"])
    return programs
