import json
import os
import sys

import pytest

from tests.support.machine import write


def test_the_answer_is_the_same_with_and_without_the_daemon(machine, unstarted):
    root = machine.repository({"AGENTS.md": "Use tabs."})
    alone = json.loads(machine.cli("context", root, "--json").stdout)

    daemon = unstarted.start()

    assert json.loads(machine.cli("--json", "context", root).stdout) == alone
    assert daemon.get("/v1/status")["projects"] == [str(root)]
    assert machine.cli("context", root, "--prompt").stdout == alone["prompt"]
    assert f"watching  {root}" in machine.cli("status").stdout
    assert machine.cli("log", "--event", "context").stdout.count(f"{root}: AGENTS.md") == 3


def test_bad_input_exits_2_with_a_message_and_no_escape_codes(machine):
    result = machine.cli("context", "/no/\x1b[31msuch")

    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == 'cwd is "/no/\\x1b[31msuch", which is not a directory; give one that exists\n'


def test_a_deleted_current_directory_is_named_as_the_cause(machine):
    gone = machine.folder()

    result = machine.cli("context", cwd=gone, preexec_fn=gone.rmdir)

    assert (result.returncode, result.stderr) == (2, "the current directory no longer exists; `cd` to one that does\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_is_an_error_and_not_a_finding(machine):
    result = machine.cli("config", preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))

    assert (result.returncode, result.stderr.count("\n"), "No space left" in result.stderr) == (2, 1, True)


def test_a_profile_chooses_the_hermes_home(machine):
    write(machine.hermes_home / "profiles/work/SOUL.md", "Be formal.")

    assert json.loads(machine.cli("context", "--profile", "work", "--json").stdout)["soul"]["text"] == "Be formal."


def test_a_daemon_that_was_started_for_another_profile_answers_for_yours(machine, unstarted):
    write(machine.hermes_home / "SOUL.md", "Be playful.")
    work = write(machine.hermes_home / "profiles/work/SOUL.md", "Be formal.").parent
    unstarted.start(env={"HERMES_HOME": str(work)})

    assert json.loads(machine.cli("context", "--json").stdout)["soul"]["text"] == "Be playful."


def test_config_show_gives_each_origin_and_hides_the_key(machine):
    machine.save_config("router:\n  max: High\n  semantic_classifier_api_key: hunter2")

    lines = [line.split() for line in machine.cli("config", "show").stdout.splitlines()]

    assert ["router.max", "high", ".config/cortexd/config.yaml:2"] in lines
    assert ["router.min", "none", "default"] in lines
    assert "hunter2" not in str(lines)


def test_config_check_accepts_the_example_and_exits_78_on_a_problem(machine):
    machine.save_config(machine.cli("config", "example").stdout)
    assert machine.cli("config", "check").returncode == 0

    machine.save_config("contxt: {}")
    result = machine.cli("config", "check")
    assert (result.returncode, result.stderr) == (
        78,
        f'{machine.config}:1: unknown key "contxt"; did you mean "context"?\n',
    )
