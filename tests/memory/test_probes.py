import os
import threading

import pytest

from cortexd.memory.claims import PathClaim
from cortexd.memory.service.machine import Machine
from cortexd.probes import programs
from cortexd.probes.deadline import MAX_PROBES, Probe, gather
from cortexd.probes.observations import PathState, Unknown
from tests.memory import world
from tests.support.machine import write


@pytest.fixture
def agent(memory):
    return Machine(str(memory.programs))


def version(agent, name):
    return agent.program(name).executables[0].version


def test_only_allowlisted_programs_are_run(memory, agent, tmp_path):
    world.install(memory.programs, "launch", f"echo 1.0 > {tmp_path}/ran")

    assert memory.one("`launch` is on PATH, and `launch` 1.0 is installed; run `launch`.")["status"] == "confirmed"
    assert version(agent, "launch") is None
    assert not (tmp_path / "ran").exists()


def test_a_program_inside_the_project_is_seen_but_not_run(memory, tmp_path):
    project = memory.machine.folder()
    (memory.programs / "node").symlink_to(world.install(project / "bin", "node", f"echo v1.0.0 > {tmp_path}/ran"))

    for search_path in (project / "bin", memory.programs):
        assert memory.one("node 18 is installed", search_path=search_path, cwd=project)["status"] == "unchecked"
    assert not (tmp_path / "ran").exists()


def test_a_version_is_asked_once_until_the_program_is_replaced(memory, agent, monkeypatch, tmp_path):
    monkeypatch.setattr(programs, "_is_indirect", lambda path: False)  # The script stands for a binary.
    world.install(memory.programs, "node", f"echo >> {tmp_path}/runs; echo v18.0.0")

    assert [version(agent, "node"), version(agent, "node")] == ["18.0.0", "18.0.0"]
    assert (tmp_path / "runs").read_text() == "\n"
    memory.install("node", "v22.0.0")
    assert version(agent, "node") == "22.0.0"


@pytest.mark.parametrize("quick", [0, 60], ids=["slow", "quick"])
def test_a_shim_follows_its_version_manager(memory, agent, monkeypatch, quick):
    monkeypatch.setattr(programs, "_QUICK", quick)
    world.install(memory.programs, "python3", 'read version < "$HOME/.pyenv/version"; echo "Python $version"')

    for selected in ("3.9.18", "3.12.10"):
        write(memory.machine.home / ".pyenv/version", f"{selected}\n")
        assert version(agent, "python3") == selected


def test_a_version_that_a_manager_holds_is_not_contradicted(memory):
    memory.install("node", "v22.3.0")
    (memory.machine.home / ".nvm/versions/node/v18.20.0").mkdir(parents=True)

    assert memory.one("Node 18 is installed.")["status"] == "unchecked"
    assert memory.one("Node 16 is installed.")["status"] == "contradicted"


@pytest.mark.parametrize("script", ["/bin/sleep 60", "echo v1.0.0; exit 1", "while :; do echo 1.0; done"])
def test_a_program_that_hangs_fails_or_floods_proves_nothing(memory, monkeypatch, script):
    monkeypatch.setattr(programs, "_TIMEOUT", 0.2)
    world.install(memory.programs, "node", script)

    assert memory.one("Node 18 is installed.")["status"] == "unchecked"


def test_a_path_that_belongs_to_another_machine_proves_nothing(memory):
    assert memory.one("git is installed.", search_path="/no/such/bin")["status"] == "unchecked"


def test_a_missing_volume_proves_nothing_even_behind_a_link(machine, agent):
    (machine.home / "photos").symlink_to("/mnt/no-such-volume/photos")

    assert {agent.check(PathClaim(path)).observed for path in ("/Volumes/No Such Disk/a", "~/photos/2024")} == {
        "its volume is not mounted"
    }
    assert agent.check(PathClaim("~/pictures")).status == "contradicted"


def test_a_pipe_or_a_loop_named_in_an_entry_is_not_read(memory):
    os.mkfifo(memory.machine.home / "pipe.ini")
    (memory.machine.home / "loop").symlink_to("loop")

    assert [claim["status"] for claim in memory.one("~/pipe.ini sets a=1.")["claims"]] == ["confirmed", "unchecked"]
    assert memory.one("Notes are in ~/loop.")["status"] == "unchecked"


def test_a_worktree_has_its_own_branch_and_shares_its_remotes(machine, agent):
    main = machine.repository()
    machine.git(main, "commit", "-qm", "Start", "--allow-empty")
    machine.git(main, "remote", "add", "origin", "https://sam:hunter2@example.org/shop.git")
    machine.git(main, "worktree", "add", "-qb", "fix/cart", str(machine.home / "cart"))
    machine.git(main, "pack-refs", "--all")

    seen = agent.repository("~/cart")

    assert (seen.branch, seen.branches) == ("fix/cart", {"main", "fix/cart"})
    assert seen.remotes == (("origin", "https://example.org/shop.git"),)


def test_a_probe_that_hangs_holds_up_no_other_and_is_not_started_again():
    release, started = threading.Event(), []
    stuck = Probe(lambda: started.append(1) or release.wait())
    try:
        for _ in range(2):
            late, quick = gather([stuck, Probe(PathState, (True,))], seconds=0.5)
            assert (late, quick) == (Unknown("the check did not finish in time"), PathState(True))
    finally:
        release.set()
    assert started == [1]


def test_probes_are_bounded_in_number():
    seen = gather([Probe(PathState, (True, number)) for number in range(MAX_PROBES + 1)], seconds=30)

    assert [isinstance(one, Unknown) for one in seen] == [False] * MAX_PROBES + [True]


def test_a_repository_with_too_many_branches_to_list_proves_nothing(memory, monkeypatch):
    monkeypatch.setattr("cortexd.probes.paths._MAX_REFS", 1)
    for name in ("HEAD", "refs/heads/main", "refs/heads/develop"):
        write(memory.machine.home / "shop/.git" / name, "")

    for branch in ("main", "develop"):
        assert memory.one(f"~/shop has a {branch} branch.")["claims"][1]["status"] == "unchecked"
