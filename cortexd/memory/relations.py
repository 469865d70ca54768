"""Entries that disagree with each other.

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
from cortexd.memory.extraction.note import A_COLON, A_PATH, note_of
from cortexd.probes.known_programs import commands_for, is_range
from cortexd.text.folding import fold
from cortexd.text.sentences import sentences
from cortexd.text.word_lists import NEGATIONS, WordList

_WORD = re.compile(r"[\u3040-\u9fff]|[\w~/+#@-]+(?:[.:][\w~/+#@-]+)*")
_FILLER = "the a an user users s my their is are be do does to of always really very currently now please also"
_FILLER_WORDS = frozenset(_FILLER.split())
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
_PLACING = """
    the a an my our user users is are now currently lives live located kept keeps stored in at on under to port ports
    runs running listens listening served serves bound local locally moved has been it this and path dir directory
    folder xcolon
"""
_PLACING_WORDS = frozenset(_PLACING.split())
_STATES_A_PLACE = WordList(f"is, are, live, lives, runs, listens, moved, port, {A_COLON}")
_TOO_GENERAL = ("repo", "repository", "project", "code", "config", "script", "file", "logs", "app", "server", "service")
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


def _agree(one: str, other: str) -> bool:
    """`3.11` agrees with `3.11.7`, `sam` with `sam smith`, and a folder with what is in it."""
    shorter, longer = sorted((one, other), key=len)
    return longer == shorter or (longer.startswith(shorter) and longer[len(shorter)] in "./ ")


def _positions(text: str) -> Iterator[tuple[str, str]]:
    for mention in mentions(text):
        if mention.plain:
            yield from _claimed_positions(mention, _topic(text, mention))
    for number, sentence in enumerate(sentences(fold(text[:2_000]))):
        # A later sentence may be about someone or something that an earlier one named.
        if number == 0 or sentence.text.startswith("user"):
            yield from _stated_positions(sentence.text.strip(" -*.!;"))


def _topic(text: str, mention: Mention) -> str:
    """`api` for both "The API is on port" and "API port:". Empty after the first clause, which may name another."""
    words = note_of(text).around(mention.span)
    topic = " ".join(word for word in words.near_lead.split() if word not in _PLACING_WORDS)
    is_stated = words.near_lead.has(_STATES_A_PLACE) and not words.earlier.strip()
    return topic if is_stated and topic not in _TOO_GENERAL and not re.search(rf"\d|{A_PATH}", topic) else ""


def _claimed_positions(mention: Mention, topic: str) -> Iterator[tuple[str, str]]:
    match mention.claim:
        case PortClaim(port, listening):
            yield f"listener on {port}", str(listening)
            if listening and topic:
                yield f"port of {topic}", str(port)
        case PathClaim(path, exists):
            yield f"existence of {path}", str(exists)
            if exists and topic:
                yield f"place of {topic}", path.rstrip("/")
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
    affirmed = [word for word in words if not NEGATIONS.occurs_in(word)]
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
