"""Finding the checkable claims in a note.

`note` splits the text into clauses, and `literals` sets its paths and addresses apart from its prose. One finder for
each kind of claim proposes candidates. `stance` then decides, from the words around each, whether the note asserts it
of this machine, now.
"""

from functools import lru_cache

from cortexd.memory.claims import Claim, Mention

__all__ = ["MAX_CHARS", "mentions"]

MAX_CHARS = 4_000


@lru_cache(maxsize=1024)
def mentions(text: str) -> tuple[Mention, ...]:
    """Each claim once, in the order of the text. Only the first `MAX_CHARS` characters are read."""
    # Compiling the patterns takes longer than most commands do, so it waits for the first note.
    from cortexd.memory.extraction import paths, ports, programs, repositories, settings
    from cortexd.memory.extraction.note import MAX_CANDIDATES, Note
    from cortexd.memory.extraction.stance import weighed

    note = Note(_whole_sentences(text))
    configured = list(settings.find(note))
    # `port: 8080` in a file is a setting, whether or not anything listens.
    others = [
        mention
        for mention in (*ports.find(note), *programs.find(note), *paths.find(note))
        if not any(setting.span[0] <= mention.span[0] < setting.span[1] for setting in configured)
    ]
    candidates = sorted([*configured, *others, *repositories.find(note)], key=lambda mention: mention.span)
    distinct: dict[Claim, Mention] = {}
    for mention in (weighed(note, candidate) for candidate in candidates[:MAX_CANDIDATES]):
        earlier = distinct.setdefault(mention.claim, mention)
        if earlier.excuse and not mention.excuse:
            distinct[mention.claim] = mention
    return tuple(distinct.values())


def _whole_sentences(text: str) -> str:
    """Half a sentence could lose its "not" or its "on the server"."""
    if len(text) <= MAX_CHARS:
        return text
    return text[: max(0, text.rfind("\n", 0, MAX_CHARS), text.rfind(". ", 0, MAX_CHARS))]
