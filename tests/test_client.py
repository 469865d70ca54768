import socket
import threading
import time
from contextlib import suppress

import pytest

from cortexd.client import Client, NoAnswerError


def test_a_kept_connection_survives_a_restart_of_the_daemon(daemon):
    first = daemon.get("/v1/health")["pid"]
    client = Client(daemon.machine.socket)
    client.ask("/v1/health", timeout=30)

    daemon.stop()
    daemon.start()

    assert client.ask("/v1/health", timeout=30)["pid"] != first


def test_the_deadline_covers_a_reply_that_trickles(machine):
    def trickle():
        with server.accept()[0] as connection, suppress(ConnectionError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
            while connection.send(b" "):
                time.sleep(0.01)

    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(machine.root / "slow.sock"))
        server.listen()
        threading.Thread(target=trickle, daemon=True).start()

        with pytest.raises(NoAnswerError, match=r"within 0\.2 s"):
            Client(machine.root / "slow.sock").ask("/v1/health", timeout=0.2)
