"""The sessions' prompt caches: each reported call updates one, and each decision is weighed against one."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from cortexd.core.store import Store
from cortexd.routing import switching
from cortexd.routing.cache import Miss, ModelCall, WarmCache, observe, warm_cache
from cortexd.routing.decision import Decision
from cortexd.routing.settings import RouterSettings
from cortexd.routing.store import CacheRecord, load_behaviour, load_cache, save_behaviour, save_cache


class CallOutcome(Struct, frozen=True):
    miss: Miss | None = None
    missed_tokens: int = 0
    spared_tokens: int = 0
    """For the first call of a turn whose effort was kept: what the change would have re-read."""


@dataclass(frozen=True, slots=True)
class Weighed:
    decision: Decision
    cache: WarmCache | None = None
    debt: float = 0


class Caches:
    def __init__(self, store: Store) -> None:
        self._store = store

    def note_call(self, home: Path, session_id: str, call: ModelCall) -> CallOutcome:
        with self._store.writing():
            before = load_cache(self._store, home, session_id)
            if before and call.at < before.session.last.at <= datetime.now(UTC):
                return CallOutcome()  # A late report. If the last call is in the future, the clock was set back.
            behaviour = load_behaviour(self._store, home, call.provider, call.model)
            seen = observe(call, before.session if before else None, behaviour)
            hold = before.hold if before else None
            hold_after = switching.after_call(hold, call)
            save_cache(self._store, home, session_id, CacheRecord(seen.session, hold_after))
            if seen.behaviour != behaviour:
                save_behaviour(self._store, home, call.provider, call.model, seen.behaviour)
        spared = hold.spared_tokens if hold and hold_after and not seen.miss else 0
        return CallOutcome(seen.miss, seen.missed_tokens, min(spared, call.cache_read_tokens))

    def weigh(
        self, home: Path, session_id: str, model: str, decision: Decision, settings: RouterSettings, now: datetime
    ) -> Weighed:
        if (record := load_cache(self._store, home, session_id)) is None:
            return Weighed(decision)
        last = record.session.last
        cache = warm_cache(record.session, load_behaviour(self._store, home, last.provider, last.model), model, now)
        debt = record.hold.debt if cache and record.hold else 0
        return Weighed(switching.weigh(decision, cache, debt, settings), cache, debt)

    def note_decision(self, home: Path, session_id: str, weighed: Weighed) -> None:
        hold = switching.after_decision(weighed.decision, weighed.debt)
        record = load_cache(self._store, home, session_id)
        if record and record.hold != hold:
            with self._store.writing():  # Read again, since a call may have been reported meanwhile.
                if record := load_cache(self._store, home, session_id):
                    save_cache(self._store, home, session_id, CacheRecord(record.session, hold))
