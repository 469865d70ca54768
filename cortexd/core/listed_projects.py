"""The folders that the config's `projects` names, directly or with wildcards."""

import glob
import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

MAX_LISTED = 1_000


def folders_matching(entry: str) -> list[Path]:
    path = os.path.expanduser(entry)  # noqa: PTH111 - the method can raise.
    if os.path.isdir(path):  # noqa: PTH112 - the method can raise.
        return [Path(path)]
    return sorted(map(Path, islice(glob.iglob(f"{path}/"), MAX_LISTED)))  # noqa: PTH207 - the pattern is absolute.


def listed_projects(entries: Iterable[str]) -> list[Path]:
    return list(dict.fromkeys(folder for entry in entries for folder in folders_matching(entry)))[:MAX_LISTED]
