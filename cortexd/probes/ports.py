"""Which ports are listening, and which process has each.

The socket table is read for each call. Finding the owners means visiting every process, so that is done again only
when the table has changed.
"""

import contextlib
import re
from functools import lru_cache

import psutil

from cortexd.probes.observations import Listener, Listeners, Unknown
from cortexd.probes.sockets import Socket, listening_sockets
from cortexd.text.digest import digest
from cortexd.text.secrets import preview


def listeners() -> Listeners | Unknown:
    sockets = listening_sockets()
    if sockets is None:
        return Unknown("the socket table could not be read")
    owners = _owners(frozenset(socket for socket in sockets if not socket.udp))
    tcp = sorted({socket.port for socket in sockets if not socket.udp})
    udp = sorted({socket.port for socket in sockets if socket.udp})
    return Listeners((*(owners.get(port, Listener(port)) for port in tcp), *(Listener(port, udp=True) for port in udp)))


@lru_cache(maxsize=1)
def _owners(sockets: frozenset[Socket]) -> dict[int, Listener]:
    owners: dict[int, Listener] = {}
    held = sorted(_ports_and_pids()) if sockets else []
    for port, pid in held:
        with contextlib.suppress(psutil.Error):
            ports = {str(other) for other, owner in held if owner == pid}
            owners[port] = owners.get(port) or _described(port, psutil.Process(pid), ports)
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


def _described(port: int, process: psutil.Process, own_ports: set[str]) -> Listener:
    facts = process.as_dict(["name", "cmdline", "cwd"], ad_value="")
    command, folder = " ".join(facts["cmdline"]), facts["cwd"]
    # Any other number tells two servers apart, as in `-D data1` and `-D data2`, and so does a port in a file's name.
    portless = re.sub(r"(?:(?<=[ =:])|(?<= -p))\d+(?!\S)", lambda one: "" if one[0] in own_ports else one[0], command)
    # Every daemon moves to the root, so that folder identifies none.
    identity = digest(f"{portless}\0{folder}")[:16] if command and folder not in ("", "/") else ""
    return Listener(port, facts["name"], preview(command), folder, identity, pid=process.pid)
