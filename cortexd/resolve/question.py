"""Understanding a question: its situation, what it is about, and what it wants to be told."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from cortexd.resolve import vocabulary, wants
from cortexd.resolve.cues import CUES, FRAMING
from cortexd.resolve.matrix import MATRIX, Row, Situation
from cortexd.resolve.phrases import words
from cortexd.resolve.terms import content_words, stem, term, terms
from cortexd.resolve.wants import Want

_EXTENSIONS = """
    c cfg conf cpp cs css csv env go gradle h html ini java js json jsonc jsx key kt lock log lua md mdc mod nix pem php
    plist properties py rb rs rst service sh sql swift tf toml ts tsv tsx txt vue xml yaml yml zsh
"""
_BARE_FILES = "Makefile Dockerfile Justfile Procfile Gemfile Caddyfile README CHANGELOG LICENSE"
_PUNCTUATION = "\"'`“”‘’()[]<>,;:!?"
_NAME = re.compile(r"[\w@][\w.+@/-]*")
_MOST_WORDS = 12
_WANTED = {
    Situation.DECISION: wants.REASON,
    Situation.ALREADY_TRIED: wants.ATTEMPT,
    Situation.DIAGNOSIS: wants.CAUSE,
    Situation.SERVICE: wants.PORT,
    Situation.VERSION: wants.VERSION,
}
_MAY_WANT = {
    Situation.PROGRESS: (wants.BLOCKER, wants.NEXT),
    Situation.HOW_IT_WORKS: (wants.VERSION, *wants.GENERAL),
    **dict.fromkeys(
        (Situation.FACT, Situation.PREFERENCES, Situation.SECURITY, Situation.FILE_CONTENTS), wants.GENERAL
    ),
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
    tokens = [token.strip(_PUNCTUATION).rstrip(".").strip(_PUNCTUATION).removesuffix("'s") for token in text.split()]
    files = tuple(dict.fromkeys(token for token in tokens if _is_file(token) and not is_program(token)))
    said = words(text)
    classed = [
        word
        for token, raw in zip(tokens, text.split(), strict=True)
        for word in _classed(token, raw, files, is_program)
    ]
    situation = next(
        (situation for situation, cue in CUES if cue.occur_in(said) or cue.occur_in(classed)), Situation.FACT
    )
    want = _WANTED.get(situation) or next((w for w in _MAY_WANT.get(situation, ()) if w.asked_by.occur_in(said)), None)

    reads_files = situation in (Situation.FILE_CONTENTS, Situation.STRUCTURE)
    about = " ".join(
        raw for token, raw in zip(tokens, text.split(), strict=True) if not (reads_files and token in files)
    )
    framing = _stems(FRAMING[situation]) | _stems(want.framing if want else "") | _stems(vocabulary.LIGHT_WORDS)
    subject = [word for word in dict.fromkeys(content_words(about)) if stem(word) not in framing]
    specific = [word for word in subject if term(word) not in terms(vocabulary.GENERIC_NOUNS)]
    subject = (specific or subject)[:_MOST_WORDS]
    names = [token for token in tokens if _NAME.fullmatch(token) and not set(subject).isdisjoint(words(token))]
    return Question(text, situation, tuple(subject), want, files, tuple(dict.fromkeys(names)))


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
