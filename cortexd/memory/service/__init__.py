"""The memory routes."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from cachetools import LRUCache

from cortexd.context.service import ContextService
from cortexd.context.store import directory_in_hand
from cortexd.core.dispatch import Call, Shared, absolute_path, operation
from cortexd.core.freshness import Disk
from cortexd.core.locks import Locks
from cortexd.errors import BadInputError
from cortexd.hosts.hermes.home import require_home
from cortexd.hosts.hermes.memories import memory_path
from cortexd.hosts.hermes.memory_format import LOADED_FILES, MemoryFile, render
from cortexd.memory import notes, refusals, report
from cortexd.memory.assessment import Assessment
from cortexd.memory.extraction.note import MAX_CHARS
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.service.chat import ChatCommand, PendingChanges
from cortexd.memory.service.checkpoints import recovery_path, save_checkpoint
from cortexd.memory.service.editing import Editor
from cortexd.memory.service.events import announce, report_health
from cortexd.memory.service.indicators import stale_sources
from cortexd.memory.service.machine import Machine
from cortexd.memory.service.messages import (
    AgentsWorld,
    ArchiveReply,
    ArchiveRequest,
    CheckpointReply,
    CheckpointRequest,
    Fullness,
    MemoryCommandReply,
    MemoryCommandRequest,
    MemoryReply,
    MemoryRequest,
    NotesReply,
    NotesRequest,
)
from cortexd.memory.service.surveys import MAX_ENTRIES, Survey, read_files, survey
from cortexd.memory.service.telling import Teller
from cortexd.memory.service.watching import Watch
from cortexd.memory.settings import MemorySettings
from cortexd.memory.store import AgentEnvironment
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.scan.verdict import Scan, Verdict
from cortexd.text.paths import path_text
from cortexd.text.wording import count

MAX_WATCHED_HOMES = 16
_TIMER_BUDGET = 0.005
"""Seconds of CPU for each tick of the timer, on average."""


class MemoryService(ScanningService):
    def __init__(
        self, shared: Shared, verdicts: Verdicts, context: ContextService, is_chatter: Callable[[str], bool]
    ) -> None:
        super().__init__(shared, verdicts)
        self._context, self._is_chatter = context, is_chatter
        self._surveying = Locks()
        self._lock = threading.Lock()
        self._watches: LRUCache[Path, Watch] = LRUCache(MAX_WATCHED_HOMES)
        self._pending = PendingChanges()

    @operation("/v1/memory")
    def memory(self, request: MemoryRequest, call: Call) -> MemoryReply:
        """Each memory entry, checked against the machine as it is now."""
        found = self.survey(call, _surroundings(request), with_archive=True)
        return MemoryReply(
            entries=self.entries(call, found),
            files=tuple(_fullness(found, call.home, file) for file in LOADED_FILES),
            stale=stale_sources(call.home, found.machine) if request.staleness else None,
            archived=report.entries(found.archived, {}, partial(self._scan, call), found.at),
            losses=found.after.losses,
            notices=tuple(map(path_text, found.notices)),
        )

    @operation("/v1/memory/notes")
    def notes(self, request: NotesRequest, call: Call) -> NotesReply:
        """What the agent should be told of its memory, with a message or a tool call."""
        with self._lock:
            watch = self._watches.get(call.home)
        if request.arguments and watch and not notes.names_a_link(watch.survey.assessments, request.arguments):
            return NotesReply((), ())
        found = self.survey(call, _surroundings(request))
        teller = Teller(self.shared.store, found, request.memories, request.session_id, partial(self._is_clean, call))
        if request.arguments:
            return NotesReply(teller.for_call(request.arguments), ())
        return NotesReply(teller.for_message(request.message, self._is_chatter), found.after.losses)

    @operation("/v1/memory/archive")
    def archive(self, request: ArchiveRequest, call: Call) -> ArchiveReply:
        """Keep the facts that a full memory refused in one turn, unless a retry saved them."""
        if any(write.file is MemoryFile.ARCHIVE for write in request.writes):
            raise BadInputError(f"file must be one of {', '.join(LOADED_FILES)}")
        require_home(call.home)
        contents = read_files(self.shared.store, call.home).contents
        lost = refusals.lost(request.writes, [text for one in contents.values() for text in one.entries or ()])
        self.editor(call).archive([(write.text, write.file, "it was full") for write in lost])
        if lost:
            message = f"archived {count(len(lost), 'write')} that a full memory refused"
            self.shared.journal.decision(
                "memory", message, call.revision.number, path=memory_path(call.home, MemoryFile.ARCHIVE)
            )
            self.survey(call)
        return ArchiveReply(tuple(write.file for write in lost))

    @operation("/v1/memory/command")
    def command(self, request: MemoryCommandRequest, call: Call) -> MemoryCommandReply:
        """Run a subcommand of /cortex memory, and give its answer as text."""
        found = self.survey(call, _surroundings(request), with_archive=True)
        entries, is_clean = partial(self.entries, call, found), partial(self._is_clean, call)
        chat = (call.home, request.chat)
        command = ChatCommand(self.editor(call), found, entries, is_clean, found.config.memories, self._pending, chat)
        return MemoryCommandReply(command.run(request.args))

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

    def survey(self, call: Call, surroundings: AgentEnvironment | None = None, *, with_archive: bool = False) -> Survey:
        """One at a time for each home, so that each change is announced once and in order."""
        with self._surveying[call.home]:
            with self._lock:
                previous = self._watches.get(call.home)
            last = previous.survey if previous else None
            found = survey(self.shared.store, call.home, surroundings, last, with_archive=with_archive)
            report_health(self.shared, call.home, found)
            if previous and (previous.survey.assessments, found.before) == (found.assessments, found.after):
                previous.survey = found
                return found
            watch = Watch(found, previous)
            with self._lock:
                followed = set(self._watches)
                self._watches[call.home] = watch
                dropped = followed - set(self._watches)
            for home in dropped:
                report_health(self.shared, home, None)
            if previous is None or previous.disk.directories != watch.disk.directories:
                self.shared.rewatch.set()
            announce(self.shared, call, found, is_first=previous is None)
        return found

    def entries(self, call: Call, found: Survey, cwd: Path | None = None) -> tuple[report.Entry, ...]:
        """`cwd` is a project whose context files count as loaded, besides the agent's own."""
        project = found.after.surroundings.project
        folders = [folder for folder in (Path(project) if project else None, cwd) if folder and folder.is_dir()]
        standing = self._context.standing_texts(call, folders) if found.assessments else {}
        return report.entries(found.assessments, standing, partial(self._scan, call), found.at)

    def records(self, call: Call) -> list[LedgerRecord]:
        """The entries as they stand, the archive's included, with their dates and without any live check."""
        files = read_files(self.shared.store, call.home)
        return [*files.present(*MemoryFile), *files.untracked]

    def assess(self, call: Call, machine: Machine, records: Sequence[LedgerRecord]) -> tuple[Assessment, ...]:
        """In another caller's world. Nothing is stored."""
        return replace(machine, agent_home=call.home).assess(records, datetime.now(UTC))[0]

    def editor(self, call: Call) -> Editor:
        return Editor(self.shared, call)

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        with self._lock:
            watches = {call.home: None} | dict(self._watches)
        for home, watch in watches.items():
            check = partial(self.survey, replace(call, home=home))
            if watch and changed is None:
                watch.tick(check, _TIMER_BUDGET / len(watches))
            elif watch is None or watch.is_touched_by(changed or set()):
                check()

    def watched(self) -> Iterable[Disk]:
        with self._lock:
            return [watch.disk for watch in self._watches.values()]

    def _scan(self, call: Call, text: str) -> Scan:
        return self.verdicts.scan(text, call.revision)

    def _is_clean(self, call: Call, text: str) -> bool:
        return self._scan(call, text).verdict is Verdict.CLEAN


def _surroundings(request: AgentsWorld) -> AgentEnvironment | None:
    """None when the request says nothing of them, so that those last given count."""
    project = str(absolute_path(request.cwd, "cwd")) if request.cwd else None
    given = AgentEnvironment(request.search_path, project, request.sandboxed)
    return None if given == AgentEnvironment() else given


def _fullness(found: Survey, home: Path, file: MemoryFile) -> Fullness:
    contents = found.files.contents[file]
    texts, notices = contents.entries or (), [contents.notice] if contents.notice else []
    if len(texts) > MAX_ENTRIES:
        notices.append(f"only the first {MAX_ENTRIES} of its {len(texts)} entries are checked")
    if long := sum(len(text) > MAX_CHARS for text in texts):
        notices.append(f"only the first {MAX_CHARS:,} characters of {count(long, 'entry', 'entries')} are checked")
    path, limit = path_text(memory_path(home, file)), found.config.memory_limits[file]
    return Fullness(file, path, len(render(texts)), limit, "; ".join(notices) or None)
