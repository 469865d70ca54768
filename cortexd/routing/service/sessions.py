"""Each session's conversation, read and replaced in one step."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from cortexd.core.locks import Locks
from cortexd.core.store.database import Store
from cortexd.routing.decision import Conversation, PendingIntent
from cortexd.routing.service import conversations
from cortexd.routing.settings import RouterSettings


@dataclass(slots=True)
class HeldConversation:
    conversation: Conversation


class Conversations:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._locks = Locks()

    @contextmanager
    def held(self, home: Path, session_id: str) -> Iterator[HeldConversation]:
        """The session's other messages wait meanwhile. A conversation put in its place is saved at the end."""
        with self._locks[home, session_id]:
            before = conversations.load_conversation(self._store, home, session_id)
            session = HeldConversation(before)
            yield session
            if session.conversation != before:
                conversations.save_conversation(self._store, home, session_id, session.conversation)

    def pending(self, home: Path, settings: RouterSettings) -> dict[str, PendingIntent]:
        everyone, now = conversations.load_conversations(self._store, home), datetime.now(UTC)
        offers = {session_id: one.at(now, settings.pending_intent_ttl).pending for session_id, one in everyone.items()}
        return {session_id: offer for session_id, offer in offers.items() if offer}

    def clear_pending(self, home: Path, session_ids: Iterable[str]) -> None:
        for session_id in session_ids:
            with self.held(home, session_id) as session:
                session.conversation = replace(session.conversation, pending=None)
