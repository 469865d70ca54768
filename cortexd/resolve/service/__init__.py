"""The resolve route."""

import os
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from msgspec import Meta

from cortexd import places
from cortexd.confidence import Claim, Topic
from cortexd.context.store import directory_in_hand
from cortexd.core.dispatch import AgentRequest, Call, PathText, Shared, existing_directory, operation
from cortexd.core.settings import Level
from cortexd.errors import BadInputError, CortexdError
from cortexd.hosts.hermes.config import read_hermes_config
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.memory_format import LOADED_FILES, MemoryFile
from cortexd.knowledge.service.sanitizer import Sanitizer
from cortexd.memory.service import MemoryService
from cortexd.probes.known_programs import ORDINARY_WORDS, known_program
from cortexd.resolve import records
from cortexd.resolve.chain import follow
from cortexd.resolve.question import Question
from cortexd.resolve.question.parsing import understand
from cortexd.resolve.resolution import Resolution, from_claims
from cortexd.resolve.service.caller import Caller, Omissions
from cortexd.resolve.service.project_folder import ProjectFolder
from cortexd.resolve.service.recording import record, recorded_chains
from cortexd.resolve.service.world import RealWorld
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.text.secrets import mask
from cortexd.wiki.service import WikiService


class ResolveRequest(AgentRequest, frozen=True, kw_only=True):
    question: Annotated[str, Meta(min_length=1, max_length=2_000)]
    claims: Annotated[tuple[Claim, ...], Meta(max_length=100)] | None = None
    topic: Topic | None = None
    cwd: PathText | None = None
    search_path: Annotated[str, Meta(max_length=32_768)] | None = None
    wiki: PathText | None = None
    record: bool = False
    memories: tuple[MemoryFile, ...] = LOADED_FILES


class ResolveService(ScanningService):
    def __init__(self, shared: Shared, verdicts: Verdicts, memory: MemoryService, wiki: WikiService) -> None:
        super().__init__(shared, verdicts)
        self._memory, self._wiki = memory, wiki

    @operation("/v1/resolve")
    def resolve(self, request: ResolveRequest, call: Call) -> Resolution:
        """Which source to believe about a question, and what it says."""
        if not request.question.strip():
            raise BadInputError("question is blank; ask something")
        now, caller = datetime.now(UTC), self._caller(request, call)
        question = _understood(mask(request.question))
        topic, scope = request.topic or question.row.topic, records.scope(caller.chat_key, caller.place)
        omissions = Omissions()
        if request.claims is not None:
            resolution, earlier = from_claims(question, request.claims, topic, now), ""
        else:
            world = RealWorld(caller, call, self._memory, self._wiki, omissions)
            resolution, earlier = follow(question, world, topic, now), recorded_chains(call.home)
        reply = records.recalled(resolution, question, earlier, scope, _understood)
        reply = reply.also_saying(omissions.remark).cleaned(caller.clean)
        if request.record:
            try:
                record(caller.clean(request.question), resolution.cleaned(caller.clean), scope, call.home, now)
            except (CortexdError, OSError) as error:
                trouble = f"The chain was not recorded: {error}."
                self.shared.journal.record("fault", trouble, Level.WARNING, code="record_failed")
                reply = reply.also_saying(trouble)
        return msgspec.structs.replace(reply, id=self._journalled(request, reply, call))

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

    def _caller(self, request: ResolveRequest, call: Call) -> Caller:
        chat = History(call.home).chat_of(request.session_id) if request.session_id else None
        is_sandboxed = request.sandboxed or read_hermes_config(call.home).sandboxed
        # A sandboxed agent's directory need not exist here, and means nothing if it does.
        in_hand = directory_in_hand(self.shared.store, call.home, request.session_id, request.cwd)
        cwd = existing_directory(in_hand, "cwd") if in_hand and not (chat and is_sandboxed) else None
        project = ProjectFolder.around(cwd, (call.home, places.state_directory()) if chat else ()) if cwd else None
        clean = Sanitizer(self.shared, self.verdicts, call, request.session_id).text
        search_path = request.search_path or os.environ.get("PATH", os.defpath)
        return Caller(
            call.home,
            cwd,
            request.wiki,
            search_path,
            request.session_id,
            chat,
            is_sandboxed,
            project,
            clean,
            request.memories,
        )


def _understood(question: str) -> Question:
    return understand(question, lambda name: name.lower() not in ORDINARY_WORDS and known_program(name) is not None)
