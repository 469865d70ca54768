"""Listing a wiki's files with their stamps. Hidden names are skipped, and no link is followed."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from cortexd.errors import BadInputError
from cortexd.search.service import UNPROVEN, stamp_text

MAX_FILES = 100_000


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
            listing.files[path] = stamp_text(status)
            continue
        try:
            waiting += _list_folder(root, path, listing)
            listing.folders[path] = stamp_text(status)
        except OSError as error:
            if not path:
                raise BadInputError(f"the wiki at {root} cannot be read: {error.strerror}") from error
            listing.files[path] = UNPROVEN
    return listing


def stamp_of(root: Path, path: str) -> str | None:
    status = _status(root, path)
    return status and stamp_text(status)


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
                    listing.files[prefix + entry.name] = stamp_text(entry.stat(follow_symlinks=False))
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
