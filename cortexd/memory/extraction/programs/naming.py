"""The words around a program's name."""

import re
from dataclasses import dataclass

from cortexd.memory.extraction.cues import pattern
from cortexd.memory.extraction.note import Note

NAME = re.compile(r"(?<![A-Za-z0-9_./@-])[A-Za-z](?:[A-Za-z0-9_+]|[.-](?=[A-Za-z0-9])){0,40}")
ITEM = r"[\w.+-]{1,40}(?: (?:>= ?)?v?\d[\w.+]{0,12})?"
"""Of a list of programs: a name, perhaps with a version."""
SEPARATOR = r" ?(?:, and|, or|,|/|&|\+|\band\b|\bor\b|\bnor\b|\bund\b|\by\b|\bet\b|、|和) ?"

_ITEMS_BEFORE = pattern(rf"(?:(?<![\w.+-]){ITEM}{SEPARATOR}){{1,16}}$")
_SIDE_REMARK = pattern(r", (?:which|while|so|because)\b", r" and (?:should|must|the user|user)\b")
_SINCE = pattern(r"^(?:after|since|as of|following) [^,]*,")


@dataclass(frozen=True, slots=True)
class Naming:
    heading: str
    before: str
    lead: str
    tail: str
    """From the end of the version, if there is one."""
    remarks: str
    """From the end of the name, with asides, as far as they are about this program."""

    @classmethod
    def of(cls, note: Note, name: re.Match[str], end: int) -> "Naming":
        start, remarks = name.start(), _SIDE_REMARK.split(note.tail(name.end(), asides=True))[0]
        heading, tail = note.clause_at(start).heading, note.tail(end).lstrip(") ")
        return cls(heading, note.before(start), note.lead(start), tail, remarks)

    @property
    def undated_lead(self) -> str:
        """Without an opening "Since the upgrade,"."""
        return _SINCE.sub("", self.lead)

    @property
    def clause(self) -> str:
        return f"{self.heading} {self.undated_lead} {self.remarks}"


def before_the_list(lead: str) -> str:
    """What is said before a list is said of each name in it."""
    return _ITEMS_BEFORE.sub("", lead).strip()
