"""Which lines of a text could show which signs, from one Aho-Corasick pass over its outline.

One RE2 automaton for all the rules would be simpler, but it builds its states as it meets them, and with thousands of
phrases that costs more time and memory than the scan.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from ahocorasick_rs import BytesAhoCorasick, Implementation

from cortexd.scan.clues import LINE_END, clues, outline
from cortexd.scan.phrases import Sign


class Sieve:
    """Never misses a line that meets a sign's needs.

    Each sign has a run of bits, one for each need, and a spare bit above them. Adding one to a run carries into the
    spare bit only when every need is met, so a single sum checks all the signs. What must stand around a sign has a run
    of its own, which is checked against the whole text.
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

    def sift(self, folded: bytes) -> list[tuple[int, int]]:
        """The number of a line and the number of a sign, for each pair that is worth a closer look."""
        text, masks = outline(folded), self._masks
        width, ones, spare_bits = self._width, self._ones, self._spare_bits
        pairs: list[tuple[int, int]] = []
        met = anywhere = line = counted = line_end = 0
        found = self._automaton.find_matches_as_indexes(text, overlapping=True)
        for string, _, end in chain(found, [(0, 0, len(text) + 1)]):  # The last one closes the last line.
            if end <= line_end:
                met |= masks[string]
                continue
            if carried := ((met & met >> width) + ones) & spare_bits:
                line, counted = line + text.count(LINE_END, counted, line_end), line_end
                pairs += ((line, number) for number in self._signs_in(carried))
            anywhere |= met
            met, line_end = masks[string], text.find(LINE_END, end)
        unmet = ~((anywhere & anywhere >> width) + ones)
        return [(line, number) for line, number in pairs if not self._around[number] & unmet]

    def _signs_in(self, carried: int) -> Iterator[int]:
        while carried:
            lowest = carried & -carried
            yield self._numbers[lowest]
            carried ^= lowest


def _strictest(needs: list[frozenset[str]]) -> list[frozenset[str]]:
    """Leaves out each need that is met whenever another is. Fewer bits make every sum quicker."""
    return [need for need in needs if not any(other < need for other in needs)]
