"""A passage read with one question in mind: the part of it that matters, and the value that it gives."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from cortexd.resolve.claims import Kind, Source
from cortexd.resolve.english.phrases import Phrases, words
from cortexd.resolve.english.terms import covered_by, is_kind, term, terms, things_of_kind
from cortexd.resolve.evidence.passages import Passage, sentences
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import AMOUNT, RETROSPECTIVE

_NEW_SUBJECT = r"(?:the|our) (?:\w+ ){1,3}(?:is|are|was|were|has|have) "
_STATEMENT_END = re.compile(rf"; |,? (?:and|but|while|whereas) (?={_NEW_SUBJECT})")
_BECAUSE = "because|since|so that|as (?:we|it|they|the)|due to|in order to|to (?:avoid|reduce|speed)"
_REASON = re.compile(rf"\b(?:{_BECAUSE})\b.*?(?=, so |$)", re.IGNORECASE)
_EQUALS = Phrases("is/are/costs about/around? $, set/limited/capped/raised/lowered to/at $")
_CLAUSE_END = re.compile(r"[;,] | (?:and|but|while|whereas) ")
_BEFORE_A_MOVE = re.compile(r"\bfrom \S+(?: \S+)? (?=to )")
_PREFERS = Phrases("prefers/likes/wants/dislikes/hates, user asked/said/uses, i prefer/like/want/hate, by default")


@dataclass(frozen=True)
class Candidate:
    question: Question
    passage: Passage

    @cached_property
    def sentence(self) -> str:
        """The one closest to the question. A semicolon ends a sentence too, and so does "and the X is"."""
        return self._closest([part for one in sentences(self.passage.text) for part in _STATEMENT_END.split(one)])

    @cached_property
    def main_clause(self) -> str:
        """The sentence without the reason that it gives."""
        return _REASON.sub("", self.sentence) or self.sentence

    @cached_property
    def missing(self) -> tuple[str, ...]:
        """The words of the subject that neither the passage nor its headings speak of."""
        return self.question.uncovered(covered_by(self.passage.text) | covered_by(" ".join(self.passage.headings)))

    @cached_property
    def clause(self) -> str:
        return self._closest(_CLAUSE_END.split(self.sentence))

    @cached_property
    def value(self) -> str | None:
        """Only a text with one candidate has a value. In "moved from 80 to 81" that is where it moved to."""
        kinds = [term(word) for word in self.question.subject if is_kind(word)]
        for text in (self.clause, self.sentence, self.passage.text):
            text = _BEFORE_A_MOVE.split(text)[-1]
            if want := self.question.answer_type:
                values = want.values(text) - set(self.question.subject)
            else:
                values = things_of_kind(kinds[0], text) - self.question.terms if kinds else frozenset()
            if len(values) == 1:
                return next(iter(values))
        return None

    @property
    def is_buried(self) -> bool:
        """Somewhere in a large set of docs, any few words occur together. Headings tell a topic from a coincidence."""
        return self.passage.is_deep_in_docs and not self.question.terms & covered_by(" ".join(self.passage.headings))

    def counts(self, counted: Set[str]) -> bool:
        """A figure belongs to what follows it, or to what it is said to be: "4 workers", "the limit is 4"."""
        said = words(self.sentence.replace(":", " is ").replace("=", " is "))
        for place, word in enumerate(said):
            before = said[max(place - 4, 0) : place]
            near = said[place + 1 : place + 4] + (before if _EQUALS.occur_in(before) else [])
            if AMOUNT.is_in(word) and covered_by(" ".join(near)) & counted:
                return True
        return False

    def first_flaw(self, flaws: Sequence["Flaw"]) -> str | None:
        reason = next((flaw.reason for flaw in flaws if flaw.applies(self)), None)
        want = self.question.answer_type
        return reason and reason.format(want=want.name if want else "", missing=quoted(self.missing))

    @property
    def is_beside_the_point(self) -> bool:
        """It shares words with the question, and is not even a lead."""
        question, claim = self.question, self.passage.claim
        if claim.source is Source.SESSION and terms(self.passage.text) <= terms(question.text):
            return True  # The question itself, as the user put it.
        is_of_user = claim.kind is Kind.USER or claim.source is Source.USER
        if question.situation is Situation.PREFERENCES and not (
            is_of_user or _PREFERS.occur_in(words(self.passage.labelled))
        ):
            return True
        if self.passage.is_deep_in_docs and 2 * len(self.missing) >= len(question.subject):
            return True
        is_told = question.answer_type is None or question.answer_type.is_in(self.passage.labelled)
        if self.is_buried or (claim.source is Source.DOCS and question.answer_type in RETROSPECTIVE):
            return bool(self.missing) or not is_told
        if question.answer_type is None or is_told:
            return False
        return bool(self.missing) or not question.answer_type.hinted_by.occur_in(words(self.passage.labelled))

    def _closest(self, parts: list[str]) -> str:
        def fit(part: str) -> tuple[int, bool]:
            want = self.question.answer_type
            return len(self.question.terms & covered_by(part)), bool(want and want.is_in(part))

        return max(parts, key=fit, default="")


@dataclass(frozen=True, slots=True)
class Flaw:
    reason: str
    applies: Callable[[Candidate], bool]


def quoted(missing: Sequence[str]) -> str:
    return " or ".join(f'"{word}"' for word in missing[:3])
