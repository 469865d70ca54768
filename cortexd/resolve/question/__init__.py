"""Step 1: what is being asked. `parsing.understand` makes a `Question` of a text."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from cortexd.resolve.english.terms import covered_by, is_kind, term
from cortexd.resolve.matrix import MATRIX, MatrixRow, Situation
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question.answer_types import INSTRUCTIONS, REASON, RETROSPECTIVE, AnswerType

_ASKS_WHY_NOT = Phrases("""
    why/come/reason ... not/no, against/drop*/reject*/ditch*/abandon*/stop*/away/avoid*/leave/left, rule/ruled ... out
    switch*/mov*/migrat* from/off, replace/replaced
""")


@dataclass(frozen=True)
class Question:
    text: str
    situation: Situation
    subject: tuple[str, ...]
    """The words that an answer must speak of. Empty for a question as broad as "what did we just do?"."""
    answer_type: AnswerType | None
    files: tuple[str, ...]
    names: tuple[str, ...]
    """The subject as it was spelt, with dots and hyphens: `yt-dlp`. These may be programs or packages."""
    is_vague: bool
    """Its situation is a guess, and it has no subject against which to check the guess."""

    @property
    def row(self) -> MatrixRow:
        return MATRIX[self.situation]

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        """Those of the subject."""
        return frozenset(map(term, self.subject))

    @property
    def asks_how(self) -> bool:
        return self.situation is Situation.HOW_IT_WORKS and self.answer_type in (None, INSTRUCTIONS)

    @property
    def asks_why_not(self) -> bool:
        return self.answer_type is REASON and _ASKS_WHY_NOT.occur_in(self.text)

    @property
    def asks_of_a_choice(self) -> bool:
        return self.answer_type in RETROSPECTIVE and self.says("choose", "chose", "chosen", "pick", "picked", "try")

    @property
    def which(self) -> list[str]:
        """The shell in "which shell?"."""
        return [word for before, word in pairwise(self.words) if before in ("what", "which")]

    @property
    def kinds_asked(self) -> list[str]:
        return [*filter(is_kind, self.which)]

    def says(self, *any_of: str) -> bool:
        return not set(any_of).isdisjoint(self.words)

    def is_mentioned_in(self, text: str) -> bool:
        """Any part of the subject."""
        return not self.terms.isdisjoint(covered_by(text))

    def is_covered_by(self, text: str) -> bool:
        """All of the subject."""
        return self.terms <= covered_by(text)

    def is_unmet_by(self, text: str) -> bool:
        """It asks for a type of answer, such as a time, and the text has none."""
        return self.answer_type is not None and not self.answer_type.is_in(text)

    def missing_from(self, text: str) -> tuple[str, ...]:
        covered = covered_by(text)
        return tuple(word for word in self.subject if term(word) not in covered)

    def doubt_about(self, text: str) -> str | None:
        """For evidence that speaks only of what `text` does: the part of the subject that it leaves out."""
        missing = self.missing_from(text)
        return "it does not mention " + " or ".join(f'"{word}"' for word in missing[:3]) if missing else None
