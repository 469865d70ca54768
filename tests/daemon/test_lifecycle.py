import shutil
import signal
import socket
import sys

import pytest

from tests.support.machine import CORTEXD, eventually, write

_ACTIVATE = (
    "import os, sys; os.dup2(0, 3); os.environ.update(LISTEN_PID=str(os.getpid()), LISTEN_FDS='1');"
    "os.execv(sys.argv[1], sys.argv[1:])"
)


@pytest.fixture
def activated(machine):
    """Options that start the daemon as systemd does, on a socket that outlives it."""
    if sys.platform != "linux":
        pytest.skip("systemd")
    machine.socket.parent.mkdir()
    with socket.socket(socket.AF_UNIX) as listening:
        listening.bind(str(machine.socket))
        listening.listen()
        yield {"command": [sys.executable, "-c", _ACTIVATE, *CORTEXD], "stdin": listening}


def test_only_the_owner_can_reach_the_socket(machine, unstarted):
    machine.socket.parent.mkdir(mode=0o755)
    unstarted.start(fresh=True)

    assert [path.stat().st_mode & 0o777 for path in (machine.socket, machine.socket.parent, machine.state)] == [
        0o600,
        0o700,
        0o700,
    ]


def test_a_second_daemon_refuses_and_a_killed_one_is_replaced(machine, daemon):
    second = machine.cli("serve")
    assert (second.returncode, "already running" in second.stderr, daemon.answers()) == (2, True, True)

    daemon.process.kill()
    daemon.process.wait()
    assert daemon.start().answers()


async def test_sigterm_ends_event_streams_and_removes_the_socket(machine, unstarted):
    daemon = unstarted.start(fresh=True)
    async with daemon.http() as http, http.get("/v1/events") as stream:
        assert daemon.stop() == 0
        assert await stream.read() == b": subscribed\n\n"

    assert (machine.socket.exists(), len(daemon.logged("stopped"))) == (False, 1)


def test_a_request_that_is_still_arriving_at_sigterm_is_answered(machine, unstarted):
    patient = (
        "import sys; from cortexd import cli; from cortexd.daemon import lifecycle;"
        "lifecycle._DRAIN_SECONDS = 30; sys.exit(cli.main())"
    )
    daemon = unstarted.start(command=[sys.executable, "-c", patient])

    def refuses():
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(machine.socket)) != 0

    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(machine.socket))
        client.sendall(b"POST /v1/log HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{")
        assert daemon.answers()
        daemon.client.close()
        daemon.process.terminate()
        eventually(refuses)
        client.sendall(b"}")

        assert client.recv(100).startswith(b"HTTP/1.1 200")
    assert daemon.process.wait(20) == 0


def test_a_deleted_socket_comes_back(machine, daemon):
    machine.socket.unlink()
    daemon.client.close()

    assert eventually(daemon.answers)


def test_a_socket_that_a_restored_backup_replaces_comes_back(machine, daemon):
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(copy := machine.root / "copy.sock"))
    copy.replace(machine.socket)
    daemon.client.close()

    assert eventually(daemon.answers)


def test_a_file_at_the_socket_path_is_left_alone(machine):
    write(machine.socket, "precious")

    assert "is not a socket" in machine.cli("serve").stderr
    assert machine.socket.read_text() == "precious"


def test_a_socket_path_that_is_too_long_says_so(machine):
    assert "give a shorter one" in machine.cli("serve", "--socket", machine.root / ("x" * 120)).stderr


def test_an_inherited_socket_answers_a_request_made_during_a_restart(machine, unstarted, activated):
    assert unstarted.start(**activated).stop() == 0

    with socket.socket(socket.AF_UNIX) as early:
        early.connect(str(machine.socket))
        early.sendall(b"GET /v1/health HTTP/1.1\r\nHost: x\r\n\r\n")
        unstarted.start(**activated)

        assert early.recv(100).startswith(b"HTTP/1.1 200")


def test_a_deleted_socket_of_systemd_comes_back_and_outlasts_a_crash(machine, unstarted, activated):
    daemon = unstarted.start(**activated)
    shutil.rmtree(machine.socket.parent)
    daemon.client.close()
    assert eventually(daemon.answers)

    daemon.process.kill()
    daemon.process.wait()
    assert daemon.start(**activated).answers()


def test_systemd_hears_of_readiness_life_reloads_and_the_stop(machine, unstarted):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(machine.root / "notify"))
        manager.settimeout(30)

        def next_message():
            return next(message for message in iter(lambda: manager.recv(100), None) if message != b"WATCHDOG=1")

        daemon = unstarted.start(env={"NOTIFY_SOCKET": manager.getsockname(), "WATCHDOG_USEC": "3000000"})
        assert (manager.recv(100), manager.recv(100)) == (b"READY=1", b"WATCHDOG=1")

        daemon.process.send_signal(signal.SIGHUP)
        assert next_message().startswith(b"RELOADING=1\nMONOTONIC_USEC=")
        assert next_message() == b"READY=1"

        daemon.stop()
        assert next_message() == b"STOPPING=1"
