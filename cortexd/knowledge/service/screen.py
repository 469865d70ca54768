"""What the wiki and the skills say to the agent is scanned and masked on the way out."""

from dataclasses import dataclass
from typing import TypeVar

import msgspec

from cortexd.core.dispatch import Call, Shared
from cortexd.hosts.hermes.config import read_hermes_config
from cortexd.knowledge.chapters import LONGEST_CHAPTER
from cortexd.knowledge.document import Part, part_of
from cortexd.scan.service.verdicts import Verdicts
from cortexd.text.secrets import mask

_Reply = TypeVar("_Reply", bound=msgspec.Struct)

_AGENT_LIST_ITEMS = 50


@dataclass(frozen=True, slots=True)
class Screen:
    shared: Shared
    verdicts: Verdicts
    call: Call
    session_id: str | None
    """With one, the caller is the agent."""
    said_sandboxed: bool = False

    @property
    def is_sandboxed(self) -> bool:
        return bool(self.session_id) and (self.said_sandboxed or read_hermes_config(self.call.home).sandboxed)

    def text(self, text: str) -> str:
        """What may reach a model. Give it a whole file, and cut afterwards."""
        return mask(self.verdicts.scan(text, self.call.revision).text)

    def for_caller(self, text: str) -> str:
        """The owner gets it as it is."""
        return self.text(text) if self.session_id else text

    def part(self, text: str, place: str) -> Part:
        """The agent gets a chapter's length at a time."""
        return part_of(text, place, LONGEST_CHAPTER if self.session_id else None)

    def reply(self, reply: _Reply) -> _Reply:
        """For the agent, every name and title is scanned too, and the lists are short."""
        return msgspec.convert(self._value(msgspec.to_builtins(reply)), type(reply)) if self.session_id else reply

    def _value(self, value: object) -> object:
        match value:
            case str():
                return self.text(value)
            case dict():
                # `text` has been scanned as part of its file, whose other parts may excuse it.
                return {key: item if key == "text" else self._value(item) for key, item in value.items()}
            case list() | tuple():
                return [self._value(item) for item in value[:_AGENT_LIST_ITEMS]]
            case _:
                return value
