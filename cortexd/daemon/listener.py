"""The Unix socket: for the owner only, and for one daemon at a time."""

import errno
import fcntl
import os
import socket
import stat
import sys
from contextlib import suppress
from pathlib import Path

from cortexd.errors import BadInputError

_MAX_PATH_BYTES = 107 if sys.platform == "linux" else 103
_FIRST_INHERITED_DESCRIPTOR = 3


class ListeningSocket:
    """Holds a lock file while it is open. A socket file without that lock is stale, and is replaced."""

    def __init__(self, path: Path) -> None:
        inherited = _inherited_socket()
        self.path = Path(inherited.getsockname()) if inherited else path
        self._lock = -1
        if len(os.fsencode(self.path)) > _MAX_PATH_BYTES:
            raise BadInputError(
                f"{path} is longer than a socket's {_MAX_PATH_BYTES} bytes; give a shorter one with --socket"
            )
        self._claim(inherited)

    def was_removed(self) -> bool:
        """Whether the file was deleted or replaced. systemd does not notice that, so its socket is checked too."""
        try:
            return not os.path.samestat(self.path.lstat(), self._file)
        except OSError:
            return True

    def bind_again(self) -> None:
        self._claim(None)

    def close(self) -> None:
        if not self._is_inherited and not self.was_removed():
            with suppress(OSError):
                self.path.unlink()
        os.close(self._lock)

    @property
    def _lock_path(self) -> Path:
        return self.path.with_name(f"{self.path.name}.lock")

    def _claim(self, inherited: socket.socket | None) -> None:
        try:
            self._make_private_directory()
            if not self._holds_lock():
                self._take_lock()
            self.socket = inherited if inherited and _is_answering(self.path) else self._bind()
            self._is_inherited, self._file = self.socket is inherited, self.path.lstat()
        except OSError as error:
            raise BadInputError(
                f"cannot listen on {self.path}: {error.strerror}; choose another with --socket"
            ) from error

    def _make_private_directory(self) -> None:
        directory = self.path.parent
        directory.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        directory.mkdir(mode=0o700, exist_ok=True)
        # A shared folder such as /tmp keeps its mode; the socket's own mode and the peer check guard it there.
        status = directory.stat()
        is_ours = status.st_uid == os.geteuid() and not status.st_mode & stat.S_ISVTX
        if is_ours and all(entry in (self.path, self._lock_path) for entry in directory.iterdir()):
            directory.chmod(0o700)

    def _holds_lock(self) -> bool:
        try:
            return os.path.samestat(os.fstat(self._lock), self._lock_path.stat())
        except OSError:
            return False

    def _take_lock(self) -> None:
        lock = os.open(self._lock_path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
            raise BadInputError(f"cortexd is already running on {self.path}; see `cortexd status`") from None
        if self._lock >= 0:
            os.close(self._lock)
        self._lock = lock

    def _bind(self) -> socket.socket:
        if self.path.is_socket():
            if _is_answering(self.path):
                raise BadInputError(
                    f"something already listens on {self.path}, perhaps cortexd.socket; see `cortexd status`"
                )
            self.path.unlink()
        elif os.path.lexists(self.path):
            raise BadInputError(f"{self.path} exists and is not a socket; move it, or choose another with --socket")
        bound = socket.socket(socket.AF_UNIX)
        bound.bind(str(self.path))
        self.path.chmod(0o600)  # No one can connect before `listen`, so there is no gap.
        bound.listen(socket.SOMAXCONN)
        return bound


def _is_answering(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(str(path)) in (0, errno.EAGAIN)  # Its queue may be full.


def _inherited_socket() -> socket.socket | None:
    """The socket passed by systemd's socket activation, if any."""
    is_ours = os.environ.pop("LISTEN_PID", None) == str(os.getpid())
    if os.environ.pop("LISTEN_FDS", "0") == "0" or not is_ours:
        return None
    inherited = socket.socket(fileno=_FIRST_INHERITED_DESCRIPTOR)
    inherited.set_inheritable(False)
    if inherited.family != socket.AF_UNIX:
        raise BadInputError("the service manager passed a network socket; set ListenStream to a path")
    return inherited
