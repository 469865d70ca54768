"""A project or a SOUL.md on the real disk, with its text scanned under the config in force."""

from functools import partial
from pathlib import Path

from cortexd.context.files import ScanText
from cortexd.context.project import Project
from cortexd.context.settings import ContextSettings
from cortexd.context.soul import Soul, load_soul
from cortexd.core.disk import Disk
from cortexd.core.revisions import Revision
from cortexd.scan.service.verdicts import Verdicts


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
    return Project(
        directory, disk, scan_text, settings or revision.config.section(ContextSettings), Path.home(), is_audit=is_audit
    )


def open_soul(home: Path, disk: Disk, verdicts: Verdicts, revision: Revision, max_chars: int | None = None) -> Soul:
    return load_soul(
        home,
        disk,
        _scan_text(disk, verdicts, revision),
        max_chars or revision.config.section(ContextSettings).max_chars,
    )


def _scan_text(disk: Disk, verdicts: Verdicts, revision: Revision) -> ScanText:
    """What a verdict rests on is noted with the files that were read."""
    return partial(verdicts.scan, revision=revision, dependencies=disk.dependencies)
