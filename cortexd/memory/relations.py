"""Entries that disagree with each other, or say the same thing twice.

An entry's position on a question is a pair of the question and an answer: `("port of api", "8080")`. Two entries
disagree when they answer one question differently.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from cortexd.memory.claims import (
    BranchClaim,
    Mention,
    PathClaim,
    PortClaim,
    ProgramClaim,
    SettingClaim,
    VersionClaim,
)
from cortexd.memory.extraction import mentions
from cortexd.probes.known_programs import commands_for, is_range

_WORD = re.compile(r"[\u3040-\u9fff]|[\w~/+#@-]+(?:[.:][\w~/+#@-]+)*")
_FILLER = "the a an user users s my their is are be do does to of always really very currently now please also"
_FILLER_WORDS = frozenset(_FILLER.split())
_NEGATIONS = frozenset({"not", "never", "no"})
_QUALIFIERS = _NEGATIONS | {"if", "unless", "except", "when", "only", "but", "was", "previously"}
_SYNONYMS = {"dislike": "not like", "hate": "not like", "love": "like", "avoid": "not use", "cannot": "can not"}
# A person has one of each of these.
_ATTRIBUTE = re.compile(
    r"(?:(?:the|my|user'?s?) )*(?P<name>time ?zone|name|pronouns|birthday|editor|shell|os"
    r"|(?:preferred|default|favou?rite|primary) [\w -]{1,30}?)(?: is |: )(?:now )?(?P<value>[\w/+ -]{1,40})"
)
_CHOICE = re.compile(r"(?P<what>.{0,80}\bprefer\w*) (?P<this>\S+) (?:over|to) (?P<that>\S+)(?P<rest>.{0,80})")
_RIVALS = (
    ("tab", "space"),
    ("dark", "light"),
    ("metric", "imperial"),
    ("celsiu", "fahrenheit"),
    ("formal", "casual informal"),
    ("short concise brief terse", "long detailed verbose thorough"),
    ("npm", "pnpm", "yarn"),
)
_SIDES = {word: (sides[0], side) for sides in _RIVALS for side in sides for word in side.split()}


@lru_cache(maxsize=16)
def disagreements(texts: tuple[str, ...]) -> frozenset[tuple[int, int]]:
    """Pairs of positions in `texts`, the earlier first."""
    answers: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for index, text in enumerate(texts):
        for question, answer in _positions(text):
            answers[question][index].add(answer)
    return frozenset(
        (first, second)
        for given in answers.values()
        for first, second in combinations(given, 2)
        if not any(_agree(one, other) for one in given[first] for other in given[second])
    )


@lru_cache(maxsize=16)
def repeats(texts: tuple[str, ...]) -> dict[int, int]:
    """For each entry that adds nothing to another, the position of that other."""
    words = [_words(text) for text in texts]
    vocabularies = [frozenset(one) for one in words]
    found = {}
    for first, second in combinations(range(len(texts)), 2):
        shorter, longer = (first, second) if len(words[first]) < len(words[second]) else (second, first)
        if vocabularies[shorter] <= vocabularies[longer] and _is_part(words[shorter], words[longer]):
            found[shorter] = longer
    return found


def _is_part(shorter: tuple[str, ...], longer: tuple[str, ...]) -> bool:
    if len(shorter) < 3 or not _QUALIFIERS.isdisjoint(set(longer) - set(shorter)):
        return bool(shorter) and shorter == longer
    return f" {' '.join(shorter)} " in f" {' '.join(longer)} "


def _agree(one: str, other: str) -> bool:
    """`3.11` agrees with `3.11.7`, `sam` with `sam smith`, and a folder with what is in it."""
    shorter, longer = sorted((one, other), key=len)
    return longer == shorter or (longer.startswith(shorter) and longer[len(shorter)] in "./ ")


def _positions(text: str) -> Iterator[tuple[str, str]]:
    for mention in mentions(text):
        if mention.firm:
            yield from _claimed_positions(mention)
    for number, sentence in enumerate(re.split(r"[.!;](?:\s|$)|\n", text[:2_000].casefold())):
        # A later sentence may be about someone or something that an earlier one named.
        if number == 0 or sentence.startswith("user"):
            yield from _stated_positions(sentence.strip(" -*"))


def _claimed_positions(mention: Mention) -> Iterator[tuple[str, str]]:
    match mention.claim:
        case PortClaim(port, listening):
            yield f"listener on {port}", str(listening)
            if listening and mention.topic:
                yield f"port of {mention.topic}", str(port)
        case PathClaim(path, exists):
            yield f"existence of {path}", str(exists)
            if exists and mention.topic:
                yield f"place of {mention.topic}", path.rstrip("/")
        case ProgramClaim(program, installed):
            yield f"presence of {min(commands_for(program))}", str(installed)
        case VersionClaim(program, version):
            yield f"presence of {min(commands_for(program))}", str(True)
            if not is_range(version):
                yield f"version of {min(commands_for(program))}", version.removesuffix(".x")
        case SettingClaim(path, key, value, exact_key=True):
            yield f"{key} in {path}", value.casefold()
        case BranchClaim(path, branch, checked_out=True):
            yield f"branch of {path}", branch


def _stated_positions(sentence: str) -> Iterator[tuple[str, str]]:
    words = _words(sentence)
    affirmed = [word for word in words if word not in _NEGATIONS]
    if len(affirmed) > 1:
        yield f"truth of {' '.join(affirmed)}", str(len(affirmed) == len(words))
    if attribute := _ATTRIBUTE.fullmatch(sentence):
        yield f"attribute {attribute['name'].replace(' ', '')}", attribute["value"]
    if choice := _CHOICE.fullmatch(sentence):
        options = sorted((choice["this"], choice["that"]))
        yield f"choice of {options} {_words(choice['what'] + choice['rest'])}", choice["this"]
    sides = [_SIDES[word] for word in words if word in _SIDES]
    if len(sides) == 1 and len(affirmed) == len(words) and {"prefer", "use", "want"}.intersection(words[:1]):
        yield f"side of {sides[0][0]} {[word for word in words[1:] if word not in _SIDES]}", sides[0][1]


def _words(text: str) -> tuple[str, ...]:
    """Without filler or the endings of plurals and verbs."""
    plain = re.sub(r"n['’]t\b", " not", text[:2_000].casefold())
    stems = (word.removesuffix("s") for word in _WORD.findall(plain) if word not in _FILLER_WORDS)
    return tuple(part for stem in stems for part in _SYNONYMS.get(stem, stem).split())
