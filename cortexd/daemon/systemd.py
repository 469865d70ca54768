"""systemd's protocols: the journal's, and notification of readiness, reloads and the watchdog."""

import os
import re
import socket
import struct
import sys
import time
from contextlib import suppress
from typing import Any

import msgspec

from cortexd.text.wording import printable

_PRIORITIES = {"error": 3, "warning": 4, "info": 6}
_MAX_FIELD_BYTES = 16_384  # An entry must fit in one datagram.


def is_standard_error() -> bool:
    """Whether stderr goes to journald. Children inherit JOURNAL_STREAM, so it must name this process's stderr."""
    status = os.fstat(sys.stderr.fileno())
    return os.environ.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}"


def render(entry: dict[str, Any]) -> bytes:
    fields = {
        "MESSAGE": printable(entry.pop("message")),
        "PRIORITY": _PRIORITIES[entry["level"]],
        "SYSLOG_IDENTIFIER": "cortexd",
    }
    fields |= {
        f"CORTEXD_{re.sub('[^A-Z0-9]', '_', name.upper())}": value
        for name, value in entry.items()
        if name != "timestamp"
    }
    return b"".join(_field(name, value) for name, value in fields.items())


def send(entry: bytes) -> None:
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection:
            connection.sendto(entry, os.environ.get("CORTEXD_JOURNAL_SOCKET", "/run/systemd/journal/socket"))
    except OSError:  # Standard error leads to the journal too, though without fields.
        print(entry.partition(b"\n")[0].removeprefix(b"MESSAGE=").decode(errors="replace"), file=sys.stderr)


def _field(name: str, value: object) -> bytes:
    data = (value.encode() if isinstance(value, str) else msgspec.json.encode(value))[:_MAX_FIELD_BYTES]
    if b"\n" in data:  # With its length in front, a line break cannot start a forged field.
        return name.encode() + b"\n" + struct.pack("<Q", len(data)) + data + b"\n"
    return name.encode() + b"=" + data + b"\n"


class Notifier:
    def __init__(self) -> None:
        # Removed from the environment, so that no program that a live check runs can notify systemd.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        microseconds = os.environ.pop("WATCHDOG_USEC", "")
        is_ours = os.environ.pop("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self.watchdog_seconds = int(microseconds) / 1e6 if microseconds.isdigit() and is_ours else None

    def ready(self) -> None:
        self._send("READY=1")

    def reloading(self) -> None:
        self._send(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1_000}")

    def alive(self) -> None:
        self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection:
                connection.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)
