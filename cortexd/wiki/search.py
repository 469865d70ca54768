"""What a search of the wiki asks for, and the line that it shows of a hit."""

import re
from dataclasses import dataclass

from cortexd.search.tokens import UNSPACED_RUN, pairs, phrase
from cortexd.text.folding import UNSPACED, fold, normalize
from cortexd.text.markup import plain

_PIECE = re.compile(f'"[^"]+"|[{UNSPACED}]+|[^\\s"{UNSPACED}]+')
_WORD = re.compile(r"[^\W_]+")
_MAX_TERMS = 32
_SHORTEST_PREFIX = 3
_EXCERPT_CHARS, _CHARS_BEFORE = 240, 60
_FILLER = frozenset(
    _WORD.findall("""
        a about an and are as at be by can did do does for from how i in is it me my of on or our that the this to was
        we were what when where which who why with you
    """)
)


@dataclass(frozen=True, slots=True)
class Query:
    """A term is a word, a run of unspaced script, or a phrase that was in quotes. Nothing else has a meaning."""

    terms: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Query":
        pieces = [piece for piece in _PIECE.findall(normalize(text)) if _WORD.search(piece)]
        telling = [piece for piece in pieces if piece.lower().strip("?!.,") not in _FILLER]
        return cls(tuple(dict.fromkeys(piece.strip('"') for piece in telling or pieces))[:_MAX_TERMS])

    def every_term(self) -> list[str]:
        return [*map(phrase, self.terms)]

    def any_term(self) -> str:
        """Looser: any word or its beginning, and any pair of an unspaced run."""
        return " OR ".join(phrase(part, as_prefix=len(part) >= _SHORTEST_PREFIX) for part in self._parts())

    def excerpt(self, body: str) -> tuple[int, str]:
        """The line that holds most of the query, counted from 0, and the part of it around the first match."""
        needles = {_needle(word) for part in self._parts() for word in _WORD.findall(part)}
        lines = body.split("\n")
        compared = fold(body).split("\n")

        def worth(number: int) -> tuple[int, bool]:
            return sum(needle in compared[number] for needle in needles), compared[number][:1] not in ("", "#")

        best = max(range(len(lines)), key=worth)
        first = min((compared[best].find(needle) for needle in needles if needle in compared[best]), default=0)
        start = first - _CHARS_BEFORE if first > _EXCERPT_CHARS - _CHARS_BEFORE else 0
        shown = plain(lines[best][start:]).lstrip("#>-* ")
        return best, f"{'…' if start else ''}{shown[:_EXCERPT_CHARS]}{'…' if shown[_EXCERPT_CHARS:] else ''}"

    def _parts(self) -> list[str]:
        parts = (pairs(term) or [term] if UNSPACED_RUN.fullmatch(term) else [term] for term in self.terms)
        return list(dict.fromkeys(part for group in parts for part in group))[: 2 * _MAX_TERMS]


def _needle(word: str) -> str:
    """Roughly the stem, since the index matched `cached` to `caching`."""
    return fold(word)[: max(4, len(word) - 3)]
