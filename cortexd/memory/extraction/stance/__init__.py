"""Whether a note asserts a claim of this machine, now.

There are three answers. An excuse means that it plainly does not, and the claim is left unchecked. A doubt means that
the words allow either reading: the claim may be confirmed, but never contradicted. Otherwise the claim is firm.
"""

from dataclasses import replace

from cortexd.memory.claims import Excuse, Mention
from cortexd.memory.extraction.note import Note
from cortexd.memory.extraction.stance import frames, mood, permanence, place, subjects, tense
from cortexd.memory.extraction.stance.context import ClaimContext

_EXCUSES = {
    Excuse.ELSEWHERE: place.is_elsewhere,
    Excuse.PAST: tense.is_history,
    Excuse.EXAMPLE: mood.is_example,
    Excuse.WISH: mood.is_wish,
    Excuse.GUESS: mood.is_guess,
    Excuse.NEGATED: mood.is_negated,
}
_DOUBTS = (
    place.may_be_elsewhere,
    place.may_belong_to_another,
    subjects.may_be_anywhere,
    subjects.may_have_another_keeper,
    tense.is_story,
    mood.is_hedged,
    mood.is_hearsay,
    mood.is_a_convention,
    mood.is_taken_back,
    mood.is_instruction,
    permanence.comes_and_goes,
    frames.is_unfamiliar,
    frames.is_in_another_language,
)


def weighed(note: Note, mention: Mention) -> Mention:
    """With the first excuse that applies, and no longer firm if there is any doubt."""
    words = ClaimContext(note, mention)
    excuse = mention.excuse or next((excuse for excuse, applies in _EXCUSES.items() if applies(words)), None)
    return replace(
        mention, excuse=excuse, firm=mention.firm and not excuse and not any(doubt(words) for doubt in _DOUBTS)
    )
