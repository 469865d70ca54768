"""Opening projects on the real disk with the current scanner and limits, and finding those that the config lists."""

import glob
import os
from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec

from cortexd.context.discovery import Soul, load_soul
from cortexd.context.files import ScanText
from cortexd.context.project import Project
from cortexd.context.service.repositories import GitRepositories
from cortexd.context.settings import HIGHEST_LIMIT, ContextSettings
from cortexd.core.config import Revision
from cortexd.core.freshness import Disk
from cortexd.hosts.hermes.plugin_report import read_report, start_limit
from cortexd.scan.service.verdicts import Verdicts

MAX_LISTED = 1_000


def open_project(
    directory: Path,
    disk: Disk,
    verdicts: Verdicts,
    revision: Revision,
    settings: ContextSettings | None = None,
    *,
    is_audit: bool = False,
) -> Project:
    scan_text = _scan_text(disk, verdicts, revision)
    settings = settings or revision.config.section(ContextSettings)
    return Project(directory, disk, GitRepositories(disk), scan_text, settings, Path.home(), is_audit=is_audit)


def open_soul(home: Path, disk: Disk, verdicts: Verdicts, revision: Revision, max_chars: int | None = None) -> Soul:
    return load_soul(
        home,
        disk,
        _scan_text(disk, verdicts, revision),
        max_chars or revision.config.section(ContextSettings).max_chars,
    )


def raise_limit(limit: int, at_least: int | None) -> int:
    return max(limit, min(at_least or 0, HIGHEST_LIMIT))


def with_hermes_limits(settings: ContextSettings, home: Path) -> ContextSettings:
    """The limits that a session in `home` gets, since the plugin raises each one to Hermes's own."""
    report = read_report(home)
    return msgspec.structs.replace(
        settings,
        max_chars=raise_limit(settings.max_chars, start_limit(home, report)),
        hint_max_chars=raise_limit(settings.hint_max_chars, report.hint_max_chars if report else None),
    )


def folders_matching(entry: str) -> list[Path]:
    path = os.path.expanduser(entry)  # noqa: PTH111 - the method can raise.
    if os.path.isdir(path):  # noqa: PTH112 - the method can raise.
        return [Path(path)]
    return sorted(map(Path, islice(glob.iglob(f"{path}/"), MAX_LISTED)))  # noqa: PTH207 - the pattern is absolute.


def listed_projects(entries: Iterable[str]) -> list[Path]:
    return list(dict.fromkeys(folder for entry in entries for folder in folders_matching(entry)))[:MAX_LISTED]


def _scan_text(disk: Disk, verdicts: Verdicts, revision: Revision) -> ScanText:
    """A scan that records its dependencies with those of the files read."""
    return partial(verdicts.scan, revision=revision, dependencies=disk.dependencies)
