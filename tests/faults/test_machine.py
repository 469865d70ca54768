"""What the machine under the daemon can do to it."""

import os
import resource
import socket
import sys
from contextlib import ExitStack, suppress

import psutil
import pytest

from cortexd.client import NoAnswerError, RefusedError
from cortexd.daemon.workers import MAX_AT_ONCE
from tests.support.machine import eventually, write

YEAR = 365 * 86_400


def prompt(daemon, root):
    return daemon.ask("/v1/context", cwd=root)["prompt"]


def is_announced(daemon, path):
    """Whether an edit is noticed before anyone asks, and sooner than the sweep would."""
    count = len([event for event in daemon.logged("file_changed") if event["path"] == str(path)])
    write(path, f"Edit {count}.")
    return eventually(lambda: [one for one in daemon.logged("file_changed") if one["path"] == str(path)][count:], 15)


def give_up_on(daemon, root, times):
    """As the plugin does."""
    for number in range(times):
        with suppress(NoAnswerError, RefusedError):
            daemon.client.ask("/v1/context", {"cwd": root, "session_id": f"s{number}"}, timeout=0.03)


@pytest.mark.parametrize("trouble", ["hanging_read", "dead_mount"])
def test_a_project_that_hangs_holds_up_no_other_and_comes_back(machine, exposed, fault, trouble):
    hanging, well, new = (machine.folder({"AGENTS.md": text}) for text in ("Old.", "Well.", "New."))
    for root in (hanging, well):
        prompt(exposed, root)
        assert is_announced(exposed, root / "AGENTS.md")

    with fault(trouble, hanging):
        write(hanging / "AGENTS.md", "Changed meanwhile.")
        give_up_on(exposed, hanging, 2 * MAX_AT_ONCE)

        assert "New." in exposed.client.ask("/v1/context", {"cwd": new}, timeout=10)["prompt"]
        assert is_announced(exposed, well / "AGENTS.md")
        assert is_announced(exposed, new / "AGENTS.md")
        eventually(lambda: any(str(hanging) in one["message"] for one in exposed.get("/v1/health")["warnings"]))
        give_up_on(exposed, hanging, 60)
        assert psutil.Process(exposed.process.pid).num_threads() < 60

    eventually(lambda: not exposed.warnings())
    assert "Changed meanwhile." in prompt(exposed, hanging)
    assert is_announced(exposed, hanging / "AGENTS.md")


def test_a_read_that_never_returns_costs_neither_the_project_nor_a_clean_stop(machine, exposed, fault):
    root = machine.folder({"hangs.md": "Never read."})
    (root / "AGENTS.md").symlink_to("hangs.md")

    with fault("hanging_read", root / "hangs.md"):
        give_up_on(exposed, root, 1)
        eventually(exposed.warnings)
        write(root / "new.md", "Replaced.").replace(root / "AGENTS.md")

        assert "Replaced." in prompt(exposed, root)
        assert exposed.stop() == 0


def test_with_no_watches_left_answers_stay_fresh_and_watching_comes_back(machine, exposed, fault):
    root = machine.folder({"AGENTS.md": "One."})

    with fault("no_watches"):
        prompt(exposed, root)
        assert "max_user_watches" in eventually(exposed.warnings, 15)["watcher_failing"]
        write(root / "AGENTS.md", "Two.")
        assert "Two." in prompt(exposed, root)
        eventually(lambda: exposed.logged("file_changed"))
        assert is_announced(exposed, root / "AGENTS.md")
        assert len(exposed.logged("fault")) == 1

    eventually(lambda: not exposed.warnings())
    assert is_announced(exposed, root / "AGENTS.md")


def test_running_out_of_descriptors_leaves_no_wrong_answer_behind(machine, daemon):
    root = machine.folder({"AGENTS.md": "One."})
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux")
    process, usual = psutil.Process(daemon.process.pid), resource.getrlimit(resource.RLIMIT_NOFILE)
    prompt(daemon, root)

    resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (process.num_fds() + 4, usual[1]))
    with ExitStack() as crowd:
        for _ in range(20):
            crowd.enter_context(socket.socket(socket.AF_UNIX)).connect(str(machine.socket))
        eventually(lambda: daemon.logged("fault"))
        write(root / "AGENTS.md", "Two.")
        machine.save_config("context: {max_chars: 5000}")
        with suppress(RefusedError):  # The plugin then leaves Hermes's own text, which an empty answer would replace.
            assert "Two." in prompt(daemon, root)
    resource.prlimit(process.pid, resource.RLIMIT_NOFILE, usual)

    assert "Two." in prompt(daemon, root)
    eventually(lambda: not daemon.warnings())
    assert daemon.get("/v1/health")["config_revision"] == 2
    assert len(daemon.logged("fault")) < 10


def test_a_clock_that_jumps_is_reported_and_leaves_no_trace(machine, exposed, fault):
    root = machine.folder({"AGENTS.md": "Text 0."})
    write(machine.hermes_home / "memories/MEMORY.md", "The user likes tea.")
    before = exposed.ask("/v1/memory")["entries"]

    for number, (jump, direction) in enumerate([(YEAR, "forward"), (-YEAR, "back")], start=1):
        with fault("clock", jump):
            assert f"jumped {direction} by 365 days" in exposed.warnings()["clock_jumped"]
            times = (root / "AGENTS.md").stat()
            os.utime(write(root / "AGENTS.md", f"Text {number}."), ns=(times.st_atime_ns, times.st_mtime_ns))
            assert f"Text {number}." in prompt(exposed, root)
            machine.save_config(f"context: {{max_chars: {5000 + number}}}")
            assert exposed.get("/v1/health")["config_revision"] == 1 + number
            assert 0 <= exposed.ask("/v1/memory")["entries"][0]["confidence"] <= before[0]["confidence"]
        assert not exposed.warnings()

    assert exposed.ask("/v1/memory")["entries"] == before


def test_an_offer_made_while_the_clock_was_ahead_does_not_wait_for_ever(exposed, fault):
    with fault("clock", YEAR):
        offer = "Shall I migrate the production database?"
        assert exposed.ask("/v1/route/reply", session_id="s", user_message="Plan.", assistant_response=offer)["pending"]

    assert exposed.ask("/v1/route", text="yes", platform="telegram", session_id="s")["route_source"] != "pending_intent"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_text_does_not_trouble_the_watcher(machine, daemon):
    root = machine.folder({"AGENTS.md": "One."})
    prompt(daemon, root)
    assert is_announced(daemon, root / "AGENTS.md")

    for number in range(3):
        write(root / os.fsdecode(b"caf\xe9%d" % number), "")
        assert is_announced(daemon, root / "AGENTS.md")

    assert not daemon.logged("fault")
