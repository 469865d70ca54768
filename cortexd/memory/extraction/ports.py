"""Claims that something listens on a port, or that nothing does."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import Excuse, Mention, PortClaim
from cortexd.memory.extraction.cues import MOVE, any_of, cue, pattern
from cortexd.memory.extraction.literals import ADDRESS, LOCAL_ADDRESS, PATH
from cortexd.memory.extraction.note import MAX_CANDIDATES, Note
from cortexd.memory.extraction.topics import subject_at, topic_at

_PORT = any_of("ports?, puerto, porta, poort, porcie, порт[уе]?, 端口号?, ポート, 포트")
_NUMBER = re.compile(r"(?<![A-Za-z\d_.$#/-])(?<!\d[:,])\d{2,5}(?![A-Za-z\d_%]|[.:,-]\d)")
_LINK = r"(?: (?:number|is|now|currently|ist|es|est|tcp|udp|for (?:\S+ ){1,3}is)|[:=：是为は ])"
_NAMED_BEFORE = pattern(
    rf"(?<!-){_PORT}{_LINK}*$",
    r"\b(?:tcp|udp)[ /]?$",
    r"\b(?:listens?|listening|bound|binds)(?: \w+ly)? (?:on|to|at)$",
)
_BARE_COLON = pattern(rf"(?:^|[^{PATH}] |\():$")
_NAMED_AFTER = pattern(r"^(?:端口|番?ポート|번 포트|/tcp|/udp)")
_LISTED = pattern(rf"{_PORT}:? \d+(?: ?(?:,|and|&) ?\d+)* ?(?:,|and|&|, and)$")
_PLACED = pattern(r"\bon$|\b(?:runs?|running|served?|serves|up) at$")
_CHANGED = pattern(r"(?:\bto|\bnow|\bnow on|->|→)$")
_ENDS_THERE = pattern(
    "$", "[,.)—–-]", any_of("and, now, with, for, via, locally, since, instead, behind, under, as, by, on, in")
)
_IN_ADDRESS = re.compile(r"(?:localhost|\.[01]|\]):(\d{2,5})(?!\d)")
_FREE_BEFORE = pattern(r"\b(?:nothing|no (?:service|process|one))(?: \w+){0,3} (?:on|uses|using)(?: port)? ?:?$")
_FREE_AFTER = pattern(
    r"^(?:is|are) (?:now |currently |still )?(?:free|unused|closed|not in use|not used|not listening)\b"
)
_LABEL = pattern(r"\bports(?: in use| used)? ?:")
_ABOUT_PORTS = pattern(rf"{_PORT}|{LOCAL_ADDRESS}|\bon \d{{4}}|\b(?:listens|runs)\b")
_YEARS = range(1990, 2101)
_NOT_NETWORK = cue("usb, serial, hdmi, switch, ethernet, patch panel")
_OF_AN_ADDRESS = pattern(rf"{ADDRESS},?(?: on)? port$")


def find(note: Note) -> Iterator[Mention]:
    for literal in note.literals:
        if literal.kind == LOCAL_ADDRESS and (found := _IN_ADDRESS.search(literal.text)):
            span = (literal.start + found.start(1), literal.start + found.end(1))
            yield from _mention(note, span, literal.start, literal.end)
    for found in islice(_NUMBER.finditer(note.prose), MAX_CANDIDATES):
        if _is_a_port(note, found):
            yield from _mention(note, found.span(), *found.span())


def _is_a_port(note: Note, found: re.Match[str]) -> bool:
    """Unless it is called a port, it must end its phrase, and be neither small nor a year."""
    number, lead, tail = int(found[0]), note.lead(found.start()), note.tail(found.end())
    if _NOT_NETWORK.search(lead):
        return False
    # ":8080" is a port, and "**Age**: 34" is not.
    is_an_address = _BARE_COLON.search(lead) and note.text.endswith(":", 0, found.start())
    if is_an_address or _NAMED_BEFORE.search(lead) or _NAMED_AFTER.match(tail):
        return True
    if not _ENDS_THERE.match(tail):
        return False
    if _LISTED.search(lead):
        return True
    if number <= 1024 or number in _YEARS:
        return False
    is_new_value = _CHANGED.search(lead) and (MOVE.search(lead) or not lead.endswith("to"))
    under_a_label = _LABEL.search(lead) or _LABEL.search(f"{note.clause_at(found.start()).heading}:")
    return bool(_PLACED.search(lead) or under_a_label or (is_new_value and _ABOUT_PORTS.search(f"{lead} {tail}")))


def _mention(note: Note, span: tuple[int, int], start: int, end: int) -> Iterator[Mention]:
    port, lead, tail = int(note.text[slice(*span)]), note.lead(start), note.tail(end)
    if 0 < port < 65_536:
        free = bool(_FREE_BEFORE.search(lead) or _FREE_AFTER.match(tail))
        yield Mention(
            PortClaim(port, not free, subject_at(note, start)),
            span,
            firm=not (free and "available" in tail),
            excuse=Excuse.ELSEWHERE if _OF_AN_ADDRESS.search(lead) else None,
            topic=topic_at(note, start),
        )
