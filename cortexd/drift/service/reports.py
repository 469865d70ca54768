"""Checks of whole projects, kept while their folders, manifests and files are unchanged. Sessions start often."""

import re
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

from cachetools import LRUCache

from cortexd.context.service.projects import with_hermes_limits
from cortexd.context.settings import ContextSettings
from cortexd.core.dispatch import Call
from cortexd.core.folders import is_home_or_above
from cortexd.core.freshness import Dependencies, Disk
from cortexd.core.locks import Locks
from cortexd.drift.service import DriftService
from cortexd.drift.service.messages import CheckReport
from cortexd.errors import UnreadableError
from cortexd.text.paths import DEPENDENCY_FOLDERS

MAX_FOLDERS = 5_000
_MAX_KEPT = 32
_NOT_ENTERED = DEPENDENCY_FOLDERS | {".git", "target", "dist", "build"}
_MAY_BE_READ = re.compile(r"(?i)\.(?:mdc?|mk|just|toml)$|^(?:package\.json|(?:gnu)?makefile|\.?justfile|\.gitignore)$")


class Reports:
    def __init__(self, drift: DriftService) -> None:
        self._drift, self._checking, self._lock = drift, Locks(), threading.Lock()
        self._kept: LRUCache[tuple[Path, int, int, int], tuple[Dependencies, CheckReport]] = LRUCache(_MAX_KEPT)

    def of(self, root: Path, call: Call) -> CheckReport:
        limits = with_hermes_limits(call.revision.config.section(ContextSettings), call.home)
        key = (root, call.revision.number, limits.max_chars, limits.hint_max_chars)
        with self._checking[root]:
            with self._lock:
                kept = self._kept.get(key)
            if not (kept and kept[0].are_unchanged()):
                kept = self._checked(root, call)
                with self._lock:
                    self._kept[key] = kept
            return kept[1]

    def _checked(self, root: Path, call: Call) -> tuple[Dependencies, CheckReport]:
        disk = _walked(root)
        report = self._drift.check(root, call)
        for path in [file.path for file in report.files] + [skip.path for skip in report.skipped]:
            disk.depend_on(Path(path))
        for file in (one for one in report.files if one.findings):
            with suppress(UnreadableError):  # The scan records whether the user trusts it.
                self._drift.verdicts.scan(disk.read(Path(file.path)).text, call.revision, disk.dependencies)
        return disk.dependencies, report


def is_a_project(folder: Path) -> bool:
    """A hidden folder outside any repository is an agent's own, whose files are about every project."""
    is_own = any(part.startswith(".") for part in folder.parts[-2:]) and not (folder / ".git").exists()
    return folder.is_dir() and not (is_own or is_home_or_above(folder))


def _walked(root: Path) -> Disk:
    disk, waiting, entered = Disk(), deque([root]), 0
    for name in ("index", "logs/HEAD"):
        disk.dependencies.observe_content(root / ".git" / name)
    while waiting and (entered := entered + 1) <= MAX_FOLDERS:
        folder = waiting.popleft()
        with suppress(UnreadableError):
            for name, is_folder in disk.entries(folder):
                if is_folder and name not in _NOT_ENTERED:
                    waiting.append(folder / name)
                elif _MAY_BE_READ.search(name):
                    disk.dependencies.observe_content(folder / name)
    return disk
