"""What a text must hold for a pattern to match it, worked out from the pattern itself.

`keys? to \\w+ server` cannot match without "key to " or "keys to ", and " server". Whatever is too open to spell out
becomes a gap, so a clue may be present without a match, and never the other way round.
"""

import re
from collections.abc import Iterator
from itertools import product

from cortexd.scan.outline import fragment

Clue = tuple[str, str]
"""Two strings that the outline of a text must both hold, the longer first. They may be the same."""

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
_DIGIT_CLASS = re.compile(r"\[\d[\d-]*\]")
_SPECIAL = {
    **dict.fromkeys(("^", "$", r"\b", r"\s", r"\n", r"\t"), frozenset(" ")),
    r"\d": frozenset("0"),
    ".": frozenset(_GAP),
}


def clues(regex: str) -> set[Clue]:
    """The outline of a text that matches holds one of these. Empty, if the pattern is too open to tell."""
    found = set()
    for spelling in _spellings(_TOKEN.finditer(f"{regex})")):
        *others, first = sorted((fragment(part.encode()) for part in spelling.split(_GAP)), key=_size)
        if _size(first) < _SHORTEST_STRING or _size(first.strip()) < 2:
            return set()
        has_second = others and _size(others[-1].strip()) > _SHORTEST_STRING
        found.add((first, others[-1] if has_second else first))
    enough = {first for first, second in found if first == second}
    return {clue for clue in found if clue[0] == clue[1] or enough.isdisjoint(clue)}


def _size(string: str) -> int:
    return len(string.encode())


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
    if atom == r"\W" or (atom.startswith("[^") and r"\w" in atom):
        return {f" {_GAP} "}  # Whatever it is, it ends one word and starts the next.
    if _DIGIT_CLASS.fullmatch(atom):
        return {"0"}
    if atom.startswith("["):
        if _NEGATION_OR_RANGE.search(atom):
            return {_GAP}
        # In a class, each character stands for itself.
        members = re.findall(rf"{_ESCAPE}|.", atom[1:-1])
        return {letter for each in members for letter in _letters(each if each[0] == "\\" else re.escape(each))}
    if atom.startswith("\\") and atom[1].isalnum():
        return {_GAP}
    return {fragment(atom.removeprefix("\\").encode())}


def _repeated(options: set[str], repeat: str | None) -> set[str]:
    if repeat is None or (repeat == "+" and options == {" "}):
        return options
    if repeat == "*" and options == {" "}:
        return {"", " "}
    if repeat == "+" and options == {"0"}:
        return {"0", "00", "000", f"0000{_GAP}"}
    if repeat == "+" and min(map(len, options)) > 1:
        return {option + _GAP for option in options}
    return options | {""} if repeat == "?" else {_GAP}
