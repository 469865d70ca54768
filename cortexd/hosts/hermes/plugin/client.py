"""Asking the daemon. Standard library only, because the plugin carries a copy.

It speaks the little HTTP that the daemon needs by itself: `http.client` has no deadline for a whole exchange, and
takes longer to import than a query takes to answer.
"""

import json
import socket
import time
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_MAX_REPLY_BYTES = 256 * 2**20
_MAX_HEAD_BYTES = 16_384
_MAX_IDLE_CONNECTIONS = 4


class NoAnswerError(Exception):
    """The daemon was too slow, went away, or did not make sense."""


class NotRunningError(NoAnswerError):
    """Nothing listens on the socket, so the request was certainly not carried out."""


class LateError(NoAnswerError):
    """The deadline passed."""


class RefusedError(Exception):
    """The daemon answered with a problem."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Client:
    """Keeps its connections, and may be shared between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[socket.socket] = []

    def ask(self, route: str, body: Json | None = None, *, timeout: float) -> Json:
        """POST `body`, or GET when there is none. Gives up `timeout` seconds after the call."""
        deadline = time.monotonic() + timeout
        try:
            status, content = self._exchange(_request(route, body), deadline)
            reply = json.loads(content)
        except TimeoutError:
            raise LateError(f"no answer within {timeout:g} s") from None
        except (OSError, ValueError, RecursionError) as error:
            raise NoAnswerError(f"no usable answer: {error}") from None
        if not isinstance(reply, dict):
            raise NoAnswerError("no usable answer: not a JSON object")
        if status != 200:
            raise RefusedError(status, str(reply.get("detail", f"status {status}")))
        return reply

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _exchange(self, request: bytes, deadline: float) -> tuple[int, bytes]:
        connection = self._kept_connection() or self._connect(deadline)
        try:
            connection.settimeout(_time_left(deadline))
            connection.sendall(request)
            status, content = _read_reply(connection, deadline)
        except BaseException:
            connection.close()
            raise
        if status == 200 and len(self._idle) < _MAX_IDLE_CONNECTIONS:
            self._idle.append(connection)
        else:
            connection.close()
        return status, content

    def _kept_connection(self) -> socket.socket | None:
        """One that the daemon has not closed since. Checking first means that no request is ever sent twice."""
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return None
            try:
                connection.setblocking(False)
                connection.recv(1)
            except BlockingIOError:
                return connection
            except OSError:
                pass
            connection.close()

    def _connect(self, deadline: float) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.settimeout(_time_left(deadline))
            connection.connect(str(self.path))
        except OSError as error:
            connection.close()
            if isinstance(error, TimeoutError | BlockingIOError):
                raise
            raise NotRunningError(f"nothing is listening on {self.path}") from error
        return connection


def _request(route: str, body: Json | None) -> bytes:
    # A lone surrogate is not valid JSON, and one bad character must not cost the answer.
    content = b"" if body is None else json.dumps(body, ensure_ascii=False, default=str).encode(errors="replace")
    method = "GET" if body is None else "POST"
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(content)}\r\n"
    return f"{method} {route} HTTP/1.1\r\n{headers}\r\n".encode() + content


def _read_reply(connection: socket.socket, deadline: float) -> tuple[int, bytes]:
    received = bytearray()
    while (end := received.find(b"\r\n\r\n")) < 0:
        if len(received) > _MAX_HEAD_BYTES:
            raise ValueError("not HTTP")
        received += _receive(connection, deadline)
    status_line, *headers = bytes(received[:end]).lower().split(b"\r\n")
    lengths = [int(header.partition(b":")[2]) for header in headers if header.startswith(b"content-length:")]
    if not status_line.startswith(b"http/1.") or not lengths or lengths[0] > _MAX_REPLY_BYTES:
        raise ValueError("not the daemon's HTTP")
    while len(received) < end + 4 + lengths[0]:
        received += _receive(connection, deadline)
    return int(status_line[9:12]), bytes(received[end + 4 :])


def _receive(connection: socket.socket, deadline: float) -> bytes:
    connection.settimeout(_time_left(deadline))
    chunk = connection.recv(65_536)
    if not chunk:
        raise ConnectionResetError("the connection closed")
    return chunk


def _time_left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return left
