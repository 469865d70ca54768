"""The real world behind a chain: live checks and the search, as far as the caller may see them."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from cortexd.confidence import Source
from cortexd.core.dispatch import Call
from cortexd.memory.assessment import Assessment
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.service import MemoryService
from cortexd.memory.service.machine import Machine
from cortexd.resolve.evidence import Evidence, UnobservableError
from cortexd.resolve.matrix import LIVE_ONLY
from cortexd.resolve.question import Question
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.checks import Checks
from cortexd.resolve.service.docs import Docs
from cortexd.resolve.service.history import ChatSearch
from cortexd.resolve.service.indexes import OpenIndexes
from cortexd.resolve.service.notes import Notes
from cortexd.resolve.service.omissions import Omissions
from cortexd.resolve.service.retrieval import Retrieval
from cortexd.search.ranking import Ranker
from cortexd.wiki.service import WikiService

INDEXING_SECONDS = 5
_SECONDS = 9
"""No live check starts later than this, and each has a limit of its own. The plugin waits for 15."""


class RealWorld:
    """Implements `World`, for one request. What its searches leave out is added to `omissions`."""

    def __init__(
        self,
        question: Question,
        caller: Caller,
        call: Call,
        memory: MemoryService,
        wiki: WikiService,
        indexes: OpenIndexes,
        omissions: Omissions,
    ) -> None:
        self._question, self._started = question, time.monotonic()
        machine = Machine(caller.search_path, caller.project.root if caller.project else None)

        @cache
        def assess(record: LedgerRecord) -> Assessment:
            self._require_time()
            return memory.assess(call, replace(machine, local=not caller.is_sandboxed), [record])[0]

        notes, deadline = Notes(question, caller, omissions, assess), self._started + INDEXING_SECONDS
        docs = Docs(question, caller, omissions, indexes, lambda: wiki.index(call, caller.wiki), deadline)
        self._checks = Checks(question, caller, omissions, machine, notes)
        self._retrieval = Retrieval(question, caller, notes, ChatSearch(question, caller, omissions), docs)

    def check(self, earlier: Sequence[Evidence]) -> list[Evidence]:
        self._require_time()
        found = self._checks.run(earlier)
        if self._question.situation in LIVE_ONLY and any(not one.doubt for one in found):
            self._retrieval.needs_docs = False
        return found

    def passages(self, source: Source) -> list[Evidence]:
        return self._retrieval.passages(source)

    def ranker(self) -> Ranker:
        return self._retrieval.ranker

    def _require_time(self) -> None:
        if time.monotonic() > self._started + _SECONDS:
            raise UnobservableError("the time for looking ran out")
