"""Which of the writes that Hermes refused for lack of room belong in the archive."""

from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest
from typing import Annotated

from msgspec import Meta, Struct

from cortexd.hosts.hermes.memory_format import MemoryFile, parse
from cortexd.memory.repeats import has_same_names, said_in, share_said
from cortexd.text.folding import words

_MOST_COMPARED = 5
_MOST_OF_IT = 0.75
_A_SHORTER_WORDING = 0.3


class Write(Struct, frozen=True, forbid_unknown_fields=True):
    file: MemoryFile
    text: Annotated[str, Meta(max_length=100_000)]
    refused: bool = True
    """False for a later write that Hermes took, which may be a retry."""


def lost(writes: Sequence[Write], remembered: Sequence[str]) -> list[Write]:
    """Each fact once, in its fullest wording. `writes` are one turn's, in order. In doubt, a fact is kept."""
    kept: list[Write] = []
    for at, write in enumerate(writes):
        taken = [later.text for later in writes[at + 1 :] if not later.refused]
        for text in parse(write.text.replace("\r\n", "\n")) if write.refused else ():
            is_saved = any(_is_said(text, entry) for entry in _nearest(text, remembered)) or any(
                _is_retried(text, one) for one in _nearest(text, taken)
            )
            alike = _nearest(text, [one.text for one in kept])
            if not (is_saved or any(len(text) <= len(one) and _is_within(text, one) for one in alike)):
                shorter = {one for one in alike if _is_within(one, text)}
                kept = [one for one in kept if one.text not in shorter] + [Write(write.file, text)]
    return kept


def _nearest(text: str, others: Sequence[str]) -> list[str]:
    """Comparing meanings is costly, and the archive may be long, so only those with most words in common count."""
    own = _words(text)

    def likeness(other: str) -> tuple[bool, float]:
        return text in other, len(own & _words(other)) / max(1, min(len(own), len(_words(other))))

    return nlargest(_MOST_COMPARED, others, key=likeness)


@lru_cache(maxsize=4_096)
def _words(text: str) -> frozenset[str]:
    return frozenset(words(text[:2_000]))


def _is_said(text: str, entry: str) -> bool:
    """A refused attempt to make room holds shorter wordings of entries that are still there."""
    return text in entry or bool(said_in((text,), entry))


def _is_retried(text: str, taken: str) -> bool:
    """Whether the write that was taken holds it, or is plainly a shorter wording of it."""
    is_shortened = _is_within(taken, text) and share_said(text, taken) >= _A_SHORTER_WORDING
    return is_shortened or _is_within(text, taken)


def _is_within(text: str, other: str) -> bool:
    return text in other or (share_said(text, other) >= _MOST_OF_IT and has_same_names(text, other))
