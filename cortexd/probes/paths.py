"""Whether a path is there or where it went, what a small file says, and a repository's branch and remotes."""

import contextlib
import errno
import os
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.core.folders import repository_top
from cortexd.core.git import git
from cortexd.errors import MissingError
from cortexd.probes.observations import FileText, PathState, Repository, Unknown
from cortexd.text.paths import DEPENDENCY_FOLDERS, may_hold_credentials

_MAX_FILE_BYTES = 256 * 1024
_VOLUME_FOLDERS = ("/mnt", "/media", "/run/media", "/Volumes", "/net", "/nfs", "/run/user")
_HOME_FOLDERS = ("/home", "/Users")
_ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)
_MAX_ENTRIES_SEARCHED = 50_000
_NOT_SEARCHED = DEPENDENCY_FOLDERS | {"Library"}

_MAX_REFS = 20_000
_BRANCH_REF = re.compile(r"refs/(?:heads|remotes/[^/\s]+)/(\S+)")
_REMOTE_SECTION = re.compile(r'\[remote "([^"]+)"\]')
_URL = re.compile(r"(?:push)?url\s*=\s*(\S+)", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")


def path_state(*readings: str) -> PathState | Unknown:
    """The first reading that exists counts."""
    if not readings[0].startswith("/"):
        return Unknown("the path is relative")
    for number, path in enumerate(readings):
        try:
            status = os.stat(path.rstrip("/") or "/")  # noqa: PTH116 - a `Path` costs more to make than the call does.
        except OSError as error:
            if error.errno not in _ABSENT and not number:
                raise
        else:
            return PathState(True, number, _identity(status))
    return _why_absence_proves_nothing(os.path.realpath(readings[0])) or PathState(exists=False)


def new_place(path: Path, identity: str, home: Path) -> Path | None:
    """Where a file or folder went, near its old place or in the home.

    An inode is soon given to another file, so the name or the mtime must be the same too.
    """
    device, inode, _ = identity.split(":")
    nearby = [parent for parent in path.parents if parent.is_dir()][:2]
    roots = [folder for folder in nearby if folder not in home.parents]
    for entry in islice(_entries_below([*roots, home]), _MAX_ENTRIES_SEARCHED):
        if str(entry.inode()) == inode:
            found = _identity(entry.stat(follow_symlinks=False))
            if found == identity or (entry.name == path.name and found.startswith(f"{device}:")):
                return Path(entry.path)
    return None


def file_text(path: Path) -> FileText | Unknown:
    private = may_hold_credentials(path, Path(os.path.realpath(path)))
    return FileText(read_small(path), private)


def read_small(path: Path) -> str:
    return read_text(path, _MAX_FILE_BYTES).text


def _identity(status: os.stat_result) -> str:
    return f"{status.st_dev}:{status.st_ino}:{status.st_mtime_ns}"


def _entries_below(roots: list[Path]) -> Iterator[os.DirEntry[str]]:
    """Nearest first. Hidden folders, the trash among them, are not entered."""
    waiting, seen = deque(map(str, roots)), set()
    while waiting:
        if (folder := waiting.popleft()) in seen:
            continue
        seen.add(folder)
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False) and entry.name[0] != "." and entry.name not in _NOT_SEARCHED:
                    waiting.append(entry.path)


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
