"""Scanning and masking the text that the wiki and the skills return to the agent."""

import threading
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from cachetools import LRUCache, cached

from cortexd.core.dispatch import Call, Shared
from cortexd.hosts.hermes.config import read_hermes_config
from cortexd.knowledge.chapters import LONGEST_CHAPTER
from cortexd.knowledge.document import Part, part_of
from cortexd.scan.service.verdicts import Verdicts
from cortexd.text.secrets import mask

_Reply = TypeVar("_Reply", bound=msgspec.Struct)

_AGENT_LIST_ITEMS = 50
_SHORTEST_DOCUMENT, _MASKED_CHARS = 4_000, 500_000

# One question after another is answered from the same few long files.
_mask_document = cached(LRUCache[object, str](_MASKED_CHARS, getsizeof=len), lock=threading.Lock())(mask)


@dataclass(frozen=True, slots=True)
class Sanitizer:
    shared: Shared
    verdicts: Verdicts
    call: Call
    session_id: str | None
    """If it is set, the caller is the agent."""
    declared_sandboxed: bool = False

    @property
    def is_sandboxed(self) -> bool:
        return bool(self.session_id) and (self.declared_sandboxed or read_hermes_config(self.call.home).sandboxed)

    def text(self, text: str) -> str:
        """The text as a model may see it. Pass a whole file, and cut afterwards."""
        scanned = self.verdicts.scan(text, self.call.revision).text
        return _mask_document(scanned) if len(scanned) > _SHORTEST_DOCUMENT else mask(scanned)

    def for_caller(self, text: str) -> str:
        """Sanitized for the agent, and unchanged for the owner."""
        return self.text(text) if self.session_id else text

    def part(self, text: str, place: str) -> Part:
        """The agent gets at most a chapter's length at a time."""
        return part_of(text, place, LONGEST_CHAPTER if self.session_id else None)

    def reply(self, reply: _Reply) -> _Reply:
        """For the agent, every name and title is scanned too, and lists are shortened."""
        return msgspec.convert(self._value(msgspec.to_builtins(reply)), type(reply)) if self.session_id else reply

    def _value(self, value: object) -> object:
        match value:
            case str():
                return self.text(value)
            case dict():
                # `text` has already been scanned with its whole file, whose context can show that it is harmless.
                return {key: item if key == "text" else self._value(item) for key, item in value.items()}
            case list() | tuple():
                return [self._value(item) for item in value[:_AGENT_LIST_ITEMS]]
            case _:
                return value
