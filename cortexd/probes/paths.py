"""Whether a path is there, what a small file says, and a repository's branch and remotes."""

import contextlib
import os
import re
from itertools import islice
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.core.folders import repository_top
from cortexd.core.git import git
from cortexd.errors import MissingError
from cortexd.probes.observations import FileText, PathState, Repository, Unknown
from cortexd.text.paths import may_hold_credentials

_MAX_FILE_BYTES = 256 * 1024
_VOLUME_FOLDERS = ("/mnt", "/media", "/run/media", "/Volumes", "/net", "/nfs", "/run/user")
_HOME_FOLDERS = ("/home", "/Users")


_MAX_REFS = 20_000
_BRANCH_REF = re.compile(r"refs/(?:heads|remotes/[^/\s]+)/(\S+)")
_REMOTE_SECTION = re.compile(r'\[remote "([^"]+)"\]')
_URL = re.compile(r"(?:push)?url\s*=\s*(\S+)", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")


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


def repository(path: Path) -> Repository | Unknown:
    """The repository whose top folder is `path`, or that `path` is in."""
    top = repository_top(path)
    if top is None or not (marker := top / ".git").exists() or not path.is_absolute() or not path.exists():
        return Unknown("no git repository is there")
    # In a worktree or a submodule, `.git` is a file that says where the real folder is.
    own = marker if marker.is_dir() else top / read_small(marker).removeprefix("gitdir:").strip()
    common = own / read_small(own / "commondir").strip() if (own / "commondir").exists() else own
    if (common / "reftable").exists():
        head, refs = git(top, "symbolic-ref", "-q", "HEAD"), git(top, "for-each-ref")
    else:
        head, refs = read_small(own / "HEAD"), _refs(common)
    if head is None or refs is None:
        return Unknown("the repository's branches could not all be read")
    branch = _BRANCH_REF.search(head)
    return Repository(branch[1] if branch else None, frozenset(_BRANCH_REF.findall(refs)), _remotes(common))


def _refs(common: Path) -> str | None:
    """The full names of the branches, among other words. None when there are too many."""
    folders = (found for kind in ("heads", "remotes") for found in os.walk(common / "refs" / kind))
    names = (f"{folder}/{name}" for folder, _, files in folders for name in files)
    loose = [name.removeprefix(str(common)) for name in islice(names, _MAX_REFS + 1)]
    packed = common / "packed-refs"
    return None if len(loose) > _MAX_REFS else "\n".join([*loose, read_text(packed).text if packed.exists() else ""])


def _remotes(common: Path) -> tuple[tuple[str, str], ...]:
    remotes, name = [], None
    with contextlib.suppress(MissingError):
        for line in map(str.strip, read_small(common / "config").split("\n")):
            if line.startswith("["):
                name = section[1] if (section := _REMOTE_SECTION.match(line)) else None
            elif name and (url := _URL.match(line)):
                remotes.append((name, _CREDENTIALS.sub("", url[1].strip('"'))))
    return tuple(remotes)
