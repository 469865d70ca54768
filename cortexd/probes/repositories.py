"""A repository's branch and remotes, read from its files, which is quicker than starting git and runs nothing."""

import contextlib
import os
import re
from itertools import islice
from pathlib import Path

from cortexd.core.boundaries import repository_top
from cortexd.core.files import read_text
from cortexd.core.git import git
from cortexd.errors import MissingError
from cortexd.probes.observations import Repository, Unknown
from cortexd.probes.paths import read_small

_MAX_REFS = 20_000
_BRANCH_REF = re.compile(r"refs/(?:heads|remotes/[^/\s]+)/(\S+)")
_REMOTE_SECTION = re.compile(r'\[remote "([^"]+)"\]')
_URL = re.compile(r"(?:push)?url\s*=\s*(\S+)", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")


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
