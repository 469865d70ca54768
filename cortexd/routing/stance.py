"""How a sentence stands to a term in it: whether it asks for the thing, denies it or only talks about it.

Apart from a lead-in such as "explain", only its own clause counts: the "no" of "no, think harder" denies nothing.
"""

from cortexd.routing import vocabulary
from cortexd.routing.reading import Reading
from cortexd.routing.terms import TermMatch, Terms

_CHARS_AFTER = 20
_CHARS_BEFORE = 40
_CHARS_OF_LEAD_IN = 80


def is_requested(sentence: Reading, hit: TermMatch) -> bool:
    lead_in = sentence.folded[max(hit.start - _CHARS_OF_LEAD_IN, 0) : hit.start]
    return not (lead_in in vocabulary.DISCUSSION or is_negated(sentence, hit) or is_asked_about(sentence, hit))


def is_negated(sentence: Reading, hit: TermMatch) -> bool:
    after = f" {_after(sentence, hit).lstrip()}"
    return _follows(vocabulary.NEGATION, sentence, hit) or vocabulary.NEGATION_AFTER.opening(after) is not None


def is_asked_about(sentence: Reading, hit: TermMatch) -> bool:
    """As in "what does ultrathink mean"."""
    return _after(sentence, hit) in vocabulary.DISCUSSION_AFTER


def is_narrated(sentence: Reading, hit: TermMatch) -> bool:
    """As in "I think hard drives are loud"."""
    return _follows(vocabulary.NARRATOR, sentence, hit)


def _after(sentence: Reading, hit: TermMatch) -> str:
    clause_end = next((at + 1 for at in sentence.clause_breaks if at >= hit.end), len(sentence.folded))
    return sentence.folded[hit.end : min(hit.end + _CHARS_AFTER, clause_end)]


def _follows(terms: Terms, sentence: Reading, hit: TermMatch) -> bool:
    before = sentence.folded[max(hit.start - _CHARS_BEFORE, 0) : hit.start]
    begins_clause = hit.start - 1 in sentence.clause_breaks
    return not begins_clause and any(not before[earlier.end :].strip() for earlier in terms.find(before))
