"""A passage as a possible answer to one question: the part of it that matters, and the value that it gives."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from cortexd.resolve.english.terms import covered_by, is_kind, term, things_of_kind
from cortexd.resolve.evidence.passages import Passage, sentence_texts
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import AMOUNT

_CONJUNCTION = "(?:and|but|while|whereas)"
_IS = "(?:is|are|was|were|has|have) "
_NEW_SUBJECT = rf"(?:the|our) (?:\w+ ){{1,3}}{_IS}|[A-Z]\w+ \w+s (?:the|our|a) "
_STATEMENT_END = re.compile(rf"; |,? {_CONJUNCTION} (?={_NEW_SUBJECT})")
_CLAUSE_END = re.compile(rf"[;,] | {_CONJUNCTION} ")
_BECAUSE = "because|since|so that|as (?:we|it|they|the)|due to|in order to|to (?:avoid|reduce|speed)"
_REASON = re.compile(rf"\b(?:{_BECAUSE})\b.*?(?=, so |$)", re.IGNORECASE)
_BEFORE_A_MOVE = re.compile(r"\bfrom \S+(?: \S+)? (?=to )")
_EQUALS = Phrases("is/are/costs about/around? $, set/limited/capped/raised/lowered to/at $")


@dataclass(frozen=True)
class Candidate:
    question: Question
    passage: Passage

    @cached_property
    def sentence(self) -> str:
        """The one closest to the question. A semicolon ends a sentence too, and so does "and the X is"."""
        return self._closest([part for one in sentence_texts(self.passage.text) for part in _STATEMENT_END.split(one)])

    @cached_property
    def clause(self) -> str:
        """The part of the sentence that is closest to the question."""
        return self._closest(_CLAUSE_END.split(self.sentence))

    @cached_property
    def main_clause(self) -> str:
        """The sentence without the reason that it gives."""
        return _REASON.sub("", self.sentence) or self.sentence

    @cached_property
    def missing(self) -> tuple[str, ...]:
        """The words of the subject that neither the passage nor its headings speak of."""
        return self.question.missing_from(self.passage.in_context())

    @cached_property
    def value(self) -> str | None:
        """None unless the text gives exactly one. In "moved from 80 to 81" that is where it moved to."""
        question = self.question
        kinds = [term(word) for word in question.subject if is_kind(word)]
        for text in (self.clause, self.sentence, self.passage.text):
            text = _BEFORE_A_MOVE.split(text)[-1]
            if question.answer_type:
                values = question.answer_type.values(text) - set(question.subject)
            else:
                values = things_of_kind(kinds[0], text) - question.terms if kinds else frozenset()
            if len(values) == 1:
                return next(iter(values))
        return None

    @property
    def is_buried(self) -> bool:
        """Somewhere in a large set of docs, any few words occur together. Headings tell a topic from a coincidence."""
        return self.passage.is_deep_in_docs and not self.question.is_mentioned_in(" ".join(self.passage.headings))

    def counts(self, counted: Set[str]) -> bool:
        """A figure belongs to what follows it, or to what it is said to be: "4 workers", "the limit is 4"."""
        said = words(self.sentence.replace(":", " is ").replace("=", " is "))
        for place, word in enumerate(said):
            before = said[max(place - 4, 0) : place]
            near = said[place + 1 : place + 4] + (before if _EQUALS.occur_among(before) else [])
            if AMOUNT.is_in(word) and covered_by(" ".join(near)) & counted:
                return True
        return False

    def first_flaw(self, flaws: Sequence["Flaw"]) -> str | None:
        question = self.question
        reason = next((flaw.reason for flaw in flaws if flaw.applies(self)), None)
        return reason and reason.format(
            answer_type=question.answer_type and question.answer_type.name,
            lacks_words=question.doubt_about(self.passage.in_context()),
        )

    def _closest(self, parts: list[str]) -> str:
        def fit(part: str) -> tuple[int, bool]:
            return len(self.question.terms & covered_by(part)), not self.question.is_unmet_by(part)

        return max(parts, key=fit, default="")


@dataclass(frozen=True, slots=True)
class Flaw:
    reason: str
    """As `next_step` gives it. `{answer_type}` is what was asked for, and `{lacks_words}` names the missing words."""
    applies: Callable[[Candidate], bool]
