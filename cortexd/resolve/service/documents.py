"""A document that is searched, and how its passages are served: only as they stand once all of it is scanned."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from cortexd.confidence import Claim
from cortexd.resolve.evidence import NOT_EXACT, Evidence
from cortexd.search.passages import Passage, split, with_sequel
from cortexd.search.ranking import Ranker

_split_note = lru_cache(maxsize=512)(split)


@dataclass(eq=False)
class SourceText:
    evidence: Evidence
    """What its passages have in common. It has no text, and its line is the one on which the document starts."""
    passages: list[Passage]
    """Not yet scanned. From an index, only those on the shortlist."""
    read: Callable[[], str]
    weight: float = 1
    described: Callable[[Evidence, str], Evidence] = lambda evidence, _: evidence
    """Adds to a passage's evidence what is costly to find out. It is given the scanned document."""
    _texts: tuple[str, str] | None = field(default=None, init=False)

    @classmethod
    def of(
        cls,
        text: str,
        claim: Claim,
        where: str,
        *,
        line: int | None = None,
        warning: str | None = None,
        weight: float = 1,
    ) -> "SourceText":
        """One that is in no index."""
        return cls(Evidence(claim, where, line, warning=warning), list(_split_note(text)), lambda: text, weight)

    def served(self, passage: Passage, ranker: Ranker, clean: Callable[[str], str]) -> Iterator[Evidence]:
        """The passage; or if the scan or an edit has changed it, the best one that now stands near its place."""
        if self._texts is None:
            original = self.read()
            self._texts = original, clean(original)
        original, text = self._texts
        if passage.text not in text:
            above = [one for one in split(text, passage.title) if one.line <= passage.line + passage.text.count("\n")]
            if not above:
                return
            passage = max(above[::-1], key=lambda one: ranker.match(one).score)
        match, start = ranker.match(passage), self.evidence.line
        section = next((one for one in passage.headings[-1:] if one in text and passage.text[:1] != "#"), None)
        found = replace(
            self.evidence.claiming(value=with_sequel(passage, text).strip()),
            line=start and start - 1 + _line_in(original, passage),
            section=section,
            match=match.scaled(self.weight),
            doubt=NOT_EXACT,
        )
        yield self.described(found, text)


def _line_in(original: str, passage: Passage) -> int:
    """Redacting and masking take lines out, so the passage may stand further down in the file."""
    opening, lines = passage.text.partition("\n")[0], original.split("\n")
    return next((at + 1 for at in range(passage.line - 1, len(lines)) if opening in lines[at]), passage.line)
