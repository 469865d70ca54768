import subprocess
import sys
from contextlib import contextmanager

import pytest

from cortexd.probes import ports
from cortexd.probes.observations import Listener, Listeners
from tests.memory import world
from tests.support.machine import write

SERVER = "import socket; s = socket.create_server(('127.0.0.1', 0)); print(s.getsockname()[1], flush=True); input()"


@contextmanager
def server(folder, *arguments):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-c", SERVER, *arguments]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("text", "is_corrected"),
    [
        ("The API is on port {}.", True),
        ("The API is at http://localhost:{}", True),
        ("API port: {}", True),
        ("The API listens on port {}. It holds only test data and is safe to wipe.", False),
        ("The API listens on port {}; it needs no login.", False),
        ("The API is on port {} (not exposed).", False),
        ("The API is on port {} with no TLS.", False),
        ("The API is on port {}\n防火墙已屏蔽", False),
    ],
)
def test_a_restarted_server_is_followed_and_only_a_bare_entry_is_corrected(memory, tmp_path, text, is_corrected):
    with server(tmp_path) as old:
        assert memory.one(text.format(old))["status"] == "confirmed"

    with server(tmp_path) as new, world.port():
        (entry,) = memory.entries()

    assert entry["claims"][0]["observed"].endswith(f"the same command in the same folder is listening on {new}")
    assert entry["correction"] == (text.format(new) if is_corrected else None)


@pytest.mark.parametrize(("folder", "data"), [("pg1", "data2"), ("pg2", "data1")])
def test_a_server_that_differs_by_one_digit_is_another_and_the_first_has_stopped(memory, tmp_path, folder, data):
    with server(tmp_path / "pg1", "-D", "data1") as old:
        memory.one(f"The database is on port {old}.")

    with server(tmp_path / folder, "-D", data) as other:
        (entry,) = memory.entries()
        resolved = memory.machine.ask("/v1/resolve", question="What port is the database on?")

    assert entry["correction"] is None
    assert entry["claims"][0]["observed"] == (
        f"nothing is listening on {old}; the service that was there on {world.today()} has stopped"
    )
    assert str(old) in resolved["answer"]
    assert str(other) not in resolved["answer"]


def test_a_process_that_opens_another_port_has_not_moved(memory):
    with world.port() as old:
        memory.one(f"The API is on port {old}.")

    with world.port():
        (entry,) = memory.entries()

    assert (entry["status"], entry["correction"]) == ("contradicted", None)


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("Node 18 is installed.", "Node 22 is installed."),
        ("This machine has node v18.", "This machine has node v22."),
        ("`~/app.ini` sets `mode=test`.", "`~/app.ini` sets `mode=live`."),
        ("Node 18 is installed, so fetch needs a flag.", None),
        ("Node 18 is installed. It is the last one that the shop builds with.", None),
        ("Node 18 (LTS) is installed.", None),
        ("Node 24 is installed.", None),
        ("~/app.ini sets mode=test, so no card is charged.", None),
        ("~/shop is on branch main.", None),
        ("The origin remote of ~/shop is git@example.com:acme/shop.git", None),
    ],
)
def test_a_correction_keeps_to_the_same_thing_and_carries_no_remark_over(memory, cortexd, text, correction):
    write(memory.machine.home / "app.ini", "mode = live\n")
    write(memory.machine.home / "shop/.git/HEAD", "ref: refs/heads/tmp-fix\n")
    write(memory.machine.home / "shop/.git/config", '[remote "origin"]\n\turl = git@example.com:other/site.git\n')

    entry = memory.one(text)
    cortexd("fix", "--yes")

    assert (entry["status"], entry["correction"]) == ("contradicted", correction)
    assert memory.path().read_text() == (correction or text)


def test_the_resolver_does_not_pass_a_namesake_off_as_the_server_in_memory(memory, monkeypatch):
    memory.save("Postgres listens on port 25433. It holds only test data and is safe to wipe.")
    monkeypatch.setattr(ports, "listeners", lambda: Listeners((Listener(5432, "postgres"),)))

    reply = memory.machine.ask("/v1/resolve", question="What port is Postgres on?")

    assert (reply["answer"], reply["action"]) == ("postgres is listening on port 5432.", "verify")
    assert "may be another server" in reply["next_step"]
