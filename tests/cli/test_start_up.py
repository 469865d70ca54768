"""Other tests run commands in forks that have imported everything. These start a new interpreter."""

import pytest

from cortexd.cli import COMMANDS

HEAVY = {"cortexd.engine", "aiohttp", "numpy"}


def imports(result):
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_loads_on_its_own_and_leaves_the_engine_for_later(machine, command):
    result = machine.cli(command, "--help", fresh=True, env={"PYTHONPROFILEIMPORTTIME": "1"})

    assert (result.returncode, result.stdout.startswith(f"usage: cortexd {command}")) == (0, True), result.stderr
    assert ("argparse" in imports(result), HEAVY & imports(result)) == (True, set())


def test_a_query_loads_the_engine_only_when_no_daemon_answers(machine, unstarted):
    def query():
        result = machine.cli("context", "--prompt", cwd=root, fresh=True, env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert (result.returncode, "Use tabs." in result.stdout) == (0, True)
        return HEAVY & imports(result)

    root = machine.repository({"AGENTS.md": "Use tabs."})

    assert "cortexd.engine" in query()
    unstarted.start()
    assert query() == set()
