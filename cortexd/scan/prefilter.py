"""Which lines of a text could match which patterns, from one Aho-Corasick pass for the words that each needs.

`keys? to \\w+ server` cannot match without "key to " or "keys to ", and " server". Whatever is too open to spell out
becomes a gap, so a clue may be present without a match, and never the other way round.

One RE2 automaton for all the rules would be simpler, but it builds its states as it meets them, and with thousands of
phrases that costs more time and memory than the scan.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from operator import or_

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

from cortexd.scan.budget import spend
from cortexd.scan.outline import LINE_END, fragment, outline
from cortexd.scan.phrases import CLOSE_BY, Sign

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


class Sieve:
    """Never misses a line that meets a sign's needs.

    Each sign has a run of bits, one for each need, and a spare bit above them. Adding one to a run carries into the
    spare bit only when every need is met, so a single sum checks all the signs. What must stand around a sign has a run
    of its own, which is checked against the lines nearby.
    """

    def __init__(self, signs: Sequence[Sign]) -> None:
        runs = [*(sign.needs for sign in signs), *(sign.needs_around for sign in signs)]
        known = {vocabulary: clues(vocabulary) for vocabulary in set().union(*set().union(*runs))}
        masks: dict[str, int] = defaultdict(int)
        spare_bits: list[int] = []
        self._ones = bit = 0
        for number, needs in enumerate(runs):
            telling = _strictest([need for need in needs if all(known[vocabulary] for vocabulary in need)])
            if not telling:
                if number < len(signs):
                    raise ValueError(f"sign {number} has no word to look out for")
                spare_bits.append(0)
                continue
            self._ones |= 1 << bit
            for need in telling:
                for vocabulary in need:
                    masks[vocabulary] |= 1 << bit
                bit += 1
            spare_bits.append(1 << bit)
            bit += 1
        own, around = spare_bits[: len(signs)], spare_bits[len(signs) :]
        self._signs = {spare.bit_length(): (number, around[number]) for number, spare in enumerate(own)}
        self._spare_bits, self._width = sum(own), bit

        # A clue's first string sets the low copy of a mask and its second string the high copy.
        strings: dict[str, int] = defaultdict(int)
        for vocabulary, mask in masks.items():
            for first, second in known[vocabulary]:
                strings[first] |= mask
                strings[second] |= mask << self._width
        shared = {mask: mask for mask in strings.values()}  # Thousands of strings have a few hundred masks.
        self._masks = {string: shared[mask] for string, mask in strings.items()}
        self._automaton = AhoCorasick(
            [LINE_END, *strings], store_patterns=True, implementation=Implementation.ContiguousNFA
        )

    def sift(self, folded: bytes) -> Iterator[tuple[int, int, int]]:
        """Where a line starts and ends, and the number of a sign, for each pair that is worth a closer look."""
        starts: Sequence[int] = ()
        masks = self._masks_by_line(folded)
        width, ones, spare_bits = self._width, self._ones, self._spare_bits
        for line, met in enumerate(masks):
            if not (met and (carried := ((met & met >> width) + ones) & spare_bits)):
                continue
            starts = starts or _line_starts(folded)
            start, end = starts[line], starts[line + 1] - 1
            first, last = bisect_right(starts, start - CLOSE_BY, lo=1) - 1, bisect_right(starts, end + CLOSE_BY)
            spend(3 + (last - first) / 10)
            nearby = reduce(or_, filter(None, masks[first:last]))
            carried_nearby = (nearby & nearby >> width) + ones
            while carried:
                spare = carried & -carried
                number, spare_around = self._signs[spare.bit_length()]
                carried ^= spare
                if carried_nearby & spare_around == spare_around:
                    yield start, end, number

    def _masks_by_line(self, folded: bytes) -> list[int]:
        """The bits that the clues in each line set."""
        masks, met, mask_of = [], 0, self._masks
        spend(6 + len(folded) / 25)
        strings = self._automaton.find_matches_as_strings(outline(folded), overlapping=True)
        spend(len(strings) / 6)
        for string in strings:
            if string == LINE_END:
                masks.append(met)
                met = 0
            else:
                met |= mask_of[string]
        return masks


def _line_starts(folded: bytes) -> Sequence[int]:
    """With where one more line would start."""
    return np.flatnonzero(np.frombuffer(b"\n%b\n" % folded, np.uint8) == ord("\n")).data


def _strictest(needs: list[frozenset[str]]) -> list[frozenset[str]]:
    """Leaves out each need that is met whenever another is. Fewer bits make every sum quicker."""
    return [need for need in needs if not any(other < need for other in needs)]
