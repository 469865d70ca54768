"""The memory routes."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from cachetools import LRUCache

from cortexd.context.store import directory_in_hand
from cortexd.core.dispatch import Call, Shared, absolute_path, operation
from cortexd.core.freshness import Disk
from cortexd.core.locks import Locks
from cortexd.hosts.hermes.memories import memory_path
from cortexd.hosts.hermes.memory_format import MemoryFile, render
from cortexd.memory import report
from cortexd.memory.extraction import MAX_CHARS, mentions
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.service.checkpoints import recovery_path, save_checkpoint
from cortexd.memory.service.editing import Editor
from cortexd.memory.service.indicators import stale_sources
from cortexd.memory.service.messages import CheckpointReply, CheckpointRequest, Fullness, MemoryReply, MemoryRequest
from cortexd.memory.service.surveys import MAX_ENTRIES, Survey, Watch, announce, present_records, survey
from cortexd.memory.settings import MemorySettings
from cortexd.memory.store import AgentEnvironment
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.text.paths import path_text
from cortexd.text.wording import count

MAX_WATCHED_HOMES = 16
_TIMER_BUDGET = 0.005
"""Seconds of CPU for each tick of the timer, on average."""


class MemoryService(ScanningService):
    def __init__(self, shared: Shared, verdicts: Verdicts) -> None:
        super().__init__(shared, verdicts)
        self._surveying = Locks()
        self._lock = threading.Lock()
        self._watches: LRUCache[Path, Watch] = LRUCache(MAX_WATCHED_HOMES)

    @operation("/v1/memory")
    def memory(self, request: MemoryRequest, call: Call) -> MemoryReply:
        """Each memory entry, checked against the machine as it is now."""
        project = str(absolute_path(request.cwd, "cwd")) if request.cwd else None
        surroundings = AgentEnvironment(request.search_path, project, request.sandboxed)
        found = self.survey(call, surroundings if surroundings != AgentEnvironment() else None)
        return MemoryReply(
            report.entries(found.assessments, lambda text: self.verdicts.scan(text, call.revision), found.at),
            tuple(_fullness(found, call.home, file) for file in MemoryFile),
            stale_sources(call.home, found.machine) if request.staleness else None,
        )

    @operation("/v1/checkpoint")
    def checkpoint(self, request: CheckpointRequest, call: Call) -> CheckpointReply:
        """Record where the work stands, as a checkpoint and as SESSION_RECOVERY.md."""
        cwd = directory_in_hand(self.shared.store, call.home, request.session_id, request.cwd)
        project = str(absolute_path(cwd, "cwd")) if cwd else None
        if (
            not request.note
            and request.session_id
            and not call.revision.config.section(MemorySettings).automatic_checkpoints
        ):
            return CheckpointReply(None, None)
        path = save_checkpoint(request, call.home, project)
        if request.note:  # A session's checkpoint comes on every turn, and would crowd the journal.
            self.shared.journal.record("memory", f"a checkpoint was saved as {path}", path=path)
        return CheckpointReply(path_text(path), path_text(recovery_path(call.home)))

    def survey(self, call: Call, surroundings: AgentEnvironment | None = None) -> Survey:
        """One at a time for each home, so that each change is announced once and in order."""
        with self._surveying[call.home]:
            with self._lock:
                previous = self._watches.get(call.home)
            found = survey(self.shared.store, call.home, surroundings, previous.survey if previous else None)
            if previous and (previous.survey.assessments, found.before) == (found.assessments, found.after):
                previous.survey = found
                return found
            watch = Watch(found)
            with self._lock:
                self._watches[call.home] = watch
            if previous is None or previous.disk.directories != watch.disk.directories:
                self.shared.rewatch.set()
            announce(self.shared, call, found, is_first=previous is None)
        return found

    def records(self, call: Call) -> list[LedgerRecord]:
        """The entries as they stand, with their dates and without any live check."""
        return present_records(self.shared.store, call.home)

    def editor(self, call: Call) -> Editor:
        return Editor(self.shared, call)

    def warm_up(self, call: Call) -> None:
        mentions("")

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        with self._lock:
            watches = {call.home: None} | dict(self._watches)
        for home, watch in watches.items():
            look = partial(self.survey, replace(call, home=home))
            if watch and changed is None:
                watch.tick(look, _TIMER_BUDGET / len(watches))
            elif watch is None or watch.is_touched_by(changed or set()):
                look()

    def watched(self) -> Iterable[Disk]:
        with self._lock:
            return [watch.disk for watch in self._watches.values()]


def _fullness(found: Survey, home: Path, file: MemoryFile) -> Fullness:
    contents = found.contents[file]
    texts, notices = contents.entries or (), [contents.notice] if contents.notice else []
    if len(texts) > MAX_ENTRIES:
        notices.append(f"only the first {MAX_ENTRIES} of its {len(texts)} entries are checked")
    if long := sum(len(text) > MAX_CHARS for text in texts):
        notices.append(f"only the first {MAX_CHARS:,} characters of {count(long, 'entry', 'entries')} are checked")
    path, limit = path_text(memory_path(home, file)), found.config.memory_limits[file]
    return Fullness(file, path, len(render(texts)), limit, "; ".join(notices) or None)
