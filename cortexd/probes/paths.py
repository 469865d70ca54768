"""Whether a path is there, and what a small file says."""

import os
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.probes.observations import FileText, PathState, Unknown
from cortexd.text.credentials import may_hold_credentials

_MAX_FILE_BYTES = 256 * 1024
_VOLUME_FOLDERS = ("/mnt", "/media", "/run/media", "/Volumes", "/net", "/nfs", "/run/user")
_HOME_FOLDERS = ("/home", "/Users")


def path_state(path: str, *other_readings: str) -> PathState | Unknown:
    if not path.startswith("/"):
        return Unknown("the path is relative")
    try:
        os.stat(path.rstrip("/") or "/")  # noqa: PTH116 - a `Path` costs more to make than the call does.
    except (FileNotFoundError, NotADirectoryError):
        for number, other in enumerate(other_readings, 1):
            if os.path.lexists(other):
                return PathState(exists=True, reading=number)
        return _why_absence_proves_nothing(os.path.realpath(path)) or PathState(exists=False)
    return PathState(exists=True)


def file_text(path: Path) -> FileText | Unknown:
    private = may_hold_credentials(path, Path(os.path.realpath(path)))
    return FileText(read_small(path), private)


def read_small(path: Path) -> str:
    return read_text(path, _MAX_FILE_BYTES).text


def _why_absence_proves_nothing(path: str) -> Unknown | None:
    """On strings, since it runs on every turn for every missing path."""
    nearest = path
    while not os.path.exists(nearest):  # noqa: PTH110
        nearest = nearest.rpartition("/")[0] or "/"
    for folder in _VOLUME_FOLDERS:
        if path.startswith(f"{folder}/"):
            volumes = (place for place in (Path(nearest), *Path(nearest).parents) if Path(folder) in place.parents)
            if not any(map(os.path.ismount, volumes)):
                return Unknown("its volume is not mounted")
    if any(path.startswith(f"{folder}/") and nearest in ("/", folder) for folder in _HOME_FOLDERS):
        return Unknown("it is in a home that this machine does not have")
    top = path.split("/")[1]
    return Unknown(f"this machine has no /{top}") if nearest == "/" and top not in ("opt", "srv") else None
