"""Which ports are listening, and which process has each. Nothing is connected to, and root is not needed."""

import re
import socket
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import psutil

from cortexd.core.subprocesses import run
from cortexd.probes.observations import Listener, Listeners, Unknown
from cortexd.text.digest import digest
from cortexd.text.secrets import preview

if TYPE_CHECKING:
    from psutil._ntuples import pconn, sconn

_NETSTAT = ["/usr/sbin/netstat", "-anA"]


class Socket(NamedTuple):
    port: int
    udp: bool
    pid: int | None = None


def listeners() -> Listeners | Unknown:
    """TCP before UDP, each in order of port. Only a TCP listener comes with its process."""
    sockets = _listening_sockets()
    if sockets is None:
        return Unknown("the socket table could not be read")
    owners = _owners({(port, pid) for port, udp, pid in sockets if pid and not udp})
    tcp = sorted({one.port for one in sockets if not one.udp})
    udp = sorted({one.port for one in sockets if one.udp})
    return Listeners((*(owners.get(port, Listener(port)) for port in tcp), *(Listener(port, udp=True) for port in udp)))


def parse_netstat(output: str) -> set[Socket] | None:
    """The listeners in the output of macOS's `netstat`. None if it lists no TCP socket at all."""
    sockets, any_tcp = set(), False
    for fields in map(str.split, output.splitlines()):
        start = next((n for n, field in enumerate(fields[:3]) if field.startswith(("tcp", "udp"))), None)
        if start is None or len(fields) < start + 5:
            continue
        protocol, _, _, local, remote, *state = fields[start:]
        port, udp = local.rpartition(".")[2], protocol.startswith("udp")
        any_tcp |= not udp
        if port.isdecimal() and len(port) <= 5 and (remote == "*.*" if udp else "LISTEN" in state):
            sockets.add(Socket(int(port), udp))
    # A sandbox gets an empty table rather than an error.
    return sockets if any_tcp else None


def _listening_sockets() -> set[Socket] | None:
    try:
        return {found for one in psutil.net_connections() if (found := _listening(one, one.pid))}
    except psutil.AccessDenied:
        return _without_root()
    except (OSError, RuntimeError):  # No /proc/net, or a line in it that psutil cannot parse.
        return None


def _without_root() -> set[Socket] | None:
    """On macOS psutil sees only this user's sockets, so it takes `netstat` to prove that nothing listens on a port."""
    done = run(_NETSTAT, cwd=Path("/"), environment={}, timeout=2, max_bytes=8 * 2**20)
    sockets = parse_netstat(done.output) if done and done.status == 0 else None
    if sockets is None:
        return None
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            sockets |= {found for one in psutil.Process(pid).net_connections() if (found := _listening(one, pid))}
    return sockets


def _listening(connection: "pconn | sconn", pid: int | None) -> Socket | None:
    udp = connection.type == socket.SOCK_DGRAM
    is_waiting = not connection.raddr if udp else connection.status == psutil.CONN_LISTEN
    return Socket(connection.laddr.port, udp, pid) if is_waiting and connection.laddr else None


def _owners(ports_and_pids: set[tuple[int, int]]) -> dict[int, Listener]:
    owners: dict[int, Listener] = {}
    for port, pid in sorted(ports_and_pids):
        with suppress(psutil.Error):
            ports = {str(other) for other, owner in ports_and_pids if owner == pid}
            owners[port] = owners.get(port) or _listener(port, psutil.Process(pid), ports)
    return owners


def _listener(port: int, process: psutil.Process, own_ports: set[str]) -> Listener:
    facts = process.as_dict(["name", "cmdline", "cwd"], ad_value="")
    command, folder = " ".join(facts["cmdline"]), facts["cwd"]
    # Any other number tells two servers apart, as in `-D data1` and `-D data2`, and so does a port in a file's name.
    portless = re.sub(r"(?:(?<=[ =:])|(?<= -p))\d+(?!\S)", lambda one: "" if one[0] in own_ports else one[0], command)
    # Every daemon moves to the root, so that folder identifies none.
    identity = digest(f"{portless}\0{folder}")[:16] if command and folder not in ("", "/") else ""
    return Listener(port, facts["name"], preview(command), folder, identity, pid=process.pid)
