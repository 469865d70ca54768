"""What can be read from an entry's text alone: its paths, ports, versions and plain statements.

`note` splits the text, and `literals` sets its paths and addresses apart from its prose. One finder for each kind of
claim proposes mentions. `vetoes` then reads the words around each. Names that need a look at the machine are found by
`memory.linking`.
"""

from functools import lru_cache

from cortexd.memory.claims import MemoryClaim, Mention
from cortexd.memory.extraction import paths, pointers, ports, programs, repositories, settings
from cortexd.memory.extraction.doubts import weighed
from cortexd.memory.extraction.note import MAX_CANDIDATES, note_of


@lru_cache(maxsize=2_048)
def mentions(text: str, home: str = "~") -> tuple[Mention, ...]:
    """Each claim once, in the order of the text."""
    note = note_of(text, home)
    configured = list(settings.find(note))
    # `port: 8080` in a file is a setting, whether or not anything listens.
    others = [
        mention
        for mention in (*ports.find(note), *programs.find(note), *paths.find(note))
        if not any(setting.span[0] <= mention.span[0] < setting.span[1] for setting in configured)
    ]
    found = sorted([*configured, *others, *repositories.find(note), *pointers.find(note)], key=lambda one: one.span)
    return distinct([weighed(note, mention) for mention in found[: 2 * MAX_CANDIDATES]])


def distinct(found: list[Mention]) -> tuple[Mention, ...]:
    """Of those that make one claim, the one that asserts it most."""
    chosen: dict[MemoryClaim, Mention] = {}
    for mention in found:
        if _weakness(mention) < _weakness(chosen.setdefault(mention.claim, mention)):
            chosen[mention.claim] = mention
    return tuple(chosen.values())


def _weakness(mention: Mention) -> tuple[bool, bool, bool]:
    return bool(mention.skip), mention.incidental, not mention.plain
