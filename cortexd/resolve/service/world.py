"""The real world behind a chain: files, probes, history and memory, as far as the caller may see them."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from cortexd.confidence import Source
from cortexd.core.dispatch import Call
from cortexd.core.git import git
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory.claims import (
    BranchClaim,
    CatalogKey,
    Claim,
    PortClaim,
    RemoteClaim,
    SettingClaim,
    Status,
    ThingClaim,
)
from cortexd.memory.ledger import LedgerRecord, Version
from cortexd.memory.service import MemoryService
from cortexd.memory.service.machine import Machine
from cortexd.probes import vitals
from cortexd.probes.known_programs import known_program, satisfies
from cortexd.probes.observations import Unknown, Vitals
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.evidence.world import (
    File,
    LiveCheck,
    Missing,
    SeenListener,
    SeenProgram,
    SeenRepository,
    Setting,
    UnobservableError,
)
from cortexd.resolve.question import Question
from cortexd.resolve.service.caller import Caller, Omissions
from cortexd.resolve.service.files import expanded, named_file, project_settings
from cortexd.resolve.service.passages import docs, notes, said
from cortexd.wiki.service import WikiService

_Seen = TypeVar("_Seen")

_SECONDS = 8
"""No look starts later than this, and each has a limit of its own."""
_SANDBOXED = "the agent's terminal is not on this machine"


class RealWorld:
    """Implements `World`, for one request. What its searches leave out is added to `omissions`."""

    def __init__(
        self, caller: Caller, call: Call, memory: MemoryService, wiki: WikiService, omissions: Omissions
    ) -> None:
        self._caller, self._call, self._memory, self._wiki = caller, call, memory, wiki
        self._omissions = omissions
        self._machine = Machine(caller.search_path, caller.project.root if caller.project else None)
        self._deadline = time.monotonic() + _SECONDS

    def passages(self, source: Source, question: Question) -> Sequence[Passage]:
        with self._looking(barred=False):
            if source is Source.MEMORY:
                return notes(question, self._caller, self._records, self._omissions)
            if source is Source.SESSION:
                return said(question, self._caller, self._omissions)
            return docs(question, self._caller, self._call, self._wiki, self._omissions)

    def check(self, note: str) -> Sequence[LiveCheck]:
        with self._probing():
            now = datetime.now(UTC)
            stored = (one for one in self._records if note in one.last_wording)
            # A stored entry's links and witnesses say what has changed since it was written.
            record = next(stored, LedgerRecord("", MemoryFile.MEMORY, now, (Version(note, now),)))
            (entry,) = self._memory.assess(self._call, self._machine, [record])
            start = entry.text.find(note)
            checked = [(one, check) for one, check in entry.checks if start <= one.span[0] < start + len(note)]
            shown = [(mention, check) for mention, check in checked if self._may_show(mention.claim)]
            found = []
            for mention, check in shown:
                moved_to = check.correction if isinstance(mention.claim, PortClaim) else None
                holds = check.status is Status.CONFIRMED
                # With a check kept from the caller, the rest cannot vouch for the note.
                if check.status is Status.CONTRADICTED or (holds and shown == checked):
                    found.append(LiveCheck(entry.text[slice(*mention.span)], holds, check.observed, moved_to))
            return found

    def program(self, name: str) -> SeenProgram:
        with self._probing():
            is_known = known_program(name) is not None
            if name.startswith("@") or "/" in name:  # A scoped package, which no command is named after.
                return SeenProgram(name, None)
            found = next(iter(_known(self._machine.program(name)).executables), None)
            return (
                SeenProgram(name, found.path, found.version, is_known)
                if found
                else SeenProgram(name, None, None, is_known)
            )

    def meets(self, program: SeenProgram, version: str) -> bool:
        return satisfies(program.version or "", version, program.name.lower())

    def package_version(self, name: str) -> str | None:
        with self._reading():
            return self._caller.project.package_version(name) if self._caller.project else None

    def listeners(self) -> Sequence[SeenListener]:
        project = self._caller.project
        with self._probing():
            return [
                SeenListener(
                    one.port, one.process, one.command, bool(project and one.cwd and project.holds(Path(one.cwd)))
                )
                for one in _known(self._machine.listeners()).all
                if not one.udp
            ]

    def may_be(self, listener: SeenListener, service: str) -> bool:
        with self._probing():
            return self._machine.check(PortClaim(listener.port, service=service)).status is Status.CONFIRMED

    def is_running(self, name: str) -> bool:
        with self._probing():
            return vitals.is_running(name)

    def file(self, name: str) -> File | Missing:
        with self._reading(name):
            return named_file(name, self._caller, self._omissions)

    def settings(self) -> Sequence[Setting]:
        with self._reading():
            return project_settings(self._caller, self._omissions)

    def repository(self) -> SeenRepository:
        with self._reading():
            root = self._caller.required_project().root
            if not os.path.lexists(root / ".git"):
                raise UnobservableError("the project is not a git repository")
            found = _known(self._machine.repository(str(root)))
            commit = git(root, "log", "-1", "--format=%h %s (%cs)", timeout=2)
            status = git(root, "status", "--porcelain", timeout=2)
            changed = (
                None if status is None else tuple(self._caller.clean(line[3:]) for line in status.splitlines()[:20])
            )
            remotes = tuple(f"{name} {url}" for name, url in found.remotes)
            return SeenRepository(found.branch, remotes, commit and self._caller.clean(commit.strip()), changed)

    def vitals(self) -> Vitals:
        with self._probing():
            return vitals.vitals(self._caller.cwd or Path.home())

    def platform(self) -> str | None:
        return self._caller.chat.platform if self._caller.chat else None

    @cached_property
    def _records(self) -> list[LedgerRecord]:
        return [one for one in self._memory.records(self._call) if (one.origin or one.file) in self._caller.memories]

    def _probing(self) -> AbstractContextManager[None]:
        return self._looking(barred=self._caller.is_sandboxed)

    def _reading(self, name: str = "") -> AbstractContextManager[None]:
        return self._looking(name, barred=not self._caller.may_read_files)

    @contextmanager
    def _looking(self, name: str = "", *, barred: bool) -> Iterator[None]:
        if barred:
            raise UnobservableError(_SANDBOXED)
        if time.monotonic() > self._deadline:
            raise UnobservableError("the time for looking ran out")
        try:
            yield
        except (UnreadableError, OSError, ValueError) as error:
            raise UnobservableError(f"{name}: {error}" if name else str(error)) from error

    def _may_show(self, claim: Claim) -> bool:
        """Checking these claims reads a file, and what was observed quotes it."""
        read = claim.catalog if isinstance(claim, ThingClaim) else claim
        if self._caller.chat is None or not isinstance(read, SettingClaim | BranchClaim | RemoteClaim | CatalogKey):
            return True
        return not read.path or (self._caller.project is not None and self._caller.project.holds(expanded(read.path)))


def _known(seen: _Seen | Unknown) -> _Seen:
    if isinstance(seen, Unknown):
        raise UnobservableError(seen.reason)
    return seen
