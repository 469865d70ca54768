"""Does the passage say that this is so, now?"""

from itertools import permutations

from cortexd.confidence import Source, SourceKind
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question.answer_types import DETAILS, INSTRUCTIONS, RETROSPECTIVE
from cortexd.resolve.relevance.candidate import Candidate

_TENTATIVE = Phrases("""
    maybe/perhaps/might/someday/undecided/tbd/todo/considering, plan/plans/planning/want/hope/intend to, one day
    we/i/you could, thinking of/about, not sure/certain, do not know, no record/idea, could/can not find, not yet
    never/not been? tried/tested/attempted/decided, should try, ^ next
    we/i should, suggested/proposed, asked/asks/wonder* whether/if
""")
_BYGONE = Phrases("""
    used to be/run/live/use, previously/formerly, no longer, the old, shut down, decommissioned/retired
    was/were ... until, moved/changed from _ $
""")
_NEGATES = Phrases("not/never")
_FORBIDS = Phrases("^ do not, ^ never")
_OPPOSITES = (
    (Phrases("prefer*/like*/want*/favo*"), Phrases("dislike*/hate*/avoid*")),
    (Phrases("with"), Phrases("without")),
    (Phrases("before"), Phrases("after")),
    (Phrases("turn*/switch* ... on"), Phrases("turn*/switch* ... off")),
)


def is_tentative(candidate: Candidate) -> bool:
    passage = candidate.passage
    is_curated = passage.claim.source is Source.DOCS or passage.claim.kind is SourceKind.USER
    is_tentative = _TENTATIVE.occur_in(f"{passage.label} {candidate.clause}")
    return is_tentative and not is_curated and candidate.question.situation not in NARRATIVE


def is_bygone(candidate: Candidate) -> bool:
    question = candidate.question
    looks_back = question.answer_type in RETROSPECTIVE or question.says("old", "was", "previous")
    return not looks_back and _BYGONE.occur_in(candidate.clause)


def is_denied(candidate: Candidate) -> bool:
    question = candidate.question
    if question.answer_type is INSTRUCTIONS:
        return _FORBIDS.occur_in(candidate.passage.text)
    is_denied = _NEGATES.occur_in(candidate.clause) and not _NEGATES.occur_in(question.text)
    return is_denied and question.answer_type in DETAILS and question.situation is Situation.FACT


def says_the_opposite(candidate: Candidate) -> bool:
    question, asked, told = candidate.question, candidate.question.text, candidate.sentence
    if question.situation is Situation.PREFERENCES and not question.says("what", "which"):
        return False  # "Dislikes Java" answers "does she like Java?", though not "which language does she like?".
    return any(
        one.occur_in(asked) and other.occur_in(told) and not (one.occur_in(told) or other.occur_in(asked))
        for pair in _OPPOSITES
        for one, other in permutations(pair)
    )
