"""The changes on disk that are worth a new survey, and how often the timer makes one."""

import os
import resource
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from cortexd.core.freshness import Disk
from cortexd.memory.claims import BranchClaim, PathClaim, RemoteClaim, SettingClaim, ThingClaim
from cortexd.memory.links import Link
from cortexd.memory.service.surveys import Survey
from cortexd.probes.observations import Catalog

_MAX_LIGHT_TICKS = 4


class Watch:
    def __init__(self, survey: Survey, earlier: "Watch | None") -> None:
        self.survey = survey
        self._light_ticks = 0
        self._read = set(survey.sources.paths)
        self._existed: dict[Path, bool] = {}
        # What has gone is no longer in its catalog, and is watched where it was.
        self._places: dict[ThingClaim, Path] = {}
        for link in (link for assessment in survey.assessments for link in assessment.record.links):
            if isinstance(claim := link.claim, ThingClaim):
                place = _place_of(claim, survey) or (earlier._places.get(claim) if earlier else None)
                if place:
                    self._places[claim] = place
            elif isinstance(claim, PathClaim):
                for path in self._near(claim.path):
                    self._existed[path] = claim.exists == (link.broken_at is None)
            else:
                self._read.update(self._files_behind(link))
        self._read.update(self._places.values())
        self.disk = Disk()
        self.disk.directories = {path.parent: True for path in (*sorted(self._read), *self._existed)}
        self._folder = survey.folder.path if survey.folder.path in self._read else None
        """Its listing matters, so a new file in it does."""
        self._leading_there = {parent for path in (*self._read, *self._existed) for parent in path.parents}

    def tick(self, check: Callable[[], object], budget: float) -> None:
        """Calls `check` if anything has changed.

        After a tick that costs more CPU than `budget`, the next few leave out ports and versions. That delays an event,
        and never an answer. Files are always looked at, since a tick also covers the moment before a watch is set.
        """
        started, is_light = _cpu_seconds(), self._light_ticks > 0
        if not self.survey.still_holds(files_only=is_light):
            check()
        spent = int((_cpu_seconds() - started) / budget)
        self._light_ticks = self._light_ticks - 1 if is_light else min(spent, _MAX_LIGHT_TICKS)

    def is_touched_by(self, changed: set[Path]) -> bool:
        """A log that an entry merely names may be written all day without a new survey."""
        return any(
            os.path.lexists(path) != self._existed[path]
            if path in self._existed and path not in self._read
            else path in self._read or path in self._leading_there or path.parent == self._folder
            for path in changed
        )

    def _files_behind(self, link: Link) -> Iterator[Path]:
        match link.claim:
            case SettingClaim(path):
                yield from self._near(path)
            case BranchClaim(path) | RemoteClaim(path):
                yield from (top / ".git" / name for top in self._near(path) for name in ("HEAD", "config"))

    def _near(self, written: str) -> Iterator[Path]:
        """Folders outside the home are often busy (`/var/log`) or on mounts that can hang. The timer covers them."""
        machine = self.survey.machine
        path = machine.expanded(written)
        if not {machine.home, *machine.memory.reference_folders()}.isdisjoint(path.parents):
            yield path


def _place_of(claim: ThingClaim, survey: Survey) -> Path | None:
    catalog = survey.seen.get(claim.catalog)
    thing = catalog.find(claim.key) if isinstance(catalog, Catalog) else None
    return thing.path if thing else None


def _cpu_seconds() -> float:
    """With that of the version commands."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
