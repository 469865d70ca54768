"""A link is a claim with its history: when it last held, what was seen then, and when it was found broken."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from cortexd.memory.claims import MemoryClaim, Mention, ProgramClaim, Span, VersionClaim
from cortexd.text.sentences import sentences

MAX_LINKS = 256
"""For one entry."""
MAX_WORLDS = 4


class Link(Struct, frozen=True, omit_defaults=True):
    claim: MemoryClaim
    span: Span
    world: str = ""
    """A hash of the PATH, for a claim that depends on it."""
    incidental: bool = False
    held_at: datetime | None = None
    """None for a plain statement that was false at first sight."""
    value: str = ""
    identity: str = ""
    broken_at: datetime | None = None
    moved_to: str = ""
    is_accepted: bool = False
    """The person has seen the change, and the entry stands."""

    @property
    def mention(self) -> Mention:
        return Mention(self.claim, self.span, incidental=self.incidental)

    @property
    def is_alarm(self) -> bool:
        return self.broken_at is not None and not self.is_accepted


def world_of(claim: MemoryClaim, world: str) -> str:
    return world if isinstance(claim, ProgramClaim | VersionClaim) else ""


def bounded(links: Sequence[Link]) -> tuple[Link, ...]:
    """`links` has the world last used first."""
    worlds = {"", *list(dict.fromkeys(link.world for link in links if link.world))[:MAX_WORLDS]}
    return tuple(link for link in links if link.world in worlds)[:MAX_LINKS]


def carried(links: Sequence[Link], old: str, new: str) -> Iterator[Link]:
    """The links of the sentences that a rewording has left as they were."""
    places = {sentence.text: sentence.start for sentence in sentences(new)} if links else {}
    for sentence in sentences(old) if places else ():
        if sentence.text in places:
            shift = places[sentence.text] - sentence.start
            own = (link for link in links if sentence.start <= link.span[0] < sentence.end)
            yield from (replace(link, span=(link.span[0] + shift, link.span[1] + shift)) for link in own)
