"""Whether a path is there, and what a small file says."""

import os
from pathlib import Path

from cortexd.memory.observations import FileText, PathState, Unknown
from cortexd.system.files import read_text
from cortexd.text.secrets import is_credentials_file

_MAX_FILE_BYTES = 256 * 1024
_VOLUME_FOLDERS = ("/mnt", "/media", "/run/media", "/Volumes", "/net", "/nfs", "/run/user")
_HOME_FOLDERS = ("/home", "/Users")


def path_state(path: Path, *other_readings: Path) -> PathState | Unknown:
    if not path.is_absolute():
        return Unknown("the path is relative")
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        for number, other in enumerate(other_readings, 1):
            if os.path.lexists(other):
                return PathState(exists=True, reading=number)
        return _why_absence_proves_nothing(Path(os.path.realpath(path))) or PathState(exists=False)
    return PathState(exists=True)


def file_text(path: Path) -> FileText | Unknown:
    private = is_credentials_file(path) or is_credentials_file(Path(os.path.realpath(path)))
    return FileText(read_small(path), private)


def read_small(path: Path) -> str:
    return read_text(path, _MAX_FILE_BYTES).text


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
