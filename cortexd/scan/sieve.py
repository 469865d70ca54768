"""Which lines of a text could show which signs, from one Aho-Corasick pass over its outline.

One RE2 automaton for all the rules would be simpler, but it builds its states as it meets them, and with thousands of
phrases that costs more time and memory than the scan.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from ahocorasick_rs import BytesAhoCorasick, Implementation

from cortexd.scan.clues import LINE_END, clues, outline
from cortexd.scan.phrases import Needs


class Sieve:
    """Never misses a line that meets a sign's needs.

    Each sign has a run of bits, one for each need, and a spare bit above them. Adding one to a run carries into the
    spare bit only when every need is met, so a single sum checks all the signs.
    """

    def __init__(self, signs: Sequence[Needs]) -> None:
        self._numbers: dict[int, int] = {}
        self._ones = bit = 0
        masks: dict[str, int] = defaultdict(int)
        known = {vocabulary: clues(vocabulary) for vocabulary in set().union(*set().union(*signs))}
        for number, needs in enumerate(signs):
            telling = [need for need in needs if all(known[vocabulary] for vocabulary in need)]
            if not telling:
                raise ValueError(f"sign {number} has no word to look out for")
            self._ones |= 1 << bit
            for need in telling:
                for vocabulary in need:
                    masks[vocabulary] |= 1 << bit
                bit += 1
            self._numbers[1 << bit] = number
            bit += 1
        self._spare_bits, self._width = sum(self._numbers), bit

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
        text, masks = outline(folded), self._masks
        met = line = counted = line_end = 0
        found = self._automaton.find_matches_as_indexes(text, overlapping=True)
        for string, _, end in chain(found, [(0, 0, len(text) + 1)]):  # The last one closes the last line.
            if end > line_end:
                if carried := ((met & met >> self._width) + self._ones) & self._spare_bits:
                    line, counted = line + text.count(LINE_END, counted, line_end), line_end
                    yield from ((line, number) for number in self._signs_in(carried))
                met, line_end = 0, text.find(LINE_END, end)
            met |= masks[string]

    def _signs_in(self, carried: int) -> Iterator[int]:
        while carried:
            lowest = carried & -carried
            yield self._numbers[lowest]
            carried ^= lowest
