"""The route that `cortexd hook` asks."""

import math
import os
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Literal

from msgspec import Struct, json

from cortexd.context.files import ServedFile
from cortexd.context.service import ContextService
from cortexd.core.dispatch import Call, PathText, Request, SearchPath, SessionId, Shared, existing_directory, operation
from cortexd.core.locks import Locks
from cortexd.core.store import StoreError
from cortexd.drift.service.notes import DriftNotesService
from cortexd.errors import BadInputError
from cortexd.hooks import wording
from cortexd.hooks.store import HookSession, load_session, recent_sessions, save_session
from cortexd.hosts.agents import Agent
from cortexd.hosts.formats import Loading
from cortexd.hosts.protocol import Host
from cortexd.hosts.registry import host_for, requested_host
from cortexd.memory.notes import AgentNote
from cortexd.memory.service import MemoryService
from cortexd.memory.service.surveys import Survey
from cortexd.memory.store import AgentEnvironment
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.scan.verdict import Verdict
from cortexd.text.digest import digest
from cortexd.text.wording import count, printable

MAX_CHARS = 9_000
"""Both agents cut a hook's text at about 10,000."""
_MAX_HINT_CHARS, _MAX_ALL_HINTS_CHARS = MAX_CHARS - 2_000, MAX_CHARS - 1_000
"""The rest is for notes."""
_MAX_NOTES, _MAX_FOR_THE_USER = 8, 4
_MAX_FOLLOWED = 8
_START_TRIES = 2
_PATH = re.compile(r"[\w.@/-]*\w[./][\w.@/-]*\w")


class HookRequest(Request, frozen=True, kw_only=True):
    agent: Agent
    agent_home: PathText | None = None
    event: Literal["SessionStart", "UserPromptSubmit", "PostToolUse"]
    session: SessionId
    cwd: PathText
    search_path: SearchPath | None = None
    is_resumed: bool = False
    """At a start: the session still has what it was told."""
    prompt: str = ""
    arguments: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default.
    deadline: float | None = None
    """In seconds of the epoch, since a request may wait unread. What is ready later comes with the next event."""


class HookReply(Struct, frozen=True):
    context: str
    """For the model."""
    message: str
    """For the user."""


class HookService(ScanningService):
    def __init__(
        self,
        shared: Shared,
        verdicts: Verdicts,
        context: ContextService,
        memory: MemoryService,
        drift: DriftNotesService,
    ) -> None:
        super().__init__(shared, verdicts)
        self.context, self.memory, self.drift = context, memory, drift
        self._sessions = Locks()

    @operation("/v1/hook")
    def hook(self, request: HookRequest, call: Call) -> HookReply:
        """What to tell a session of Claude Code or Codex, and its user, at one of its hooks."""
        cwd = existing_directory(request.cwd, "cwd")
        host, store = requested_host(request.agent, request.agent_home, call), self.shared.store
        with self._sessions[request.session]:
            is_start, session = request.event == "SessionStart", load_session(store, request.session)
            if session is None or (is_start and not request.is_resumed):
                session = HookSession(host.agent, str(host.home), os.path.realpath(cwd), datetime.now(UTC))
            if not (loading := host.loading(Path(session.cwd))):
                raise BadInputError(f"{host.agent} has a plugin, and no hooks")
            stored, reply = json.encode(session), _ReplyBuilder(self, call, host, loading, session, request)
            if is_start or not (session.has_started or session.starts_tried >= _START_TRIES):
                session.starts_tried, session.at = session.starts_tried + 1, datetime.now(UTC)
                save_session(store, request.session, session)
                reply.of_start()
            if request.prompt:
                reply.of_prompt()
            elif request.arguments:
                reply.of_tool_call()
            if json.encode(session) != stored and time.time() < (request.deadline or math.inf):
                save_session(store, request.session, session)
        if is_start or reply.notes or reply.hints or reply.messages:
            said = f"{count(len(reply.notes), 'note')}, {count(len(reply.hints), 'hint')}"
            message = f"{host.agent}, {request.event} in {cwd}: {said}, {count(len(reply.messages), 'warning')}"
            self.shared.journal.decision("hook", message, call.revision.number, agent=host.agent, cwd=cwd)
        return HookReply("\n".join([*reply.notes, *reply.hints]), "\n".join(reply.messages))

    def warm_up(self, call: Call) -> None:
        """Take up again what the agents were last working on."""
        with suppress(StoreError):
            recent = [one for one in recent_sessions(self.shared.store)[:_MAX_FOLLOWED] if Path(one.cwd).is_dir()]
            for session in reversed(recent):
                host = host_for(session.agent, Path(session.home))
                self.memory.follow([host.memory(Path(session.cwd))])
                self.context.follow(Path(session.cwd), host)


@dataclass(slots=True)
class _ReplyBuilder:
    """What one event adds to what a session has been told."""

    service: HookService
    call: Call
    host: Host
    loading: Loading
    session: HookSession
    request: HookRequest
    notes: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)

    def of_start(self) -> None:
        survey = self._survey()
        self._of_flagged_memory(survey)  # First, since the number of notes is limited.
        self._of_files(self._loaded())
        command = f"cortexd memory{self.host.option}"
        self._of_memory(self.service.memory.note_selector(self.call, survey).of_all(f"`{command}`"))
        for file, room in survey.files.rooms().items():
            if room.notice:
                self._warn(f"cortexd: {file} is too long: {room.notice}. Run `{command} tidy`.")
        for loss in survey.after.losses:
            self._warn(f"cortexd: {loss.summary}. Run `{command} restore` to bring them back.")
        self.session.has_started = True

    def of_prompt(self) -> None:
        prompt, loaded = self.request.prompt, self._loaded()
        self._of_named_paths(prompt, loaded)
        self._of_memory(
            self.service.memory.note_selector(self.call, self._survey()).for_message(prompt, may_remind=False)
        )

    def of_tool_call(self) -> None:
        context, start, arguments = self.service.context, Path(self.session.cwd), self.request.arguments
        touched, loaded = context.touched(self.call, Path(self.request.cwd), arguments), self._loaded()
        if self.loading.loads_subfolders:
            nested = context.self_loaded_after(self.call, start, self.loading, touched)
            self._of_files([file for file in nested if file.path not in {one.path for one in loaded}])
        else:
            have = {file.path: file.digest for file in loaded} | {Path(p): d for p, d in self.session.hints.items()}
            offered = context.hints_for(self.call, start, touched, have, _MAX_HINT_CHARS)
            self._give([file for file in offered if file.path.name in self.loading.names])
        text = "\n".join(arguments.values())
        self._of_named_paths(text, loaded)
        if self.service.memory.may_bear_on(self.host.memory(start), text):
            self._of_memory(self.service.memory.note_selector(self.call, self._survey()).for_call(text))

    def _give(self, files: Sequence[ServedFile]) -> None:
        """Adds the files as hints. One that does not fit is named, and comes with the next touch."""
        given = []
        for file in files:
            text = f"[Project instructions from {file.label}]\n{file.text}"
            if sum(map(len, (*self.hints, text))) < _MAX_ALL_HINTS_CHARS:
                self.hints.append(text)
                self.session.hints[str(file.path)] = file.digest
                given.append(file)
            elif not file.verdict.is_threat:
                self._note(
                    f"[cortexd] {file.label} has instructions for its folder too. Read it before you work there."
                )
        self._of_files(given, is_redacted=True)

    def _of_flagged_memory(self, survey: Survey) -> None:
        outside = self.service.memory.flagged_outside_entries(self.call, survey)
        flagged = [(path.name, "text") for path, scan in outside.items() if scan.verdict.is_threat]
        threats = (entry.record for entry in survey.assessments if self._verdict(entry.text).is_threat)
        flagged += [(record.file, f"memory {record.id}") for record in threats]
        for name, what in flagged:
            file = printable(name) if self._verdict(name) is Verdict.CLEAN else "(withheld)"
            to_user, to_model = wording.of_memory(file, what, self.host.option)
            self._warn(to_user)
            self._note(to_model)

    def _of_files(self, files: Sequence[ServedFile], *, is_redacted: bool = False) -> None:
        new = [file for file in files if self._is_new(f"{file.path} {file.digest}")]
        flagged = (file for file in new if file.verdict is not Verdict.CLEAN)
        for file in sorted(flagged, key=lambda file: not file.verdict.is_threat):
            self._warn(wording.for_the_user(file, is_redacted=is_redacted))
            if file.verdict.is_threat and not is_redacted:
                self._note(wording.for_the_model(file))
        self._of_drift(file.path for file in new)

    def _of_named_paths(self, text: str, loaded: Sequence[ServedFile]) -> None:
        """A search for drift is costly, so it takes a path that a loaded file names too, and that is not there."""
        root = Path(self.session.cwd)
        named = {path.removeprefix(f"{root}/") for path in _PATH.findall(text[:20_000])}
        for file in loaded:
            gone = [path for path in named if path in file.text and not os.path.lexists(root / path)]
            if gone := [path for path in gone if self._is_new(f"gone {path}")]:
                self._of_drift([file.path], among=gone)

    def _of_drift(self, paths: Iterable[Path], among: Sequence[str] = ()) -> None:
        """With `among`, only the references to those paths."""
        drift = self.service.drift
        found = drift.findings(self.call, paths)
        if among:
            found = [one for one in found if any(path in one.reference for path in among)]
        for _, in_file in groupby(found, key=lambda one: one.file):
            if len(self.notes) == _MAX_NOTES:  # The rest must not count as told.
                return
            for line in drift.lines(self.call, [one for one in in_file if self._is_new(f"{one.file} {one.reference}")]):
                self._note(line)

    def _of_memory(self, notes: Iterable[AgentNote]) -> None:
        for note in notes:
            self._note(note.text, note.gist)

    def _note(self, text: str, gist: str | None = None) -> None:
        if len(self.notes) < _MAX_NOTES and self._is_new(gist or text):
            self.notes.append(text)

    def _warn(self, text: str) -> None:
        if len(self.messages) <= _MAX_FOR_THE_USER and self._is_new(text):
            is_last = len(self.messages) == _MAX_FOR_THE_USER
            self.messages.append("cortexd: there is more; run `cortexd check`." if is_last else text)

    def _is_new(self, news: str) -> bool:
        """Whether the session has not been told this. From now on it has."""
        key = digest(news)[:16]
        is_new = key not in self.session.told
        self.session.told.add(key)
        return is_new

    def _loaded(self) -> Sequence[ServedFile]:
        return self.service.context.self_loaded(self.call, Path(self.session.cwd), self.loading).files

    def _survey(self) -> Survey:
        folder = self.host.memory(Path(self.session.cwd))
        return self.service.memory.survey(
            self.call, folder, AgentEnvironment(self.request.search_path, self.session.cwd)
        )

    def _verdict(self, text: str) -> Verdict:
        return self.service.verdicts.scan(text, self.call.revision).verdict
