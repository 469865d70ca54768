"""Listing a wiki's files with their stamps. Hidden names are skipped, and no link is followed."""

import os
import stat
import time
from dataclasses import dataclass, field
from pathlib import Path

from cortexd.core.freshness import Stamp
from cortexd.errors import BadInputError

MAX_FILES = 100_000
UNPROVEN = ""
"""The stamp of a file that must be read again, whatever its next stamp is."""

_RECENT_NS = 3_000_000_000


@dataclass(slots=True)
class WikiListing:
    files: dict[str, str] = field(default_factory=dict)
    """By path, each file's stamp, which changes whenever the file does. An unreadable folder is listed as a file."""
    folders: dict[str, str] = field(default_factory=dict)


def list_tree(root: Path, start: str = "") -> WikiListing:
    """Everything at or below `start`."""
    listing, waiting = WikiListing(), [start]
    while waiting:
        path = waiting.pop()
        if (status := _status(root, path)) is None:
            continue
        if not stat.S_ISDIR(status.st_mode):
            listing.files[path] = _stamp(status)
            continue
        try:
            waiting += _list_folder(root, path, listing)
            listing.folders[path] = _stamp(status)
        except OSError as error:
            if not path:
                raise BadInputError(f"the wiki at {root} cannot be read: {error.strerror}") from error
            listing.files[path] = UNPROVEN
    return listing


def stamp_of(root: Path, path: str) -> str | None:
    status = _status(root, path)
    return status and _stamp(status)


def is_wanted(name: str) -> bool:
    """A name that is not valid UTF-8 could be neither stored nor linked to."""
    is_valid = name.isascii() or name.encode(errors="replace").decode() == name
    return is_valid and not name.startswith(".") and name != "node_modules"


def _list_folder(root: Path, path: str, listing: WikiListing) -> list[str]:
    """Add the folder's files, and return its subfolders. Every request runs this loop for every file."""
    prefix, folders = f"{path}/" if path else "", []
    descriptor = os.open(root / path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with os.scandir(descriptor) as entries:
            for entry in entries:
                if not is_wanted(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(prefix + entry.name)
                    continue
                try:
                    listing.files[prefix + entry.name] = _stamp(entry.stat(follow_symlinks=False))
                except FileNotFoundError:
                    continue
                if len(listing.files) + len(listing.folders) > MAX_FILES:
                    raise BadInputError(f"{root} holds over {MAX_FILES:,} files; is it the wiki's own folder?")
    finally:
        os.close(descriptor)
    return folders


def _status(root: Path, path: str) -> os.stat_result | None:
    try:
        return os.lstat(f"{root}/{path}")
    except OSError:
        return None


def _stamp(status: os.stat_result) -> str:
    """The fields of a `Stamp`, as text and without the device, whose number may change between boots."""
    if time.time_ns() - status.st_ctime_ns < _RECENT_NS:
        stamp = Stamp(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if stamp.is_too_young():
            return UNPROVEN
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
