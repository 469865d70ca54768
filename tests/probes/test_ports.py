import os
import socket

import psutil
import pytest

from cortexd.probes import ports
from cortexd.probes.observations import Listener, Unknown
from tests.support.machine import write

NETSTAT = """Active Internet connections (including servers)
Socket           Flowhash Proto Recv-Q Send-Q  Local Address   Foreign Address  (state)
a1                      0 tcp4       0      0  127.0.0.1.5432  *.*              LISTEN
a2                      0 tcp46      0      0  *.8080          *.*              LISTEN
a3               8f00beef tcp4       0      0  10.0.0.2.50000  10.0.0.9.443     ESTABLISHED
a4                      0 udp4       0      0  *.5353          *.*
"""


def port_of(one):
    return one.getsockname()[1]


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.fixture
def netstat(machine, monkeypatch):
    """As on macOS without root. The test writes what `netstat` prints."""

    def refuse():
        raise psutil.AccessDenied

    output = machine.root / "netstat"
    monkeypatch.setattr(psutil, "net_connections", refuse)
    monkeypatch.setattr(ports, "_NETSTAT", ["/bin/cat", str(output)])
    return output


def test_only_sockets_that_wait_for_others_are_listeners(server):
    with (
        socket.create_connection(server.getsockname()) as client,
        socket.socket(type=socket.SOCK_DGRAM) as receiver,
        socket.socket(type=socket.SOCK_DGRAM) as sender,
    ):
        receiver.bind(("127.0.0.1", 0))
        sender.connect(receiver.getsockname())

        seen = ports.listeners()

        found = {(one.port, one.udp) for one in seen.all}
        assert (seen.on(port_of(server)).pid, seen.on(port_of(server)).cwd) == (os.getpid(), psutil.Process().cwd())
        assert (port_of(receiver), True) in found
        assert not found & {(port_of(client), False), (port_of(sender), True)}


def test_without_root_on_macos_another_users_listener_is_still_seen(server, netstat):
    write(netstat, NETSTAT)

    seen = ports.listeners()

    assert (seen.on(port_of(server)).process, seen.on(8080).port) == (psutil.Process().name(), 8080)
    assert Listener(5353, udp=True) in seen.all


@pytest.mark.parametrize("output", [None, "Active Internet connections\n"], ids=["failing", "sandboxed"])
def test_this_users_own_sockets_do_not_prove_that_a_port_is_free(server, netstat, output):
    if output:
        write(netstat, output)

    assert isinstance(ports.listeners(), Unknown)


@pytest.mark.skipif(not psutil.LINUX, reason="/proc is Linux's")
def test_a_missing_socket_table_is_not_an_empty_one(machine, monkeypatch):
    (proc := machine.root / "proc").joinpath("1").mkdir(parents=True)
    monkeypatch.setattr(psutil, "PROCFS_PATH", str(proc))

    assert isinstance(ports.listeners(), Unknown)


def test_the_socket_table_of_macos_is_understood():
    assert {one[:2] for one in ports.parse_netstat(NETSTAT)} == {(5432, False), (8080, False), (5353, True)}
    assert ports.parse_netstat(f"tcp4 0 0 *.8² *.* LISTEN\ntcp4 0 0 *.{'9' * 5_000} *.* LISTEN") == set()
