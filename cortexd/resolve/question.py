"""Understanding a question: its situation, what it is about, and what it wants to be told."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from cortexd.resolve import vocabulary, wants
from cortexd.resolve.cues import CUES, FRAMING
from cortexd.resolve.matrix import MATRIX, Row, Situation
from cortexd.resolve.phrases import words
from cortexd.resolve.terms import content_words, stem, term
from cortexd.resolve.wants import Want

_EXTENSIONS = """
    c cfg conf cpp cs css csv env go gradle h html ini java js json jsonc jsx key kt lock log lua md mdc mod nix pem php
    plist properties py rb rs rst service sh sql swift tf toml ts tsv tsx txt vue xml yaml yml zsh
"""
_BARE_FILES = "Makefile Dockerfile Justfile Procfile Gemfile Caddyfile README CHANGELOG LICENSE"
_PUNCTUATION = "\"'`“”‘’()[]<>,;:!?"
_NAME = re.compile(r"[\w@][\w.+@/-]*")
_USERS_NAME = re.compile(r"(?:[Nn]ame(?: is|:)|[Uu]ser is|goes by|called|^(?=\w+[.,]))\s?([A-Z]\w{1,30})")
_MOST_WORDS = 12
_WANTED = {
    Situation.DECISION: wants.REASON,
    Situation.ALREADY_TRIED: wants.ATTEMPT,
    Situation.DIAGNOSIS: wants.CAUSE,
    Situation.INSTALLED: wants.INSTALLATION,
    Situation.SERVICE: wants.PORT,
    Situation.VERSION: wants.VERSION,
}
_MAY_WANT = {
    Situation.PROGRESS: (wants.BLOCKER, wants.NEXT),
    Situation.HOW_IT_WORKS: (wants.VERSION, wants.INSTRUCTIONS, *wants.GENERAL),
    Situation.PREFERENCES: (wants.FAVOURITE, *wants.GENERAL),
    **dict.fromkeys((Situation.FACT, Situation.SECURITY, Situation.FILE_CONTENTS), wants.GENERAL),
}


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    situation: Situation
    subject: tuple[str, ...]
    """The words that an answer must speak of. Empty for a question as broad as "what did we just do?"."""
    want: Want | None
    files: tuple[str, ...]
    names: tuple[str, ...]
    """The subject as it was spelt, with dots and hyphens: `yt-dlp`. These may be programs or packages."""

    @property
    def row(self) -> Row:
        return MATRIX[self.situation]

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(map(term, self.subject))

    def says(self, *any_of: str) -> bool:
        return not set(any_of).isdisjoint(words(self.text))


def understand(text: str, is_program: Callable[[str], bool]) -> Question:
    tokens = {raw: raw.strip(_PUNCTUATION).rstrip(".").strip(_PUNCTUATION).removesuffix("'s") for raw in text.split()}
    files = tuple(dict.fromkeys(token for token in tokens.values() if _is_file(token) and not is_program(token)))
    said = words(text)
    classed = [word for raw in text.split() for word in _classed(tokens[raw], raw, files, is_program)]
    cued = (situation for situation, cue in CUES if cue.occur_in(said) or cue.occur_in(classed))
    situation = next(cued, Situation.FACT)
    want = _WANTED.get(situation) or next((w for w in _MAY_WANT.get(situation, ()) if w.asked_by.occur_in(said)), None)

    reads_files = situation in (Situation.FILE_CONTENTS, Situation.STRUCTURE)
    about = " ".join(raw for raw in text.split() if not (reads_files and tokens[raw] in files))
    subject = _subject(about, FRAMING[situation], want.framing if want else "")
    names = [token for token in tokens.values() if _NAME.fullmatch(token) and not set(subject).isdisjoint(words(token))]
    return Question(text, situation, subject, want, files, tuple(dict.fromkeys(names)))


def _subject(text: str, framing_of_situation: str, framing_of_want: str) -> tuple[str, ...]:
    said = words(text)
    # A light verb can be a noun: "the store", "our save files".
    nouns = {word for before, word in pairwise(said) if before in ("the", "our")} & set(vocabulary.ALSO_NOUNS.split())
    nouns |= {word for word, after in pairwise(said) if word in vocabulary.ALSO_NOUNS.split() and is_generic(after)}
    light = _stems(vocabulary.LIGHT_WORDS) | _stems(framing_of_want)
    subject = [
        word
        for word in dict.fromkeys(content_words(text))
        if stem(word) not in _stems(framing_of_situation) and (word in nouns or stem(word) not in light)
    ]
    return tuple([word for word in subject if not is_generic(word)] or subject)[:_MOST_WORDS]


def users_name(profile: str) -> str:
    """So that "what does Sam prefer?" is understood to be about the user."""
    found = _USERS_NAME.search(profile)
    return found[1] if found else ""


def is_generic(word: str) -> bool:
    return stem(word) in _stems(vocabulary.GENERIC_NOUNS)


def _is_file(token: str) -> bool:
    name, dot, extension = token.rpartition("/")[2].rpartition(".")
    if "://" in token:
        return False
    is_path = token.startswith(("/", "~/", "./", "../")) or token.endswith("/")
    is_dotfile = bool(dot) and not name and extension.isalpha()
    return is_path or is_dotfile or token in _BARE_FILES.split() or bool(dot and extension in _EXTENSIONS.split())


def _classed(token: str, raw: str, files: tuple[str, ...], is_program: Callable[[str], bool]) -> list[str]:
    if token in files:
        return ["FILE"]
    if token.replace(".", "").isdigit():
        return ["NUMBER"]
    return ["PROGRAM"] if is_program(token) else words(raw)


@cache
def _stems(listing: str) -> frozenset[str]:
    return frozenset(map(stem, listing.split()))
