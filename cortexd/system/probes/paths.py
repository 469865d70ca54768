"""Whether a path is there, and what a small file says."""

import os
import stat
from pathlib import Path

from cortexd.memory.observations import FileText, PathState, Unknown
from cortexd.text.decoding import decode
from cortexd.text.secrets import is_credentials_file

_MAX_FILE_BYTES = 256 * 1024
_VOLUME_FOLDERS = ("/mnt", "/media", "/run/media", "/Volumes", "/net", "/nfs", "/run/user")
_HOME_FOLDERS = ("/home", "/Users")


def path_state(path: Path) -> PathState | Unknown:
    if not path.is_absolute():
        return Unknown("the path is relative")
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return _why_absence_proves_nothing(Path(os.path.realpath(path))) or PathState(exists=False)
    return PathState(exists=True)


def file_text(path: Path) -> FileText | Unknown:
    private = is_credentials_file(path) or is_credentials_file(Path(os.path.realpath(path)))
    return FileText(read_small(path), private)


def read_small(path: Path) -> str:
    """Raises `ValueError` for anything but a small regular file of text. A device or FIFO is not even opened."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise ValueError("it is not a regular file")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise ValueError("the file is too large")
    return decode(data).text


def _why_absence_proves_nothing(path: Path) -> Unknown | None:
    nearest = next(parent for parent in path.parents if parent.exists())
    for folder in map(Path, _VOLUME_FOLDERS):
        volumes = (place for place in (nearest, *nearest.parents) if folder in place.parents)
        if folder in path.parents and not any(map(os.path.ismount, volumes)):
            return Unknown("its volume is not mounted")
    if any(Path(folder) in path.parents and nearest in (Path("/"), Path(folder)) for folder in _HOME_FOLDERS):
        return Unknown("it is in a home that this machine does not have")
    if nearest == Path("/") and path.parts[1] not in ("opt", "srv"):
        return Unknown(f"this machine has no /{path.parts[1]}")
    return None
