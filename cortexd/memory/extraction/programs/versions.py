"""The version that a note writes after a program's name."""

import re
from dataclasses import dataclass

from cortexd.memory.extraction.cues import any_of, pattern
from cortexd.memory.extraction.note import Note
from cortexd.memory.extraction.programs.presence import says_installed
from cortexd.probes.known_programs import ORDINARY_WORDS

_LINKING_WORD = any_of(
    r"""is, are, at, on, now, currently, still, version, ver, installed, here, locally, cli, client, -?-version, -v,
    gives, reports, prints, shows, returns, says, was, has been, pinned, upgraded, updated, downgraded, bumped, to,
    from v?[\d.]+, on (?:the )?path, on this \w+, system, in, a, toolchain, runtime, interpreter, compiler, binary,
    openjdk, jdk, temurin, ist, es, est, versión, versão, версии, 版本, 是, は"""
)
_LINK = rf"(?P<link>(?:[ :=(,@]|->|→|{_LINKING_WORD}){{1,24}}?)"
_RELATION = "(?P<relation>>=|<=|[≥≤><^~]|at least|newer than)"
_NUMBER = r"\d{1,4}(?:\.(?:\d{1,4}|[x*])){0,3}"
_NUMBERS = rf"(?P<number>{_NUMBER}(?:[-–]{_NUMBER}(?![\d-]))?)[a-z]?"
_OR_NEWER = r"(?P<more>\+| (?:or|and) (?:newer|later|higher|above|up))"
_NOT_A_DATE_OR_AMOUNT = r"(?![A-Za-z\d%]|[.:/-]\d)"
_VERSION = pattern(rf"{_LINK}{_RELATION}? ?(?P<v>v|go)?{_NUMBERS}{_OR_NEWER}?{_NOT_A_DATE_OR_AMOUNT}")

_AFTER_A_VERSION = any_of(
    r"""is, are, and, via, from, on, in, at, with, installed, lts, here, now, for, as, by, only, locally, globally,
    available, present, ist, est\w*"""
)
_WHAT_IS_COUNTED = pattern(rf"(?!{_AFTER_A_VERSION})[a-z]")


@dataclass(frozen=True, slots=True)
class WrittenVersion:
    wanted: str
    """As a `VersionClaim` holds it."""
    span: tuple[int, int]
    has_verb: bool
    """Words lie between the name and the number, as in "node is at 20"."""

    @property
    def is_dotted(self) -> bool:
        return "." in self.wanted


def version_after(note: Note, name: str, position: int) -> WrittenVersion | None:
    found = _VERSION.match(note.prose, position, note.clause_at(position - 1).end)
    if not found or found["link"].strip() == "," or not _is_a_version(name, found, note.tail(found.end())):
        return None
    relation = (found["relation"] or "").lower().replace("at least", ">=").replace("newer than", ">")
    wanted = f"{relation}{found['number'].replace('–', '-')}{'+' if found['more'] else ''}"
    span = found.start("relation" if relation else "number"), found.end()
    return WrittenVersion(wanted, span, bool(re.search(r"\w", found["link"])))


def _is_a_version(name: str, found: re.Match[str], tail: str) -> bool:
    """A whole number may be a count ("make 3 copies") or a port instead."""
    if "." in found["number"] or found["v"] or "version" in found["link"].lower():
        return True
    is_count = _WHAT_IS_COUNTED.match(tail) or found["link"] == ":"
    is_port = int(re.split(r"\D", found["number"])[0]) > 99
    return not (is_count or is_port) and (name not in ORDINARY_WORDS or says_installed(tail))
