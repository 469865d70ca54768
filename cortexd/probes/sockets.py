"""The kernel's table of listening sockets, on Linux and macOS. Nothing is connected to, and root is not needed."""

import contextlib
import socket
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cortexd.core.subprocesses import run

# From sock_diag(7).
_SOCK_DIAG, _BY_FAMILY, _DUMP, _DONE = 4, 20, 0x301, 3
_HEADER = struct.Struct("=IHH8x")  # Length, type, flags.
_QUERY = struct.Struct("=BB2xI48x")  # Family, protocol, states.
_ANSWER = struct.Struct("=4x2s62xI")  # Port, inode.


class Socket(NamedTuple):
    port: int
    udp: bool
    handle: str
    """Differs when another socket takes the port."""


class _Protocol(NamedTuple):
    name: str
    number: int
    waiting: int
    """The state of a socket that waits for others: LISTEN, or for UDP, unconnected."""


_TCP, _UDP = _Protocol("tcp", socket.IPPROTO_TCP, 10), _Protocol("udp", socket.IPPROTO_UDP, 7)


def listening_sockets() -> set[Socket] | None:
    """None when the table cannot be read."""
    if sys.platform != "linux":
        done = run(["/usr/sbin/netstat", "-anA"], cwd=Path("/"), environment={}, timeout=2, max_bytes=8 * 2**20)
        return parse_netstat(done.output) if done and done.status == 0 else None
    tcp = _on_linux(_TCP)
    return None if tcp is None else tcp | (_on_linux(_UDP) or set())


def parse_netstat(output: str) -> set[Socket] | None:
    """The output of macOS's `netstat -anA`, whose first column is the socket's address in the kernel."""
    sockets, any_tcp = set(), False
    for fields in map(str.split, output.splitlines()):
        start = next((n for n, field in enumerate(fields[:3]) if field.startswith(("tcp", "udp"))), None)
        if start is None or len(fields) < start + 5:
            continue
        protocol, _, _, local, remote, *state = fields[start:]
        port, udp = local.rpartition(".")[2], protocol.startswith("udp")
        any_tcp |= not udp
        if port.isdecimal() and len(port) <= 5 and (remote == "*.*" if udp else "LISTEN" in state):
            sockets.add(Socket(int(port), udp, fields[0]))
    # A sandbox gets an empty table rather than an error.
    return sockets if any_tcp else None


def _on_linux(protocol: _Protocol) -> set[Socket] | None:
    try:
        return {*_from_netlink(protocol, socket.AF_INET), *_from_netlink(protocol, socket.AF_INET6)}
    except OSError:
        return set(_from_proc(protocol)) if Path("/proc/net", protocol.name).exists() else None


def _from_netlink(protocol: _Protocol, family: int) -> Iterator[Socket]:
    """Asks for the listeners alone, as `ss` does. To write /proc/net/tcp the kernel walks a far larger table."""
    query = _QUERY.pack(family, protocol.number, 1 << protocol.waiting)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _SOCK_DIAG) as kernel:
        kernel.settimeout(1)
        kernel.send(_HEADER.pack(_HEADER.size + len(query), _BY_FAMILY, _DUMP) + query)
        while messages := memoryview(kernel.recv(65_536)):
            while messages:
                length, kind, _ = _HEADER.unpack_from(messages)
                body, messages = messages[_HEADER.size : length], messages[length:]
                if kind == _DONE and not any(body[:4]):  # It ends with an error number.
                    return
                if kind != _BY_FAMILY:
                    raise OSError("the kernel does not list its sockets this way")
                port, inode = _ANSWER.unpack_from(body)
                yield Socket(int.from_bytes(port), protocol is _UDP, str(inode))


def _from_proc(protocol: _Protocol) -> Iterator[Socket]:
    for table in (protocol.name, f"{protocol.name}6"):
        with contextlib.suppress(FileNotFoundError), Path("/proc/net", table).open() as lines:
            for fields in map(str.split, lines):
                if fields[3] == f"{protocol.waiting:02X}":
                    yield Socket(int(fields[1].rpartition(":")[2], 16), protocol is _UDP, fields[9])
