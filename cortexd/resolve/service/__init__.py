"""The resolve route."""

import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from cortexd import places
from cortexd.confidence import Claim, Topic
from cortexd.context import store as context_store
from cortexd.core.dispatch import AgentRequest, Call, PathText, SearchPath, Shared, existing_directory, operation
from cortexd.core.freshness import Disk
from cortexd.core.settings import Level
from cortexd.errors import BadInputError, CortexdError
from cortexd.hosts.agents import Agent
from cortexd.hosts.file_access import FileAccess
from cortexd.hosts.hermes.config import read_hermes_config
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.memory_format import LOADED_FILES, MemoryFile
from cortexd.knowledge.service.sanitizer import Sanitizer
from cortexd.memory.service import MemoryService
from cortexd.probes.known_programs import ORDINARY_WORDS, known_program
from cortexd.resolve import records
from cortexd.resolve.chain import follow
from cortexd.resolve.question import Question, understand
from cortexd.resolve.resolution import Resolution, from_claims
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.indexes import OpenIndexes
from cortexd.resolve.service.omissions import Omissions
from cortexd.resolve.service.project_folder import ProjectFolder
from cortexd.resolve.service.projects import named_project
from cortexd.resolve.service.recording import record, recorded_chains
from cortexd.resolve.service.world import RealWorld
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.text.paths import path_text
from cortexd.text.secrets import mask
from cortexd.wiki.service import WikiService


class ResolveRequest(AgentRequest, frozen=True, kw_only=True):
    question: Annotated[str, Meta(min_length=1, max_length=2_000)]
    claims: Annotated[tuple[Claim, ...], Meta(max_length=100)] | None = None
    """With this field, even empty, nothing is gathered. Equal values agree."""
    topic: Topic | None = None
    """For the conflict rules, in place of the situation's."""
    cwd: PathText | None = None
    search_path: SearchPath | None = None
    wiki: PathText | None = None
    record: bool = False
    """Add the chain to `chains.md`, and any conflict to `conflicts.md`."""
    memories: tuple[MemoryFile, ...] = LOADED_FILES
    """The memory files that the caller may see, with what was archived from them."""
    agent: Agent = Agent.HERMES
    """Who asks. Hermes's config says whether its own terminal is sandboxed, and nothing of another agent's."""


class ResolveService(ScanningService):
    def __init__(self, shared: Shared, verdicts: Verdicts, memory: MemoryService, wiki: WikiService) -> None:
        super().__init__(shared, verdicts)
        self._memory, self._wiki = memory, wiki
        self._indexes = OpenIndexes(shared)

    @operation("/v1/resolve")
    def resolve(self, request: ResolveRequest, call: Call) -> Resolution:
        """Which source to believe about a question, what it says, and the best passages."""
        if not request.question.strip():
            raise BadInputError("question is blank; ask something")
        now, (caller, text) = datetime.now(UTC), self._caller(request, call)
        question = _understood(text)
        topic, scope = request.topic or question.row.topic, records.scope(caller.chat_key, caller.place)
        omissions = Omissions()
        if request.claims is not None:
            resolution, earlier = from_claims(question, request.claims, topic, now), ""
        else:
            world = RealWorld(question, caller, call, self._memory, self._wiki, self._indexes, omissions)
            resolution = follow(question, world, topic, now)
            # A record may quote a memory file that this caller does not load.
            earlier = recorded_chains(call.home) if set(LOADED_FILES) <= set(request.memories) else ""
        reply = records.recalled(resolution, question, earlier, scope, _understood)
        if caller.project and caller.project.is_named:
            reply = reply.also_saying(f"The project is {path_text(caller.project.root)}.")
        reply = reply.also_saying(omissions.remark).cleaned(caller.clean)
        if request.record:
            try:
                record(caller.clean(request.question), resolution.cleaned(caller.clean), scope, call.home, now)
            except (CortexdError, OSError) as error:
                trouble = f"The chain was not recorded: {error}."
                self.shared.journal.record("fault", trouble, Level.WARNING, code="record_failed")
                reply = reply.also_saying(trouble)
        return msgspec.structs.replace(reply, id=self._journalled(request, reply, call))

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        self._indexes.refresh(changed)

    def watched(self) -> Iterable[Disk]:
        return self._indexes.disks()

    def _journalled(self, request: ResolveRequest, resolution: Resolution, call: Call) -> str:
        return self.shared.journal.decision(
            "resolve",
            f"{resolution.situation} → {resolution.citation or 'no answer'}",
            call.revision.number,
            session_id=request.session_id,
            situation=resolution.situation,
            confidence=resolution.confidence,
            terminated_by=resolution.terminated_by,
            chain=[f"{hop.citation} {hop.where or hop.source}: {hop.bearing or 'nothing'}" for hop in resolution.chain],
            rules=[conflict.rule for conflict in resolution.conflicts],
        )

    def _caller(self, request: ResolveRequest, call: Call) -> tuple[Caller, str]:
        """Also the question, masked, and without the name of the project that it is about."""
        chat = History(call.home).chat_of(request.session_id) if request.session_id else None
        is_sandboxed = request.sandboxed or (request.agent is Agent.HERMES and read_hermes_config(call.home).sandboxed)
        # A sandboxed agent's directory need not exist here, and means nothing if it does.
        in_hand = context_store.directory_in_hand(self.shared.store, call.home, request.session_id, request.cwd)
        cwd = existing_directory(in_hand, "cwd") if in_hand and not (chat and is_sandboxed) else None
        text, forbidden = mask(request.question), (call.home, places.state_directory()) if chat else ()
        project = ProjectFolder.around(cwd, forbidden) if cwd else None
        notes = cache(
            lambda: [one for one in self._memory.records(call) if (one.origin or one.file) in request.memories]
        )
        if cwd or not chat:
            # A chat may name a repository below the folder in which it started, which is often the user's home.
            session = request.session_id and context_store.load(self.shared.store, call.home, request.session_id)
            access = FileAccess(Path((session and session.cwd) or request.cwd or str(cwd)), forbidden) if chat else None
            named, text = named_project(text, project.root if project else None, notes, access)
            if named and not (project and project.root == named):
                cwd, project = named, ProjectFolder(named, forbidden, is_named=True)
        clean = Sanitizer(self.shared, self.verdicts, call, request.session_id).text
        search_path = request.search_path or os.environ.get("PATH", os.defpath)
        caller = Caller(
            call.home, cwd, request.wiki, search_path, request.session_id, chat, is_sandboxed, project, clean, notes
        )
        return caller, text


def _understood(question: str) -> Question:
    def is_program(name: str) -> bool:
        """An ordinary word such as `go` is a program only beside a word that shows it."""
        shown = rf"(?i)\b{re.escape(name)} (?:versions?|toolchain|installed)\b|\bversions? of {re.escape(name)}\b"
        return known_program(name) is not None and (
            name.lower() not in ORDINARY_WORDS or bool(re.search(shown, question))
        )

    return understand(question, is_program)
