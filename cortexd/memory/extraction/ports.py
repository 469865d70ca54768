"""Claims that something listens on a port, or that nothing does."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import Mention, PortClaim, SkipReason, Span
from cortexd.memory.extraction.literals import LOCAL_ADDRESS
from cortexd.memory.extraction.note import A_COLON, AN_ADDRESS, MAX_CANDIDATES, Note, Wording
from cortexd.text.word_lists import WordList

_PORT = "port/ports/puerto/porta/poort/porcie/порт/порту/порте/端口/端口号/ポート/포트"
_NAMED_BEFORE = WordList(f"{_PORT} number/is/ist/es/est/是/为/は/{A_COLON}? now/currently/tcp/udp?, tcp, udp")
_PLACED_BEFORE = WordList("on, listen*/bound/binds/runs/running/served/serves at/to, moved/changed _? _? to, now")
_NAMED_AFTER = WordList("端口, ポート, 番ポート, 번 포트, tcp, udp")
_IN_A_LIST = WordList("ports")
_NOT_NETWORK = WordList("usb, serial, hdmi, switch, ethernet, patch panel")
_FREE_BEFORE = WordList("nothing, no service/process/one")
_FREE_AFTER = WordList("is/are now/currently/still? free/unused/closed, is/are not in? use/used/listening")
_OF_AN_ADDRESS = WordList(f"{AN_ADDRESS} on? port")
_NUMBER = re.compile(r"(?<![A-Za-z\d_.$#/¥€£-])(?<!\d[:,])\d{2,5}(?![A-Za-z\d_%]|[.:,-]\d)")
_AFTER_A_COLON = re.compile(r"(?:^|[\s(（]):$")
_IN_ADDRESS = re.compile(r"(?:localhost|\.[01]|\]):(\d{2,5})(?!\d)")
_YEARS = range(1990, 2101)


def find(note: Note) -> Iterator[Mention]:
    for literal in note.literals:
        if literal.kind == LOCAL_ADDRESS and (found := _IN_ADDRESS.search(literal.text)):
            yield from _mention(note, (literal.start + found.start(1), literal.start + found.end(1)), plain=True)
    for found in islice(_NUMBER.finditer(note.prose), MAX_CANDIDATES):
        words, number = note.around(found.span()), int(found[0])
        is_unlike_a_count = number > 1_024 and number not in _YEARS
        if words.lead.has(_NOT_NETWORK):
            continue
        if _is_called_a_port(words) or (is_unlike_a_count and words.clause_has(_IN_A_LIST)):
            yield from _mention(note, found.span(), plain=True)
        elif is_unlike_a_count and words.near_lead.ends(_PLACED_BEFORE):
            yield from _mention(note, found.span(), plain=len(words.near_tail.split()) < 2)
        elif is_unlike_a_count and number % 100:  # A round number is more often an amount.
            yield from _mention(note, found.span(), incidental=True)


def _is_called_a_port(words: Wording) -> bool:
    is_address = _AFTER_A_COLON.search(words.raw_lead)
    return bool(is_address or words.near_lead.ends(_NAMED_BEFORE) or words.near_tail.starts(_NAMED_AFTER))


def _mention(note: Note, span: Span, *, plain: bool = False, incidental: bool = False) -> Iterator[Mention]:
    port, words = int(note.text[slice(*span)]), note.around(span)
    if 0 < port < 65_536:
        is_free = words.near_lead.ends(_FREE_BEFORE, within=5) or words.tail.starts(_FREE_AFTER)
        skip = SkipReason.ELSEWHERE if words.lead.ends(_OF_AN_ADDRESS) else None
        service = " ".join(words.near_lead.split()[-8:])
        yield Mention(PortClaim(port, not is_free, service), span, plain, incidental, skip=skip)
