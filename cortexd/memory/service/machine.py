"""The machine as one agent sees it."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import cast

from cortexd.hosts.agents import Agent
from cortexd.hosts.protocol import MemoryFolder
from cortexd.hosts.registry import host_for
from cortexd.memory.assessment import Assessment, Assessor, MachineSnapshot
from cortexd.memory.checks import judge
from cortexd.memory.claims import (
    CatalogKey,
    CatalogKind,
    Check,
    Lookup,
    MemoryClaim,
    MovedPath,
    PathClaim,
    PortClaim,
    ProgramClaim,
    SettingClaim,
    VersionClaim,
    lookup_of,
)
from cortexd.memory.ledger import LedgerRecord
from cortexd.probes import catalogs, paths, ports, programs, projects
from cortexd.probes.deadline import Probe, gather
from cortexd.probes.observations import (
    Catalog,
    Installation,
    Listeners,
    NewPlace,
    Observation,
    PathState,
    Repository,
    Unknown,
)
from cortexd.text.digest import digest
from cortexd.text.paths import path_text

_AGENTS_OWN = (CatalogKind.SKILLS, CatalogKind.JOBS, CatalogKind.CONFIG, CatalogKind.ENV, CatalogKind.PROFILES)
"""These are where the agent itself runs, wherever its terminal is."""
_CATALOG_PROBES: dict[CatalogKind, Callable[[Path], Observation]] = {
    CatalogKind.SHELL: catalogs.shell_variables,
    CatalogKind.UNITS: catalogs.user_units,
    CatalogKind.GIT_IDENTITY: catalogs.git_identity,
    CatalogKind.FILE: catalogs.settings_file,
    CatalogKind.PROJECT: projects.project,
    CatalogKind.REPOSITORY: paths.repository,
}
_NOT_HERE = Unknown("the agent's terminal is not on this machine")
_MAX_ROUNDS = 6


@dataclass(frozen=True, slots=True)
class Machine:
    """Each method looks afresh, and gives `Unknown` rather than raising or waiting for more than `seconds`."""

    search_path: str = field(default_factory=lambda: os.environ.get("PATH", os.defpath))
    """The agent's PATH."""
    project: Path | None = None
    """No program inside it is run."""
    local: bool = True
    """False when the agent's terminal is a container or another host, about which this machine proves nothing."""
    home: Path = field(default_factory=Path.home)
    """What `~` means."""
    memory: MemoryFolder = field(default_factory=lambda: host_for(Agent.HERMES).memory(None))
    """It gives the agent's own folders and set-up."""
    seconds: float = 4

    def check(self, claim: MemoryClaim) -> Check:
        lookup = lookup_of(claim)
        return judge(claim, self.observe([lookup])[lookup])

    def assess(
        self, records: Sequence[LedgerRecord], now: datetime, expected: Iterable[Lookup] = ()
    ) -> tuple[tuple[Assessment, ...], dict[Lookup, Observation]]:
        """The assessments, and the observations that decided them. `expected` lookups are made in the first round."""
        folders = [self.abbreviated(folder) for folder in self.memory.reference_folders()]
        project = self.abbreviated(self.memory.project) if self.memory.project else None
        deadline = time.monotonic() + self.seconds
        seen = self.observe(expected)
        snapshot = MachineSnapshot(seen, now, digest(self.search_path)[:12], str(self.home), folders, project)
        assessors: dict[int, Assessor] = {}
        waiting = list(range(len(records)))
        for _ in range(_MAX_ROUNDS):
            assessors |= {at: Assessor(records[at], snapshot) for at in waiting}
            missing = {at: [one for one in assessors[at].lookups() if one not in seen] for at in waiting}
            if not (waiting := [at for at in waiting if missing[at]]):
                break
            seen |= self.observe((one for found in missing.values() for one in found), deadline - time.monotonic())
        used = {one: seen[one] for assessor in assessors.values() for one in assessor.lookups() if one in seen}
        lasting: dict[Lookup, Observation] = {
            one: found for one, found in used.items() if not isinstance(one, MovedPath)
        }
        return tuple(assessor.assessment() for assessor in assessors.values()), lasting

    def observe(self, lookups: Iterable[Lookup], seconds: float | None = None) -> dict[Lookup, Observation]:
        """Lookups share probes, and probes run side by side."""
        wanted = list(dict.fromkeys(lookups))
        probes = {one: self._probe_for(one) for one in wanted if self.local or _is_agents_own(one)}
        found = gather(list(probes.values()), self.seconds if seconds is None else seconds)
        return dict.fromkeys(wanted, _NOT_HERE) | dict(zip(probes, found, strict=True))

    def listeners(self) -> Listeners | Unknown:
        return cast("Listeners | Unknown", self._one(PortClaim(0)))

    def program(self, name: str) -> Installation | Unknown:
        """Any name is looked for on PATH; only allowlisted programs are asked for their version."""
        return cast("Installation | Unknown", self._one(VersionClaim(name, "")))

    def repository(self, path: str) -> Repository | Unknown:
        return cast("Repository | Unknown", self._one(CatalogKey(CatalogKind.REPOSITORY, path)))

    def expanded(self, path: str) -> Path:
        return Path(self._absolute(path))

    def abbreviated(self, path: Path) -> str:
        return path_text(f"~/{path.relative_to(self.home)}" if self.home in path.parents else path)

    def _one(self, lookup: Lookup) -> Observation:
        return self.observe([lookup])[lookup]

    def _probe_for(self, lookup: Lookup) -> Probe:
        match lookup:
            case PathClaim():
                return Probe(self._path_state, tuple(map(self._absolute, (lookup.path, *lookup.other_readings))))
            case CatalogKey():
                return self._catalog_probe(lookup)
            case PortClaim():
                return Probe(ports.listeners)
            case ProgramClaim() | VersionClaim():
                arguments = (lookup.program, self.search_path, self.home, self.project)
                return Probe(programs.installation, (*arguments, isinstance(lookup, VersionClaim)))
            case SettingClaim():
                return Probe(paths.file_text, (self.expanded(lookup.path),))
            case MovedPath():
                return Probe(self._new_place, (lookup,))
        return Probe(paths.repository, (self.expanded(getattr(lookup, "path", "")),))

    def _catalog_probe(self, key: CatalogKey) -> Probe:
        if key.kind is CatalogKind.COMMANDS:
            return Probe(programs.commands, (self.search_path,))
        if key.kind in _AGENTS_OWN:
            return own[1] if (own := self.memory.catalogs().get(key.kind)) else Probe(_unknown_to_the_host)
        return Probe(_CATALOG_PROBES[key.kind], (self.expanded(key.path) if key.path else self.home,))

    def _path_state(self, *readings: str) -> PathState | Unknown:
        """A file of the project may be on a branch that only one of its worktrees has."""
        state, inside = paths.path_state(*readings), f"{self.memory.project}/"
        if state == PathState(exists=False) and self.memory.project and readings[0].startswith(inside):
            for checkout in self.memory.other_checkouts():
                there = paths.path_state(*(one.replace(inside, f"{checkout}/", 1) for one in readings))
                if isinstance(there, PathState) and there.exists:
                    return there
        return state

    def _new_place(self, moved: MovedPath) -> NewPlace:
        found = paths.new_place(self.expanded(moved.path), moved.identity, self.home)
        return NewPlace(self.abbreviated(found) if found else None)

    def _absolute(self, path: str) -> str:
        return f"{self.home}{path[1:]}" if path == "~" or path.startswith("~/") else path


@cache
def _unknown_to_the_host() -> Catalog:
    return Catalog(has_others=True)


def _is_agents_own(lookup: Lookup) -> bool:
    return isinstance(lookup, CatalogKey) and lookup.kind in _AGENTS_OWN
