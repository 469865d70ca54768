"""The journal: one event for each decision, verdict change, reload and fault. Secrets are masked here, once."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from typing import Any

import msgspec

from cortexd.core.settings import Level
from cortexd.core.store import Store, StoreError, decoded
from cortexd.text.secrets import mask

MAX_EVENTS = 10_000
_MAX_VALUE_CHARS = 4_000
_MAX_LIST_ITEMS = 50

_TEXTS, _NUMBERS, _SEQUENCES, _MAPPINGS = (str, PurePath), (int, float), (list, tuple), (dict, Mapping)
_DECISION_ID = re.compile("[0-9a-f]{12}")

_mask_cached = lru_cache(maxsize=1_024)(mask)


class Event(msgspec.Struct, frozen=True):
    timestamp: datetime
    event: str
    level: Level
    message: str
    fields: dict[str, Any]

    def flat(self) -> dict[str, object]:
        """The event as one flat object, for a log line or a server-sent event."""
        head = {"event": self.event, "level": self.level, "timestamp": self.timestamp, "message": self.message}
        return head | {name: value for name, value in self.fields.items() if name not in head}


class Journal:
    def __init__(self) -> None:
        self.store: Store | None = None
        self.listeners: list[Callable[[Event], None]] = []
        """Called on the recording thread, so they must not block."""

    def record(self, event: str, message: str, /, level: Level = Level.INFO, **fields: object) -> None:
        self.keep(self.announce(event, message, level, **fields))

    def announce(self, event: str, message: str, /, level: Level = Level.INFO, **fields: object) -> Event:
        """Notify the listeners without storing, for a caller that will `keep` the event in its own transaction."""
        cleaned = {name: _clean(value) for name, value in fields.items() if value is not None}
        entry = Event(datetime.now(UTC), event, level, _clean_text(message), cleaned)
        for listener in self.listeners:
            listener(entry)
        return entry

    def keep(self, entry: Event) -> None:
        if self.store:
            with suppress(StoreError):  # The store reports its own failures, and the listeners have the event.
                _append(self.store, entry.event, msgspec.json.encode(entry))

    def decision(self, event: str, message: str, /, revision: int, **evidence: object) -> str:
        """Record a decision, and return the id under which it can be found."""
        decision_id = os.urandom(6).hex()
        self.record(event, message, Level.INFO, id=decision_id, config_revision=revision, **evidence)
        return decision_id

    def recent(self, limit: int, event: str | None) -> list[Event]:
        records = _recent(self.store, limit, event) if self.store else []
        return [entry for record in records if (entry := decoded(record, Event))]


def _clean(value: object) -> object:
    if isinstance(value, _TEXTS):
        return _clean_text(str(value))
    if value is None or isinstance(value, _NUMBERS):
        return value
    if isinstance(value, _SEQUENCES):
        return [_clean(item) for item in value[:_MAX_LIST_ITEMS]]
    if isinstance(value, _MAPPINGS):
        return {_clean_text(str(key)): _clean(item) for key, item in islice(value.items(), _MAX_LIST_ITEMS)}
    return _clean(msgspec.to_builtins(value, enc_hook=str))


def _clean_text(text: str) -> str:
    # The same few paths and words recur in every event. An id is always new, and never a secret.
    if _DECISION_ID.fullmatch(text):
        return text
    return _mask_cached(text) if len(text) < 300 else mask(text[: _MAX_VALUE_CHARS * 2])[:_MAX_VALUE_CHARS]


def _append(store: Store, event: str, record: bytes) -> None:
    with store.writing() as db:
        number = db.execute("INSERT INTO journal (event, record) VALUES (?, ?)", (event, record)).lastrowid or 0
        db.execute("DELETE FROM journal WHERE number <= ?", (number - MAX_EVENTS,))


def _recent(store: Store, limit: int, event: str | None) -> list[bytes]:
    """Oldest first."""
    with store.reading() as db:
        query = "SELECT record FROM journal WHERE :event IS NULL OR event = :event ORDER BY number DESC LIMIT :limit"
        return [record for (record,) in db.execute(query, {"event": event, "limit": limit})][::-1]
