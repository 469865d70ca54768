"""Which ports are listening, and which process has each. Nothing is connected to, and root is not needed.

The socket table is read for each call. Finding the owners means visiting every process, so that is done again only
when the table has changed.
"""

import contextlib
import hashlib
import re
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import psutil

from cortexd.memory.observations import Listener, Listeners, Unknown
from cortexd.system.commands import run
from cortexd.text.secrets import preview

_PROC_STATES = {"tcp": "0A", "tcp6": "0A", "udp": "07", "udp6": "07"}


class Socket(NamedTuple):
    port: int
    udp: bool
    handle: str
    """Differs when another socket takes the port."""


def listeners() -> Listeners | Unknown:
    sockets = _from_proc() if sys.platform == "linux" else _from_netstat()
    if sockets is None:
        return Unknown("the socket table could not be read")
    owners = _owners(frozenset(socket for socket in sockets if not socket.udp))
    tcp = sorted({socket.port for socket in sockets if not socket.udp})
    udp = sorted({socket.port for socket in sockets if socket.udp})
    return Listeners((*(owners.get(port, Listener(port)) for port in tcp), *(Listener(port, udp=True) for port in udp)))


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
        if port.isdigit() and (remote == "*.*" if udp else "LISTEN" in state):
            sockets.add(Socket(int(port), udp, fields[0]))
    # A sandbox gets an empty table rather than an error.
    return sockets if any_tcp else None


def _from_netstat() -> set[Socket] | None:
    done = run(["/usr/sbin/netstat", "-anA"], cwd=Path("/"), environment={}, timeout=2, max_bytes=8 * 2**20)
    return parse_netstat(done.output) if done and done.status == 0 else None


def _from_proc() -> set[Socket] | None:
    if not Path("/proc/net/tcp").exists():
        return None
    sockets = set()
    for table, listening in _PROC_STATES.items():
        with contextlib.suppress(FileNotFoundError), Path("/proc/net", table).open() as lines:
            for fields in map(str.split, lines):
                if fields[3] == listening:
                    sockets.add(Socket(int(fields[1].rpartition(":")[2], 16), table.startswith("udp"), fields[9]))
    return sockets


@lru_cache(maxsize=1)
def _owners(sockets: frozenset[Socket]) -> dict[int, Listener]:
    owners: dict[int, Listener] = {}
    for port, pid in sorted(_ports_and_pids()) if sockets else ():
        with contextlib.suppress(psutil.Error):
            owners[port] = owners.get(port) or _described(port, psutil.Process(pid))
    return owners


def _ports_and_pids() -> set[tuple[int, int]]:
    with contextlib.suppress(psutil.AccessDenied):
        return {
            (c.laddr.port, c.pid) for c in psutil.net_connections("tcp") if c.status == "LISTEN" and c.laddr and c.pid
        }
    # macOS gives the whole table to root alone, and a process's own sockets to its user.
    found = set()
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            found |= {(c.laddr.port, pid) for c in psutil.Process(pid).net_connections("tcp") if c.status == "LISTEN"}
    return found


def _described(port: int, process: psutil.Process) -> Listener:
    facts = process.as_dict(["name", "cmdline", "cwd"], ad_value="")
    command = " ".join(facts["cmdline"])
    without_numbers = re.sub(r"\d+", "", f"{command}\0{facts['cwd']}" if command else "")
    identity = hashlib.sha256(without_numbers.encode(errors="replace")).hexdigest()[:16] if command else ""
    return Listener(port, facts["name"], preview(command), facts["cwd"], identity)
