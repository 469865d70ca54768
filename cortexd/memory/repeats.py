"""Whether a text says nothing that another does not, in the same words or in others.

Word vectors cannot tell a synonym from a sibling: "tea" is as near to "coffee" as "short" is to "brief". So names and
numbers must be the same, and a sentence of the same shape with another word in it says something else.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from cortexd.memory.relevance import singular
from cortexd.text.folding import fold, words
from cortexd.text.keywords import Vocabulary, is_common, keywords
from cortexd.text.sentences import sentences
from cortexd.text.word_lists import NEGATIONS, WordList, word_line

_SYNONYM, _RELATED = 0.8, 0.55
_MAX_CHARS = 2_000
_MAX_STANDING_SENTENCES = 2_000
# How a preference is put makes no difference to it.
_MANNER = WordList("""
    user*, always, like, likes, love*, want*, prefer*, enjoy*, keep*, use, uses, using, give, make, sure, note
    currently, now, rather, called, named, name, based, live, lives, living, located, write, written, 用户, 喜欢, 偏好
""")
_AGAINST = NEGATIONS + WordList("dislike*, hate*, avoid*, skip, 讨厌, 不喜欢")
_CONDITIONS = WordList("if, unless, except, when, only, but, was, previously, until")
_SAME_WORDS = tuple(
    map(
        WordList,
        (
            "short, brief*, concise*, terse, succinct",
            "long, detailed, thorough, verbose",
            "answer*, reply, replies, respon*, message*",
            "ask, asks, asking, confirm*, check with",
            "timezone, zone, tz",
        ),
    )
)


@dataclass(frozen=True, slots=True)
class _Gist:
    terms: tuple[str, ...]
    names: frozenset[str]
    shape: tuple[str, ...]
    """Its words in order, with each term left blank."""
    denied: frozenset[str]
    """The terms that follow a negation in their sentence."""
    has_condition: bool


@lru_cache(maxsize=16)
def repeats(texts: tuple[str, ...]) -> dict[int, int]:
    """For each text that adds nothing to another, the position of that other. Of two equals the first stays."""
    gists = [_gist(text) for text in texts]
    near = _neighbours([term for gist in gists for term in gist.terms])
    found: dict[int, int] = {}
    for first, second in _sharing_a_term(gists, near):
        for one, other in ((second, first), (first, second)):
            if one not in found and other not in found and _says_no_more(gists[one], gists[other], near):
                found[one] = other
    return found


@lru_cache(maxsize=16)
def said_in(texts: tuple[str, ...], document: str) -> frozenset[int]:
    """The positions of the texts whose every sentence is in the document, in some words."""
    said = [_gist(one.text) for one in sentences(document, at_semicolons=False)][:_MAX_STANDING_SENTENCES]
    parts = [[_gist(one.text) for one in sentences(text[:_MAX_CHARS], at_semicolons=False)] for text in texts]
    near = _neighbours([term for gists in (said, *parts) for gist in gists for term in gist.terms])
    return frozenset(
        at
        for at, gists in enumerate(parts)
        if gists and all(any(_says_no_more(gist, other, near) for other in said) for gist in gists)
    )


def share_said(text: str, other: str) -> float:
    """How much of the text's meaning is in the other, from 0 to 1."""
    one, two = _gist(text), _gist(other)
    near = _neighbours([*one.terms, *two.terms])
    kept = [term for term in one.terms if any(near[term].get(word, 0) >= _SYNONYM for word in two.terms)]
    return len(kept) / len(one.terms) if one.terms else float(text == other)


def has_same_names(text: str, other: str) -> bool:
    """Whether each name and number of the text is in the other."""
    return _gist(text).names <= set(words(other))


def _says_no_more(one: _Gist, other: _Gist, near: dict[str, dict[str, float]]) -> bool:
    if not one.terms or not one.names <= set(other.terms) or (other.has_condition and not one.has_condition):
        return False
    matches = {}
    for term in one.terms:
        score, partner = max(((near[term].get(word, 0), word) for word in other.terms), default=(0, ""))
        if score < _RELATED or (term in one.denied) != (partner in other.denied):
            return False
        matches[term] = (score, partner)
    loose = [term for term, (score, _) in matches.items() if score < _SYNONYM]
    places = [other.terms.index(partner) for _, partner in matches.values()]
    is_same_shape = one.shape == other.shape and places == sorted(places)
    is_reversed = one.shape == other.shape and places != sorted(places)  # "Tabs over spaces" and "spaces over tabs".
    if is_reversed or (len(one.terms) == 1 and len(other.terms) > 1):
        return False
    return not loose or (len(loose) == 1 and len(one.terms) > 2 and not is_same_shape)


@lru_cache(maxsize=4_096)
def _gist(text: str) -> _Gist:
    text, terms, denied = text[:_MAX_CHARS], {}, set()
    written = {fold(word) for sentence in sentences(text) for word in sentence.text.split()[1:] if word[0].isupper()}
    capitalised = {part for word in written for part in words(word)}
    for sentence in sentences(text):
        for phrase in sentence.text.split(","):
            line = word_line(phrase)
            start = min((found.start for found in _AGAINST.find(line)), default=len(line))
            for word in _content_words(phrase):
                if not (_MANNER + _AGAINST).occurs_in(word):
                    classes = (f"#{at}" for at, one in enumerate(_SAME_WORDS) if one.occurs_in(word))
                    terms[word] = term = next(classes, word if word in capitalised else singular(word))
                    denied |= {term} if line.find(word) > start else set()
    names = {word for word, term in terms.items() if word == term and (word in capitalised or not word.isalpha())}
    shape = tuple(
        "" if word in terms else word for word in words(text) if not _MANNER.occurs_in(word) and word != "the"
    )
    return _Gist(
        tuple(dict.fromkeys(terms.values())),
        frozenset(names),
        shape,
        frozenset(denied),
        _CONDITIONS.occurs_in(text),
    )


def _content_words(phrase: str) -> list[str]:
    listed = (word for word in words(phrase) if any(one.occurs_in(word) for one in _SAME_WORDS))
    return sorted({*keywords(phrase), *listed}, key=word_line(phrase).find)


def _neighbours(terms: Sequence[str]) -> dict[str, dict[str, float]]:
    """For each term, those that are at least related to it."""
    listed = list(dict.fromkeys(terms))
    near = {term: {term: 1.0} for term in listed}
    common = [term for term in listed if is_common(term)]
    for term, other, score in Vocabulary(common).neighbours(common, _RELATED):
        near[term][other] = score
    return near


def _sharing_a_term(gists: Sequence[_Gist], near: dict[str, dict[str, float]]) -> list[tuple[int, int]]:
    """Only the pairs worth comparing: one's rarest term, or something near it, must be in the other."""
    holders: dict[str, set[int]] = {term: set() for term in near}
    for at, gist in enumerate(gists):
        for term in gist.terms:
            holders[term].add(at)
    reach = {term: set().union(*(holders[other] for other in others)) for term, others in near.items()}
    pairs = set()
    for at, gist in enumerate(gists):
        others = min((reach[term] for term in gist.terms), key=len, default=set())
        pairs |= {(min(at, other), max(at, other)) for other in others - {at}}
    return sorted(pairs)
