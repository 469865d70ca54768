"""The prefilter: which lines could match which signatures, from one Aho-Corasick pass for their literal strings.

`keys? to \\w+ server` cannot match without "key to " or "keys to ", and " server". Whatever is too general to enumerate
becomes a gap, so the literals may be present without a match, but never the other way round.

One RE2 automaton for all the rules would be simpler, but it builds its states lazily, and with thousands of phrases
that costs more time and memory than the scan.

Working out the literals takes a fifth of a second, which every command would pay. So the built-in rules' tables ship in
`TABLES_FILE`, each under a digest of what it was made from. `make prefilter` writes it.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, product
from operator import or_
from pathlib import Path

import msgspec
from ahocorasick_rs import AhoCorasick, Implementation

from cortexd.scan.budget import spend
from cortexd.scan.outline import LINE_END, fragment, outline
from cortexd.scan.phrases import CLOSE_BY, Needs, Signature
from cortexd.text.digest import digest

LiteralPair = tuple[str, str]
"""Two strings that a text's outline must both contain, the longer first. They may be the same."""

TABLES_FILE = Path(__file__).with_name("prefilter.msgpack")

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


def required_literals(regex: str) -> set[LiteralPair]:
    """The outline of any matching text contains one of these pairs. Empty if the pattern is too general."""
    found = set()
    for spelling in _spellings(_TOKEN.finditer(f"{regex})")):
        *others, first = sorted((fragment(part.encode()) for part in spelling.split(_GAP)), key=_size)
        if _size(first) < _SHORTEST_STRING or _size(first.strip()) < 2:
            return set()
        has_second = others and _size(others[-1].strip()) > _SHORTEST_STRING
        found.add((first, others[-1] if has_second else first))
    enough = {first for first, second in found if first == second}
    return {pair for pair in found if pair[0] == pair[1] or enough.isdisjoint(pair)}


def _size(string: str) -> int:
    return len(string.encode())


def _spellings(tokens: Iterator[re.Match[str]]) -> set[str]:
    """Every spelling of a group, consuming tokens to its end."""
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


class PrefilterTable(msgspec.Struct, frozen=True):
    """Bit masks are in hexadecimal, since they are thousands of bits wide."""

    width: int
    ones: str
    spare_bits: list[int]
    """The position of each run's spare bit, from 1. It is 0 for a run that needs nothing."""
    strings: dict[str, list[str]]
    """By their mask. Thousands of strings have a few hundred masks."""


def needs_of(signatures: Sequence[Signature]) -> list[Needs]:
    return [*(signature.needs for signature in signatures), *(signature.needs_nearby for signature in signatures)]


def table_key(runs: Sequence[Needs]) -> str:
    vocabularies = sorted(set().union(*set().union(*runs)))
    numbers = {vocabulary: number for number, vocabulary in enumerate(vocabularies)}
    shape = [sorted(sorted(map(numbers.__getitem__, need)) for need in needs) for needs in runs]
    return digest(msgspec.json.encode([vocabularies, shape]).decode())


def make_table(runs: Sequence[Needs]) -> PrefilterTable:
    """The same in every process, whatever the order of its sets."""
    known = {vocabulary: required_literals(vocabulary) for vocabulary in set().union(*set().union(*runs))}
    masks: dict[str, int] = defaultdict(int)
    spare_bits: list[int] = []
    ones = bit = 0
    for number, needs in enumerate(runs):
        usable = _strictest([need for need in needs if all(known[vocabulary] for vocabulary in need)])
        if not usable:
            if number < len(runs) // 2:
                raise ValueError(f"signature {number} has no literal for the prefilter")
            spare_bits.append(0)
            continue
        ones |= 1 << bit
        for need in sorted(usable, key=sorted):
            for vocabulary in need:
                masks[vocabulary] |= 1 << bit
            bit += 1
        bit += 1
        spare_bits.append(bit)

    # A pair's first string sets the low copy of a mask and its second string the high copy.
    strings: dict[str, int] = defaultdict(int)
    for vocabulary, mask in masks.items():
        for first, second in known[vocabulary]:
            strings[first] |= mask
            strings[second] |= mask << bit
    by_mask = defaultdict(list)
    for string, mask in sorted(strings.items()):
        by_mask[f"{mask:x}"].append(string)
    return PrefilterTable(bit, f"{ones:x}", spare_bits, dict(by_mask))


class Prefilter:
    """Selects the lines worth matching, and never misses one that meets a signature's needs.

    Each signature has a run of bits, one for each need, and a spare bit above them. Adding one to a run carries into
    the spare bit only when every need is met, so a single sum checks all the signatures. A signature's `nearby` phrases
    have a run of their own, which is checked against the neighbouring lines.
    """

    def __init__(self, signatures: Sequence[Signature]) -> None:
        runs = needs_of(signatures)
        shipped = msgspec.msgpack.decode(TABLES_FILE.read_bytes(), type=dict[str, msgspec.Raw]).get(table_key(runs))
        table = msgspec.msgpack.decode(shipped, type=PrefilterTable) if shipped else make_table(runs)
        spare_bits = [1 << position >> 1 for position in table.spare_bits]
        own, around = spare_bits[: len(signatures)], spare_bits[len(signatures) :]
        self._signatures = {spare.bit_length(): (number, around[number]) for number, spare in enumerate(own)}
        self._spare_bits, self._width, self._ones = sum(own), table.width, int(table.ones, 16)
        self._masks: dict[str, int] = {}
        for mask, strings in table.strings.items():
            self._masks.update(dict.fromkeys(strings, int(mask, 16)))
        self._automaton = AhoCorasick(
            [LINE_END, *self._masks], store_patterns=True, implementation=Implementation.ContiguousNFA
        )

    def candidates(self, folded: bytes) -> Iterator[tuple[int, int, int]]:
        """The line's start and end, and the signature's index, for each combination that could match."""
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
                number, spare_around = self._signatures[spare.bit_length()]
                carried ^= spare
                if carried_nearby & spare_around == spare_around:
                    yield start, end, number

    def _masks_by_line(self, folded: bytes) -> list[int]:
        """The bits that the literals in each line set."""
        masks, met = [], 0
        spend(6 + len(folded) / 25)
        strings = self._automaton.find_matches_as_strings(outline(folded), overlapping=True)
        spend(len(strings) / 6)
        for mask in map(self._masks.get, strings):
            if mask is None:  # The end of a line.
                masks.append(met)
                met = 0
            else:
                met = met | mask if met else mask
        return masks


def _line_starts(folded: bytes) -> Sequence[int]:
    """The offset of each line, and of one more after the last."""
    return list(accumulate((len(line) + 1 for line in folded.split(b"\n")), initial=0))


def _strictest(needs: list[frozenset[str]]) -> list[frozenset[str]]:
    """Leaves out each need that is met whenever another is. Fewer bits make every sum quicker."""
    return [need for need in needs if not any(other < need for other in needs)]
