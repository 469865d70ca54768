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
from cortexd.hosts.agents import Agent
from cortexd.hosts.formats import ARCHIVE, Room
from cortexd.hosts.hermes.home import require_home
from cortexd.hosts.protocol import MemoryFolder
from cortexd.hosts.registry import host_for, requested_host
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
    ArchiveReply,
    ArchiveRequest,
    CheckpointReply,
    CheckpointRequest,
    EnvironmentRequest,
    Fullness,
    MemoryCommandReply,
    MemoryCommandRequest,
    MemoryReply,
    MemoryRequest,
    NotesReply,
    NotesRequest,
)
from cortexd.memory.service.note_selector import NoteSelector
from cortexd.memory.service.surveys import MAX_ENTRIES, Survey, read_files, survey
from cortexd.memory.service.watching import Watch
from cortexd.memory.settings import MemorySettings
from cortexd.memory.store import AgentEnvironment
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.scan.verdict import Scan, Verdict
from cortexd.text.digest import digest
from cortexd.text.paths import path_text
from cortexd.text.wording import count

MAX_WATCHED = 32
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
        self._watches: LRUCache[MemoryFolder, Watch] = LRUCache(MAX_WATCHED)
        self._to_follow: list[MemoryFolder] = []
        self._pending = PendingChanges()

    @operation("/v1/memory")
    def memory(self, request: MemoryRequest, call: Call) -> MemoryReply:
        """Each memory entry, checked against the machine as it is now."""
        environment = _environment(request)
        host = requested_host(request.agent, request.agent_home, call)
        folder = host.memory(Path(request.cwd) if request.cwd else None)
        found = self.survey(call, folder, environment, with_archive=True)
        limited = {folder.path / file for file in found.files.layout.limits}  # Their notice is with their fullness.
        notices = [f"{one.path}: {one.cause}" for one in found.notices() if one.path not in limited]
        for path, scan in self.flagged_outside_entries(call, found).items():
            notices += [f"{path}: line {finding.line} {finding.message}" for finding in scan.findings]
        return MemoryReply(
            entries=self.entries(call, found),
            files=tuple(_fullness(found, file, room) for file, room in found.files.rooms().items()),
            stale=stale_sources(host.home, found.machine) if request.staleness else None,
            archived=report.entries(found.archived, {}, partial(self._scan, call), found.at),
            losses=found.after.losses,
            notices=tuple(map(path_text, notices)),
            is_read_only=folder.is_read_only,
        )

    @operation("/v1/memory/notes")
    def notes(self, request: NotesRequest, call: Call) -> NotesReply:
        """What the agent should be told of its memory, with a message or a tool call."""
        folder = _own(call)
        if request.arguments and not self.may_bear_on(folder, request.arguments):
            return NotesReply((), ())
        selector = self.note_selector(
            call, self.survey(call, folder, _environment(request)), request.session_id, request.memories
        )
        if request.arguments:
            return NotesReply(selector.for_call(request.arguments), ())
        return NotesReply(selector.for_message(request.message, may_remind=True), selector.survey.after.losses)

    @operation("/v1/memory/archive")
    def archive(self, request: ArchiveRequest, call: Call) -> ArchiveReply:
        """Keep the facts that a full memory refused in one turn, unless a retry saved them."""
        require_home(call.home)
        folder = _own(call)
        contents = read_files(self.shared.store, folder).contents
        lost = refusals.lost(request.writes, [text for one in contents.values() for text in one.entries or ()])
        self.editor(call).archive([(write.text, write.file, "it was full") for write in lost])
        if lost:
            message = f"archived {count(len(lost), 'write')} that a full memory refused"
            self.shared.journal.decision("memory", message, call.revision.number, path=folder.path / ARCHIVE)
            self.survey(call, folder)
        return ArchiveReply(tuple(write.file for write in lost))

    @operation("/v1/memory/command")
    def command(self, request: MemoryCommandRequest, call: Call) -> MemoryCommandReply:
        """Run a subcommand of /cortex memory, and give its answer as text."""
        found = self.survey(call, _own(call), _environment(request), with_archive=True)
        entries, is_clean = partial(self.entries, call, found), partial(self._is_clean, call)
        chat = (call.home, request.chat)
        command = ChatCommand(self.editor(call), found, entries, is_clean, self._pending, chat)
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

    def survey(
        self,
        call: Call,
        folder: MemoryFolder,
        environment: AgentEnvironment | None = None,
        *,
        with_archive: bool = False,
    ) -> Survey:
        """One at a time for each memory, so that each change is announced once and in order."""
        with self._surveying[folder.key]:
            with self._lock:
                previous = self._watches.get(folder)
            last = previous.survey if previous else None
            found = survey(self.shared.store, folder, environment, last, with_archive=with_archive)
            report_health(self.shared, found)
            is_same = last and (last.assessments, last.files.layout) == (found.assessments, found.files.layout)
            if previous and is_same and found.before == found.after:
                previous.survey = found
                return found
            watch = Watch(found, previous)
            with self._lock:
                followed = dict(self._watches)
                self._watches[folder] = watch
                dropped = [one for other, one in followed.items() if other not in self._watches]
            for one in dropped:
                report_health(self.shared, one.survey, is_followed=False)
            if previous is None or previous.disk.directories != watch.disk.directories:
                self.shared.rewatch.set()
            announce(self.shared, call, found, is_first=previous is None)
        return found

    def may_bear_on(self, folder: MemoryFolder, arguments: str) -> bool:
        """False if a tool call names nothing that is linked, and so needs no survey."""
        with self._lock:
            watch = self._watches.get(folder)
        return not watch or notes.names_a_link(watch.survey.assessments, arguments)

    def note_selector(
        self, call: Call, found: Survey, session_id: str | None = None, memories: Sequence[str] | None = None
    ) -> NoteSelector:
        seen = found.files.layout.in_use if memories is None else memories
        return NoteSelector(self.shared.store, found, seen, session_id, partial(self._is_clean, call), self._is_chatter)

    def entries(self, call: Call, found: Survey, cwd: Path | None = None) -> tuple[report.Entry, ...]:
        """`cwd` is a project whose context files count as loaded, besides the agent's own."""
        folder, project = found.folder, found.after.environment.project
        places = [one for one in (Path(project) if project else folder.project, cwd) if one and one.is_dir()]
        standing = self._context.standing_texts(call, folder.host, places) if found.assessments else {}

        def is_pointer(record: LedgerRecord) -> bool:
            return record.file == found.files.layout.files[0] and bool(folder.format.pointers(record.last_wording))

        return report.entries(found.assessments, standing, partial(self._scan, call), found.at, is_pointer)

    def flagged_outside_entries(self, call: Call, found: Survey) -> dict[Path, Scan]:
        """An agent also reads the headings, comments and front matter of its memory."""
        flagged = {}
        for file in found.files.layout.files:
            text = rest = found.files.contents[file].text
            for entry in sorted(found.files.contents[file].entries or (), key=len, reverse=True):
                rest = rest.replace(entry, "\n" * entry.count("\n"))
            scan = self.verdicts.scan(rest, call.revision, part_of=digest(text))
            if scan.verdict is not Verdict.CLEAN:
                flagged[found.folder.path / file] = scan
        return flagged

    def records(self, call: Call) -> list[LedgerRecord]:
        """The entries as they stand, the archive's included, with their dates and without any live check."""
        files = read_files(self.shared.store, _own(call))
        return [*files.present(*files.contents), *files.untracked]

    def assess(self, call: Call, machine: Machine, records: Sequence[LedgerRecord]) -> tuple[Assessment, ...]:
        """In another caller's world. Nothing is stored."""
        return replace(machine, memory=_own(call)).assess(records, datetime.now(UTC))[0]

    def editor(self, call: Call, folder: MemoryFolder | None = None) -> Editor:
        return Editor(self.shared, call, folder or _own(call))

    def follow(self, folders: Iterable[MemoryFolder]) -> None:
        """Have the watcher take them up."""
        with self._lock:
            self._to_follow += folders

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        with self._lock:
            watches = dict.fromkeys([*self._to_follow, _own(call)]) | dict(self._watches)
            self._to_follow = []
        for folder, watch in watches.items():
            check = partial(self.survey, call, folder)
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
        return self.verdicts.is_clean(text, call.revision)


def _own(call: Call) -> MemoryFolder:
    return host_for(Agent.HERMES, call.home).memory(None)


def _environment(request: EnvironmentRequest) -> AgentEnvironment | None:
    """None when the request gives none, so that the last one given counts."""
    project = str(absolute_path(request.cwd, "cwd")) if request.cwd else None
    given = AgentEnvironment(request.search_path, project, request.sandboxed)
    return None if given == AgentEnvironment() else given


def _fullness(found: Survey, file: str, room: Room) -> Fullness:
    contents = found.files.contents[file]
    texts, notices = contents.entries or (), [one for one in (contents.notice, room.notice) if one]
    if len(texts) > MAX_ENTRIES:
        notices.append(f"only the first {MAX_ENTRIES} of its {len(texts)} entries are checked")
    if long := sum(len(text) > MAX_CHARS for text in texts):
        notices.append(f"only the first {MAX_CHARS:,} characters of {count(long, 'entry', 'entries')} are checked")
    return Fullness(
        file, path_text(found.folder.path / file), room.chars, room.limit, room.share, "; ".join(notices) or None
    )
