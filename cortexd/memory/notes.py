"""What the agent is told about its memory: a line for each entry, with what was observed and no new wording."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from cortexd.confidence import LIVE_OVERRODE_MEMORY
from cortexd.memory.assessment import Assessment
from cortexd.memory.claims import PathClaim, Status, subject
from cortexd.memory.relevance import topics_of
from cortexd.text.secrets import preview
from cortexd.text.wording import first_few

MAX_AT_ONCE = 3
_QUOTED_CHARS, _RECALLED_CHARS = 70, 500
_MOST_OBJECTIONS = 2
_SHORTEST_NAME = 3


class AgentNote(Struct, frozen=True):
    text: str
    gist: str
    """The part by which to tell that a session has had this news, in any form."""


def of_stale(entry: Assessment) -> AgentNote:
    """The agent has the entry in its prompt, or can open its file, so its first words are enough."""
    quoted, gist = preview(entry.text, _QUOTED_CHARS), _objections(entry)
    return AgentNote(
        f'[cortexd] "{quoted}" in {entry.record.file} no longer holds: {gist} {LIVE_OVERRODE_MEMORY}.', gist
    )


def of_stale_in_call(entry: Assessment) -> AgentNote:
    """It quotes nothing, because the plugin stores it where a purge does not reach."""
    gist = _objections(entry)
    return AgentNote(f"[cortexd] A memory no longer holds: {gist} {LIVE_OVERRODE_MEMORY}.", gist)


def of_the_rest(number: int, command: str) -> AgentNote:
    text = f"[cortexd] {number} more memories no longer hold. The user can see them with {command}."
    return AgentNote(text, text)


def of_archived(entry: Assessment) -> AgentNote:
    quoted, date = preview(entry.text, _RECALLED_CHARS), f"[M: {entry.record.written_at:%Y-%m-%d}]"
    doubt = f" It no longer holds: {_objections(entry)}." if entry.objections else ""
    return AgentNote(f'[cortexd] From the memory archive: "{quoted}" {date}.{doubt}', quoted)


def borne_on_by_message(entries: Sequence[Assessment], message: str) -> list[Assessment]:
    """Of the contradicted entries: those whose broken thing it names, then those on its subject."""
    on_subject = [entries[at] for at in topics_of(tuple(one.text for one in entries)).touched_by(message)]
    found = {one.record.id: one for one in (*borne_on_by_call(entries, message), *on_subject)}
    return [entry for entry in found.values() if entry.status is Status.CONTRADICTED]


def borne_on_by_call(entries: Sequence[Assessment], arguments: str) -> list[Assessment]:
    """A tool's arguments are no prose, so only the very name counts."""
    return [entry for entry in entries if _names_one(arguments, _names(entry, Status.CONTRADICTED))]


def names_a_link(entries: Sequence[Assessment], arguments: str) -> bool:
    """Whether a tool call is worth a new look at the machine, which it may just have changed."""
    return any(_names_one(arguments, _names(entry, status)) for entry in entries for status in Status)


def _objections(entry: Assessment) -> str:
    return first_few(entry.objections, _MOST_OBJECTIONS, "; ")


def _names(entry: Assessment, status: Status) -> Iterator[str]:
    for mention, check in entry.checks:
        if check.status is status:
            if not isinstance(mention.claim, PathClaim):
                yield entry.text[slice(*mention.span)]
            # The home is spelt out in a call, and a folder that the agent has entered is left off.
            yield subject(mention.claim).rstrip("/").rpartition("/")[2]


def _names_one(text: str, names: Iterator[str]) -> bool:
    lower = text.lower()
    return any(
        re.search(rf"(?<![a-z\d_-]){re.escape(name)}(?![a-z\d_-])", lower)
        for name in map(str.lower, names)
        if len(name) >= _SHORTEST_NAME and name in lower
    )
