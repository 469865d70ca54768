"""From words to terms: the form in which a question and a passage are compared."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import snowballstemmer

from cortexd.resolve.english import vocabulary
from cortexd.resolve.phrases import words

_STOP_WORDS = frozenset(vocabulary.STOP_WORDS.split())
_COMPOUND = re.compile(rf"\b(?:{'|'.join(vocabulary.COMPOUNDS)})\b")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_WORD = 40


def content_words(text: str) -> list[str]:
    joined = _COMPOUND.sub(lambda found: vocabulary.COMPOUNDS[found[0]], " ".join(words(text)))
    return [word for word in joined.split() if word not in _STOP_WORDS]


def term(word: str) -> str:
    """One term for all the forms of a word and its synonyms."""
    stemmed = stem(word)
    return _synonyms().get(stemmed, stemmed)


def terms(text: str) -> frozenset[str]:
    return frozenset(map(term, content_words(text)))


def key_terms(key: str) -> frozenset[str]:
    """The terms of a name in code: `maxItems`, `MAX_ITEMS`."""
    return terms(_CAMEL_HUMP.sub(" ", key))


@lru_cache(maxsize=4096)
def covered_by(text: str) -> frozenset[str]:
    """The terms that `text` speaks of: its own, their kinds, and those that its compounds are made of."""
    said = words(text)
    own = terms(text) | key_terms(text) | set(map(term, said))
    return own.union(*(_broader().get(stem(word), ()) for word in (*said, *content_words(text))))


def things_of_kind(kind: str, text: str) -> frozenset[str]:
    """Those that `text` names: `vim` for `editor`."""
    return _things().get(kind, frozenset()) & terms(text)


def is_kind(word: str) -> bool:
    return term(word) in _things()


def is_generic(word: str) -> bool:
    return is_listed(word, vocabulary.GENERIC_NOUNS)


def is_listed(word: str, *listings: str) -> bool:
    """In any inflection. "Reminder" shares a stem with "remind", but is another word."""
    singular = word.removesuffix("s")
    if singular.endswith(("er", "or", "ion", "ment")):
        return any(singular in listing.split() for listing in listings)
    return any(stem(word) in _stems(listing) for listing in listings)


def spellings(word: str) -> list[str]:
    """Prefixes under which a search that does not stem finds the word, its synonyms and the things of its kind."""
    own = term(word)
    stems = [
        stem(word),
        *(other for other, same in _synonyms().items() if same == own),
        *sorted(_things().get(own, ())),
    ]
    forms = [form for form, base in (_irregular() | vocabulary.COMPOUNDS).items() if term(base) == own]
    # The stemmer turns a final y into i, and restores a final e.
    return list(dict.fromkeys([word, *(one.rstrip("ie") if len(one) > 3 else one for one in stems), *forms]))


@lru_cache(maxsize=8_192)
def stem(word: str) -> str:
    if len(word) > _LONGEST_WORD or not word.isascii():
        return word
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(_irregular().get(word, word)))


def _groups(listing: str) -> Iterable[list[str]]:
    return map(str.split, listing.split(","))


@cache
def _stems(listing: str) -> frozenset[str]:
    return frozenset(map(stem, listing.split()))


@cache
def _irregular() -> dict[str, str]:
    return {form: group[0] for group in _groups(vocabulary.IRREGULAR) for form in group}


@cache
def _synonyms() -> dict[str, str]:
    return {stem(word): stem(group[0]) for group in _groups(vocabulary.SYNONYMS) for word in group}


@cache
def _things() -> dict[str, frozenset[str]]:
    return {kind: terms(things) for kinds, things in vocabulary.KINDS.items() for kind in terms(kinds)}


@cache
def _broader() -> dict[str, frozenset[str]]:
    broader: dict[str, frozenset[str]] = {}
    for kinds, things in (*vocabulary.KINDS.items(), *vocabulary.TRAITS.items()):
        for thing in map(stem, things.split()):
            broader[thing] = broader.get(thing, frozenset()) | terms(kinds)
    return broader
