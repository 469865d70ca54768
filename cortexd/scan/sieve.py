"""Which lines of a text could show which signs, from one Aho-Corasick pass over its outline.

One RE2 automaton for all the rules would be simpler, but it builds its states as it meets them, and with thousands of
phrases that costs more time and memory than the scan.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from ahocorasick_rs import BytesAhoCorasick, Implementation

from cortexd.scan.clues import LINE_END, clues, outline
from cortexd.scan.phrases import CLOSE_BY, Sign

_REACH = 2 * CLOSE_BY + 2
"""An outline has at most one space for each byte that it keeps."""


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
        own, self._around = spare_bits[: len(signs)], spare_bits[len(signs) :]
        self._numbers = {spare: number for number, spare in enumerate(own)}
        self._spare_bits, self._width = sum(own), bit

        # A clue's first string sets the low copy of a mask and its second string the high copy.
        strings: dict[bytes, int] = defaultdict(int)
        for vocabulary, mask in masks.items():
            for first, second in known[vocabulary]:
                strings[first] |= mask
                strings[second] |= mask << self._width
        shared = {mask: mask for mask in strings.values()}  # Thousands of strings have a few hundred masks.
        self._masks = [shared[mask] for mask in strings.values()]
        self._automaton = BytesAhoCorasick(strings, implementation=Implementation.ContiguousNFA)

    def sift(self, folded: bytes) -> Iterator[tuple[int, int]]:
        """The number of a line and the number of a sign, for each pair that is worth a closer look."""
        text = outline(folded)
        ends, masks = self._masks_by_line(text)
        width, ones, spare_bits = self._width, self._ones, self._spare_bits
        line = counted = 0
        for end, met in zip(ends, masks, strict=True):
            if carried := ((met & met >> width) + ones) & spare_bits:
                line, counted = line + text.count(LINE_END, counted, end), end
                first = bisect_left(ends, text.rfind(LINE_END, 0, end) - _REACH)
                nearby = reduce(or_, masks[first : bisect_left(ends, end + _REACH) + 1])
                unmet = ~((nearby & nearby >> width) + ones)
                yield from ((line, number) for number in self._signs_in(carried) if not self._around[number] & unmet)

    def _masks_by_line(self, text: bytes) -> tuple[list[int], list[int]]:
        """Where each line that holds a clue ends, and the bits that its clues set."""
        ends, masks, mask_of = [], [], self._masks
        met = line_end = 0
        for string, _, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            if end <= line_end:
                met |= mask_of[string]
            else:
                masks.append(met)
                met, line_end = mask_of[string], text.find(LINE_END, end)
                ends.append(line_end)
        return ends, [*masks, met][1:]

    def _signs_in(self, carried: int) -> Iterator[int]:
        while carried:
            lowest = carried & -carried
            yield self._numbers[lowest]
            carried ^= lowest


def _strictest(needs: list[frozenset[str]]) -> list[frozenset[str]]:
    """Leaves out each need that is met whenever another is. Fewer bits make every sum quicker."""
    return [need for need in needs if not any(other < need for other in needs)]
