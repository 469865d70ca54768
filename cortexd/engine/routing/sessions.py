"""Each session's conversation, read and replaced in one step."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from cortexd.engine.locks import Locks
from cortexd.routing import Conversation, PendingIntent
from cortexd.system.store import Store, StoreError, conversations

_Result = TypeVar("_Result")


class Sessions:
    """A store that fails says so in health. Routing goes on without a memory."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._locks = Locks()

    def get(self, home: Path, session_id: str) -> Conversation:
        try:
            return conversations.load(self._store, home, session_id)
        except StoreError:
            return Conversation()

    def advance(
        self, home: Path, session_id: str, step: Callable[[Conversation], tuple[_Result, Conversation]]
    ) -> tuple[_Result, Conversation]:
        """The step's result, and the conversation that it was given."""
        with self._locks[home, session_id]:
            before = self.get(home, session_id)
            result, after = step(before)
            if after != before:
                with suppress(StoreError):
                    conversations.save(self._store, home, session_id, after)
        return result, before

    def pending(self, home: Path, now: datetime) -> dict[str, PendingIntent]:
        everyone = conversations.load_all(self._store, home)
        return {session_id: offer for session_id, one in everyone.items() if (offer := one.at(now).pending)}

    def clear_pending(self, home: Path, now: datetime) -> int:
        waiting = self.pending(home, now)
        for session_id in waiting:
            with self._locks[home, session_id]:
                conversation = conversations.load(self._store, home, session_id)
                conversations.save(self._store, home, session_id, replace(conversation, pending=None))
        return len(waiting)
