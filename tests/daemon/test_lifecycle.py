import signal
import socket
import sys

import pytest

from tests.support.machine import CORTEXD, eventually, write


def test_only_the_owner_can_reach_the_socket(machine, unstarted):
    machine.socket.parent.mkdir(mode=0o755)
    unstarted.start()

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


async def test_sigterm_ends_event_streams_and_removes_the_socket(machine, daemon):
    async with daemon.http() as http, http.get("/v1/events") as stream:
        assert daemon.stop() == 0
        assert await stream.read() == b": subscribed\n\n"

    assert (machine.socket.exists(), len(daemon.logged("stopped"))) == (False, 1)


def test_a_deleted_socket_comes_back(machine, daemon):
    machine.socket.unlink()
    daemon.client.close()

    assert eventually(daemon.answers)


def test_a_file_at_the_socket_path_is_left_alone(machine):
    write(machine.socket, "precious")

    assert "is not a socket" in machine.cli("serve").stderr
    assert machine.socket.read_text() == "precious"


def test_a_socket_path_that_is_too_long_says_so(machine):
    assert "give a shorter one" in machine.cli("serve", "--socket", machine.root / ("x" * 120)).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="systemd")
def test_an_inherited_socket_answers_a_request_made_during_a_restart(machine, unstarted):
    activate = (
        "import os, sys; os.dup2(0, 3); os.environ.update(LISTEN_PID=str(os.getpid()), LISTEN_FDS='1');"
        "os.execv(sys.argv[1], sys.argv[1:])"
    )
    machine.socket.parent.mkdir()
    with socket.socket(socket.AF_UNIX) as listening, socket.socket(socket.AF_UNIX) as early:
        listening.bind(str(machine.socket))
        listening.listen()
        options = {"command": [sys.executable, "-c", activate, *CORTEXD], "stdin": listening}
        assert unstarted.start(**options).stop() == 0

        early.connect(str(machine.socket))
        early.sendall(b"GET /v1/health HTTP/1.1\r\nHost: x\r\n\r\n")
        unstarted.start(**options)

        assert early.recv(100).startswith(b"HTTP/1.1 200")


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
