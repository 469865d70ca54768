"""Who is at the other end of a Unix socket, as the kernel tells it."""

import socket
import struct
import sys

_SOL_LOCAL = 0


def peer_uid(connection: socket.socket) -> int:
    if sys.platform == "linux":
        ucred = struct.Struct("iII")  # pid, uid, gid
        return int(ucred.unpack(connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, ucred.size))[1])
    xucred = struct.Struct("IIh16I")  # version, uid, and the groups
    return int(xucred.unpack(connection.getsockopt(_SOL_LOCAL, socket.LOCAL_PEERCRED, xucred.size))[1])
