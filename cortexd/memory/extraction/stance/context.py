"""The words around a claim."""

import re
from functools import cached_property

from cortexd.memory.claims import Mention, PathClaim, PortClaim, ProgramClaim, VersionClaim
from cortexd.memory.extraction.cues import HERE
from cortexd.memory.extraction.literals import LOCAL_ADDRESS
from cortexd.memory.extraction.note import Note

_NEXT_SUBJECT_OR_VERB = r"(?:\w+ (?:is|are|has)|it|they|the|\w{3,}s (?:to|on|the|it|a))\b"
_PHRASE_BREAK = re.compile(
    rf"[,，(—–]| - | and (?={_NEXT_SUBJECT_OR_VERB})| (?:which|because|since|so) |(?<=installed) and "
)
_ANOTHER_PLACE = re.compile(r" and (?=(?:on|in|at) )")


class ClaimContext:
    """From far to near: the `heading`, the clauses `before` and `after`, the `lead` and `tail` of the claim's own
    clause, and the `near_lead` and `near_tail` of its own phrase.
    """

    def __init__(self, note: Note, mention: Mention) -> None:
        self.claim = mention.claim
        self._literal = note.literal_at(mention.span[0])
        start, end = (self._literal.start, self._literal.end) if self._literal else mention.span
        self.heading, self.before, self.after = note.clause_at(start).heading, note.before(start), note.after(start)
        self.lead, self.tail, self.tail_with_asides = note.lead(start), note.tail(end), note.tail(end, asides=True)
        self.near_lead, self.near_tail = _PHRASE_BREAK.split(self.lead)[-1], _PHRASE_BREAK.split(self.tail)[0]
        self.introduction = f"{self.heading} {self.lead}".strip()
        self.clause = f"{self.lead} … {self.tail_with_asides}"
        self.so_far = f"{self.heading} {self.before} {self.clause}"

    @cached_property
    def say_here(self) -> bool:
        """In "on 8080 locally and on 80 in production", "locally" belongs to the first."""
        return bool(HERE.search(f"{_ANOTHER_PLACE.split(self.near_lead)[-1]} {self.near_tail}"))

    @property
    def looks_local(self) -> bool:
        """A loopback address, or a path in the home, is some evidence that this machine is meant."""
        match self.claim:
            case PortClaim():
                return self._literal is not None and self._literal.kind == LOCAL_ADDRESS
            case ProgramClaim() | VersionClaim():
                return False
            case claim:
                return claim.path.startswith(("~", "/home/", "/Users/"))

    @property
    def is_about_a_program(self) -> bool:
        return isinstance(self.claim, ProgramClaim | VersionClaim)

    @property
    def is_denial(self) -> bool:
        match self.claim:
            case PathClaim(exists=False) | PortClaim(listening=False) | ProgramClaim(installed=False):
                return True
        return False
