"""What is being asked: the situation, and the words that evidence must account for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from cortexd.resolve.matrix import MATRIX, MatrixRow, Situation
from cortexd.resolve.phrases import Phrases, spelt_out
from cortexd.resolve.situations import ASKING_WORDS, CUES, LIGHT_WORDS, WEAK_CUES
from cortexd.search.terms import Term, terms_of
from cortexd.search.tokens import stem
from cortexd.text.folding import UNSPACED
from cortexd.text.keywords import content_words

_TOKEN = re.compile(f"[{UNSPACED}]+|[^\\s，。？！、{UNSPACED}]+")
_PUNCTUATION = "\"'`“”‘’()[]<>,;:!?¿"
_NAME = re.compile(r"[\w@][\w.+@/-]*", re.ASCII)
_EMPTY_WORDS = ("not", "no", "something", "anything", "thing", "still", "actually", "already")
_FOREIGN_HOW = re.compile(r"^\W*(?:comment|come) (?!out|up|the|a |an |in |on )", re.IGNORECASE)
"""French and Italian, which a search of English docs would take for English."""
_EXTENSIONS = """
    c cfg conf cpp cs css csv env go gradle h html ini java js json jsonc jsx key kt lock log lua md mdc mod nix pem php
    plist properties py rb rs rst service sh sql swift tf toml ts tsv tsx txt vue xml yaml yml zsh
"""
_BARE_FILES = "Makefile Dockerfile Justfile Procfile Gemfile Caddyfile README CHANGELOG LICENSE"


@dataclass(frozen=True)
class Question:
    text: str
    situation: Situation
    files: tuple[str, ...]
    programs: tuple[str, ...]
    """The known programs that it names."""
    is_vague: bool = False
    """Its situation is a guess."""

    @property
    def row(self) -> MatrixRow:
        return MATRIX[self.situation]

    @cached_property
    def subject(self) -> tuple[str, ...]:
        """Its content words, without those that only ask. Empty for one as broad as "what did we just do?"."""
        return tuple(self.beyond(ASKING_WORDS[self.situation]))

    @cached_property
    def terms(self) -> list[Term]:
        """For the search."""
        asking = set(self._words) - set(self.subject) if self.subject else ()
        said = [word for word in spelt_out(_FOREIGN_HOW.sub("", self.text)) if word not in _EMPTY_WORDS]
        return terms_of(" ".join([*said, *self.names]), asking)

    @property
    def names(self) -> list[str]:
        """The subject as it was spelt, with dots and hyphens: `yt-dlp`. These may be programs or packages."""
        spellings = dict.fromkeys(map(_bare, _TOKEN.findall(_FOREIGN_HOW.sub("", self.text))))
        return [
            one for one in spellings if _NAME.fullmatch(one) and not set(self.subject).isdisjoint(content_words(one))
        ]

    def says(self, phrases: Phrases) -> bool:
        return any(map(phrases.occur_among, self._readings))

    def beyond(self, *texts: str) -> list[str]:
        """Its content words that none of the texts has."""
        return _without(self._words, [LIGHT_WORDS, *texts])

    def missing_from(self, *texts: str) -> list[str]:
        """The part of the subject that none of the texts has."""
        return _without(self.subject, texts)

    @cached_property
    def _readings(self) -> list[list[str]]:
        return _readings(self.text, self.files, self.programs)

    @cached_property
    def _words(self) -> list[str]:
        return content_words(" ".join(spelt_out(self.text)))


def stems(text: str) -> set[str]:
    return set(map(stem, content_words(text)))


def paths_in(text: str) -> list[str]:
    """Those that are absolute or start at the home, as they are written."""
    return [one for one in map(_bare, _TOKEN.findall(text)) if one.startswith(("/", "~/"))]


def understand(text: str, is_program: Callable[[str], bool]) -> Question:
    tokens = [_bare(token) or token for token in _TOKEN.findall(text)]
    files = tuple(one for one in dict.fromkeys(tokens) if _is_file(one) and not is_program(one))
    programs = tuple(one for one in dict.fromkeys(tokens) if is_program(one))
    readings = _readings(text, files, programs)
    cued = _first_cued(CUES, readings)
    situation = cued or _first_cued(WEAK_CUES, readings) or Situation.FACT
    return Question(text, situation, files, programs, is_vague=not cued and situation is not Situation.FACT)


def _without(found: Sequence[str], texts: Sequence[str]) -> list[str]:
    known = stems(" ".join(texts))
    return [word for word in found if stem(word) not in known]


def _bare(token: str) -> str:
    return token.strip(_PUNCTUATION).rstrip(".").strip(_PUNCTUATION).removesuffix("'s")


def _is_file(token: str) -> bool:
    name, dot, extension = token.rpartition("/")[2].rpartition(".")
    if "://" in token:
        return False
    is_path = token.startswith(("/", "~/", "./", "../")) or token.endswith("/")
    is_dotfile = bool(dot) and not name and extension.isalpha()
    return is_path or is_dotfile or token in _BARE_FILES.split() or bool(dot and extension in _EXTENSIONS.split())


def _readings(text: str, files: Sequence[str], programs: Sequence[str]) -> list[list[str]]:
    """Its words, and the same with `PROGRAM` and `NUMBER`. A file is `FILE` in both: `risk.toml` is not about risk."""
    said, classed = list[str](), list[str]()
    for token in _TOKEN.findall(text):
        bare = _bare(token)
        spelt = ["FILE"] if bare in files else spelt_out(token)
        said += spelt
        classed += ["PROGRAM"] if bare in programs else ["NUMBER"] if bare.replace(".", "").isdigit() else spelt
    return [said, classed]


def _first_cued(cues: Sequence[tuple[Situation, Phrases]], readings: list[list[str]]) -> Situation | None:
    return next((situation for situation, cue in cues if any(map(cue.occur_among, readings))), None)
