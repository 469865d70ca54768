"""The machine as one agent sees it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from cortexd.memory.checks import checked, judge
from cortexd.memory.claims import (
    Check,
    Claim,
    Mention,
    PathClaim,
    PortClaim,
    ProgramClaim,
    SettingClaim,
    VersionClaim,
)
from cortexd.memory.extraction import mentions
from cortexd.probes import paths, ports, programs
from cortexd.probes.deadline import Probe, gather
from cortexd.probes.observations import Installation, Listeners, Observation, Repository, Unknown


@dataclass(frozen=True, slots=True)
class Machine:
    """Each method looks afresh, blocks for `seconds` at most, and gives `Unknown` rather than raising."""

    search_path: str = field(default_factory=lambda: os.environ.get("PATH", os.defpath))
    """The agent's PATH."""
    project: Path | None = None
    """No program inside it is run."""
    local: bool = True
    """False when the agent's terminal is a container or another host, about which this machine proves nothing."""
    home: Path = field(default_factory=Path.home)
    """What `~` means."""
    seconds: float = 4

    def check(self, claim: Claim) -> Check:
        return judge(claim, self.observe([claim])[claim])

    def check_text(self, text: str) -> list[tuple[Mention, Check]]:
        """Each claim that a note makes, with what came of it."""
        found = mentions(text)
        return checked(found, self.observe(mention.claim for mention in found if not mention.excuse))

    def observe(self, claims: Iterable[Claim]) -> dict[Claim, Observation]:
        """What bears on each claim. Claims share probes, and probes run side by side."""
        probes = {claim: self._probe_for(claim) for claim in claims}
        return dict(zip(probes, self._run(list(probes.values())), strict=True))

    def listeners(self) -> Listeners | Unknown:
        return cast("Listeners | Unknown", self._one(Probe(ports.listeners)))

    def program(self, name: str) -> Installation | Unknown:
        """Any name is looked for on PATH; only allowlisted programs are asked for their version."""
        return cast("Installation | Unknown", self._one(self._program_probe(name, with_version=True)))

    def repository(self, path: str) -> Repository | Unknown:
        return cast("Repository | Unknown", self._one(Probe(paths.repository, (self.expanded(path),))))

    def expanded(self, path: str) -> Path:
        return Path(self._absolute(path))

    def _probe_for(self, claim: Claim) -> Probe:
        match claim:
            case PortClaim():
                return Probe(ports.listeners)
            case ProgramClaim() | VersionClaim():
                return self._program_probe(claim.program, with_version=isinstance(claim, VersionClaim))
            case PathClaim():
                return Probe(paths.path_state, tuple(map(self._absolute, (claim.path, *claim.other_readings))))
            case SettingClaim():
                return Probe(paths.file_text, (self.expanded(claim.path),))
            case _:
                return Probe(paths.repository, (self.expanded(claim.path),))

    def _program_probe(self, name: str, *, with_version: bool) -> Probe:
        return Probe(programs.installation, (name, self.search_path, self.home, self.project, with_version))

    def _absolute(self, path: str) -> str:
        return f"{self.home}{path[1:]}" if path == "~" or path.startswith("~/") else path

    def _one(self, probe: Probe) -> Observation:
        return self._run([probe])[0]

    def _run(self, probes: Sequence[Probe]) -> list[Observation]:
        if not self.local:
            return [Unknown("the agent's terminal is not on this machine")] * len(probes)
        return gather(probes, self.seconds)
