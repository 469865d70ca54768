"""Which changes on disk are worth another look at a home's memory. The timer covers ports, programs and the rest."""

import os
import resource
import time
from collections.abc import Callable
from pathlib import Path

from cortexd.core.disk import Disk
from cortexd.memory.claims import BranchClaim, PathClaim, SettingClaim, Status
from cortexd.memory.service.surveys import Survey

_MAX_TICKS_SKIPPED = 4


class Watch:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._ticks_to_skip = 0
        self._read = set(survey.sources.paths)
        self._existed: dict[Path, bool] = {}
        for mention, check in (pair for assessment in survey.assessments for pair in assessment.checks):
            # Folders outside the home are often busy (`/var/log`) or on mounts that can hang.
            if check.status is Status.UNCHECKED or not getattr(mention.claim, "path", "").startswith("~/"):
                continue
            match mention.claim:
                case PathClaim(path, exists):
                    self._existed[survey.machine.expanded(path)] = exists == (check.status is Status.CONFIRMED)
                case SettingClaim(path):
                    self._read.add(survey.machine.expanded(path))
                case BranchClaim(path):
                    self._read.add(survey.machine.expanded(path) / ".git/HEAD")
        self.disk = Disk()
        self.disk.directories = {path.parent: True for path in (*sorted(self._read), *self._existed)}
        self._leading_there = {parent for path in (*self._read, *self._existed) for parent in path.parents}

    def tick(self, look: Callable[[], object], budget: float) -> None:
        """Calls `look` if anything has changed.

        After a tick that costs more CPU than `budget`, some are skipped. That delays an event, and never an answer.
        """
        if self._ticks_to_skip:
            self._ticks_to_skip -= 1
            return
        started = _cpu_seconds()
        if not self.survey.still_holds():
            look()
        self._ticks_to_skip = min(int((_cpu_seconds() - started) / budget), _MAX_TICKS_SKIPPED)

    def is_touched_by(self, changed: set[Path]) -> bool:
        """A log that an entry merely names may be written all day without a second look."""
        return any(
            os.path.lexists(path) != self._existed[path]
            if path in self._existed and path not in self._read
            else path in self._read or path in self._leading_there
            for path in changed
        )


def _cpu_seconds() -> float:
    """With that of the version commands."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
