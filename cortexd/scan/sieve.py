"""Which lines of a text could show which signs, from one Aho-Corasick pass over its outline.

One RE2 automaton for all the rules would be simpler, but it builds its states as it meets them, and with thousands of
phrases that costs more time and memory than the scan.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

from cortexd.scan.budget import spend
from cortexd.scan.clues import clues
from cortexd.scan.outline import LINE_END, outline
from cortexd.scan.phrases import CLOSE_BY, Sign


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
