"""What a text must hold for a pattern to match it, worked out from the pattern itself.

`keys? to \\w+ server` cannot match without "key to " or "keys to ", and " server". Whatever is too open to spell out
becomes a gap, so a clue may be present without a match, and never the other way round.

Clues are looked for in an outline of the text: its words and a few telling symbols, with one space between each.
"""

import re
import string
from collections.abc import Iterator
from itertools import product

Clue = tuple[bytes, bytes]
"""Two strings that an outline must both hold, the longer first. They may be the same."""

LINE_END = b"~"

_SYMBOLS = b"<[](|$:!"
_KEPT = (string.ascii_letters + string.digits).encode() + b"\n" + _SYMBOLS + bytes(range(128, 256))
_ONLY_KEPT = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower().replace(b"\n", LINE_END)
_STARS_BEYOND_ASCII = b" " * 128 + b"*" * 128
_STARS = re.compile(rb"\*\**")

_GAP = "\0"
_MAX_SPELLINGS = 600
_SHORTEST_STRING = 3
"""Shorter ones are everywhere, so looking for them costs more than it saves."""

_GROUP = r"\((?:\?:)?"
_CLASS = r"\[(?:\\.|[^\]\\])+\]"
_ESCAPE = r"\\(?:x\{\w+\}|x\w\w|.)"
_RUN_OF_LETTERS = r"[\w ]+(?![?*+{])"
_REPEAT = r"[?*+]|\{\d+(?:,\d*)?\}"
_TOKEN = re.compile(rf"({_GROUP}|{_CLASS}|{_ESCAPE}|{_RUN_OF_LETTERS}|.)(?:({_REPEAT})\??)?", re.DOTALL)
_NEGATION_OR_RANGE = re.compile(r"^\[\^|\w-\w")
_SPECIAL = {
    **dict.fromkeys(("^", "$", r"\b", r"\s", r"\n", r"\t"), frozenset(" ")),
    r"\d": frozenset(string.digits),
    ".": frozenset(_GAP),
}


def outline(folded: bytes) -> bytes:
    """Each line is followed by `LINE_END`."""
    return b" %b %b" % (b" ".join(_spaced(folded).split()), LINE_END)


def clues(regex: str) -> set[Clue]:
    """The outline of a text that matches holds one of these. Empty, if the pattern is too open to tell."""
    found = set()
    for spelling in _spellings(_TOKEN.finditer(f"{regex})")):
        *others, first = sorted(map(_outlined, spelling.split(_GAP)), key=len)
        if len(first) < _SHORTEST_STRING or len(first.strip()) < 2:
            return set()
        has_second = others and len(others[-1].strip()) > _SHORTEST_STRING
        found.add((first, others[-1] if has_second else first))
    enough = {first for first, second in found if first == second}
    return {clue for clue in found if clue[0] == clue[1] or enough.isdisjoint(clue)}


def _spaced(text: bytes) -> bytes:
    text = text.translate(_ONLY_KEPT)
    for symbol in _SYMBOLS + LINE_END:
        if symbol in text:
            text = text.replace(b"%c" % symbol, b" %c " % symbol)
    # RE2 takes a letter that is not ASCII for the edge of a word.
    return text if text.isascii() else b" ".join(_by_script(text))


def _by_script(text: bytes) -> Iterator[bytes]:
    """Stretches of ASCII and the rest, in turn. `re` finds one byte several times faster than a range of them."""
    position = 0
    for run in _STARS.finditer(text.translate(_STARS_BEYOND_ASCII)):
        start, end = run.span()
        yield text[position:start]
        yield text[start:end]
        position = end
    yield text[position:]


def _outlined(part: str) -> bytes:
    """What a stretch of a match leaves in the outline."""
    spaced = re.sub(b"  +", b" ", _spaced(part.encode()))
    return spaced[not part[:1].isascii() : len(spaced) - (not part[-1:].isascii())]


def _spellings(tokens: Iterator[re.Match[str]]) -> set[str]:
    """Each way to spell out a group, read to its end."""
    finished: set[str] = set()
    current = {""}
    for token in tokens:
        atom, repeat = token.groups()
        if atom == ")":
            return _repeated(finished | current, repeat)
        if atom == "|":
            finished, current = finished | current, {""}
            continue
        endings = _spellings(tokens) if atom.startswith("(") else _repeated(_letters(atom), repeat)
        if min(len(current), len(endings)) > 1 and len(current) * len(endings) > _MAX_SPELLINGS:
            endings = {_GAP}
        current = {start + ending for start, ending in product(current, endings)}
    raise ValueError("a pattern has an unclosed group")


def _letters(atom: str) -> set[str]:
    if atom in _SPECIAL:
        return set(_SPECIAL[atom])
    if atom.startswith("["):
        if _NEGATION_OR_RANGE.search(atom):
            return {_GAP}
        # In a class, each character stands for itself.
        members = re.findall(rf"{_ESCAPE}|.", atom[1:-1])
        return {letter for each in members for letter in _letters(each if each[0] == "\\" else re.escape(each))}
    if atom.startswith("\\") and atom[1].isalnum():
        return {_GAP}
    return {atom.removeprefix("\\").encode().translate(_ONLY_KEPT).decode()}


def _repeated(options: set[str], repeat: str | None) -> set[str]:
    if repeat is None or (repeat == "+" and options == {" "}):
        return options
    if repeat == "+" and min(map(len, options)) > 1:
        return {option + _GAP for option in options}
    return options | {""} if repeat == "?" else {_GAP}
