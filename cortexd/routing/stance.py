"""How a sentence stands to a term in it: whether it asks for the thing, denies it or only talks about it.

Each function takes a folded sentence and the place of the term.
"""

from cortexd.routing import vocabulary
from cortexd.routing.terms import Hit, Terms

_CHARS_AFTER = 20
_CHARS_JUST_BEFORE = 40
_CHARS_OF_LEAD_IN = 80


def is_requested(sentence: str, hit: Hit) -> bool:
    lead_in = sentence[max(hit.start - _CHARS_OF_LEAD_IN, 0) : hit.start]
    return not (lead_in in vocabulary.DISCUSSION or is_negated(sentence, hit) or is_asked_about(sentence, hit))


def is_negated(sentence: str, hit: Hit) -> bool:
    after = f" {sentence[hit.end : hit.end + _CHARS_AFTER].lstrip()}"
    return _follows(vocabulary.NEGATION, sentence, hit) or vocabulary.NEGATION_AFTER.opening(after) is not None


def is_asked_about(sentence: str, hit: Hit) -> bool:
    """As in "what does ultrathink mean"."""
    return sentence[hit.end : hit.end + _CHARS_AFTER] in vocabulary.DISCUSSION_AFTER


def is_narrated(sentence: str, hit: Hit) -> bool:
    """As in "I think hard drives are loud"."""
    return _follows(vocabulary.NARRATOR, sentence, hit)


def _follows(terms: Terms, sentence: str, hit: Hit) -> bool:
    before = sentence[max(hit.start - _CHARS_JUST_BEFORE, 0) : hit.start]
    return any(not before[earlier.end :].strip() for earlier in terms.find(before))
