import pytest


class Repository:
    def __init__(self, machine, files):
        self.machine, self.root = machine, machine.repository(files)
        self.commit()

    def git(self, *args):
        self.machine.git(self.root, *args)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "-qm", "Change", "--allow-empty")

    def findings(self):
        return self.machine.ask("/v1/drift", cwd=self.root)["findings"]

    def dead(self):
        return [finding["reference"] for finding in self.findings()]

    def suggestions(self):
        return {finding["reference"]: finding["suggestion"] for finding in self.findings()}


@pytest.fixture
def repository(machine):
    return lambda files: Repository(machine, files)
