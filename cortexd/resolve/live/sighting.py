"""What a live check saw, as a clue."""

from cortexd.resolve.claims import Claim, Source
from cortexd.resolve.passages import Passage
from cortexd.resolve.relevance import Clue

ON_PATH = "PATH"


def sighting(text: str, where: str, doubt: str | None = None, value: str | None = None) -> Clue:
    return Clue(Passage(Claim(Source.LIVE, text), where, doubt=doubt), value)


def note(text: str, where: str) -> Clue:
    return Clue(Passage(Claim(Source.LIVE, text), where), is_note=True)
