"""A program that uses the daemon with the standard library alone, so that a figure includes all that a caller pays."""

import json
import socket
from http.client import HTTPConnection
from pathlib import Path


class Caller(HTTPConnection):
    """Keeps its connection, as the plugin does, unless `reconnects`."""

    def __init__(self, path: Path, *, reconnects: bool = False) -> None:
        super().__init__("localhost")
        self._path, self._reconnects = path, reconnects

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(60)
        self.sock.connect(str(self._path))

    def ask(self, route: str, **fields: object) -> dict[str, object]:
        """A POST, or a GET if there are no fields."""
        if fields:
            self.request("POST", route, json.dumps(fields, default=str).encode(), {"Content-Type": "application/json"})
        else:
            self.request("GET", route)
        response = self.getresponse()
        reply = json.loads(response.read())
        if self._reconnects:
            self.close()
        if response.status != 200:
            raise RuntimeError(f"{route} answered {response.status}: {reply}")
        return reply
