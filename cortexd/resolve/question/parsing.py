"""From the text of a question to its situation, its subject and its answer type."""

import re
from collections.abc import Callable
from itertools import pairwise

from cortexd.resolve.english import vocabulary
from cortexd.resolve.english.phrases import Phrases, words
from cortexd.resolve.english.terms import content_words, is_generic, is_listed
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import (
    ATTEMPT,
    BLOCKER,
    CAUSE,
    FAVOURITE,
    GENERAL,
    INSTALLATION,
    INSTRUCTIONS,
    NEXT,
    PERSON,
    PORT,
    REASON,
    TIME,
    USERS_NAME,
    VERSION,
    AnswerType,
)
from cortexd.resolve.question.situations import CUES, FRAMING, HINTS

_EXTENSIONS = """
    c cfg conf cpp cs css csv env go gradle h html ini java js json jsonc jsx key kt lock log lua md mdc mod nix pem php
    plist properties py rb rs rst service sh sql swift tf toml ts tsv tsx txt vue xml yaml yml zsh
"""
_BARE_FILES = "Makefile Dockerfile Justfile Procfile Gemfile Caddyfile README CHANGELOG LICENSE"
_PUNCTUATION = "\"'`“”‘’()[]<>,;:!?"
_NAME = re.compile(r"[\w@][\w.+@/-]*")
_REPORTS_A_QUESTION = (
    "asked|asks|wonder|wondering|know|check|see|verify|confirm|out|learn|understand|review|recall|idea"
)
_PART_END = re.compile(rf"[.!?,:;] (?:(?:so|but|and) )?| (?:{_REPORTS_A_QUESTION}) (?=wh|how |if |that )")
_TAG = re.compile(r", (?:right|correct|again|[\w'’]{2,9} (?:it|we|they|there|he|she|you|I))\?+$")
_AFTERTHOUGHT = re.compile(r" before (?:\w+ing|I|we)\b[^.?!]{0,60}[.?!]?$")
_OPENS_A_QUESTION = Phrases("""
    ^ what/which/who/why/how/where/when/whether, ^ is/are/was/were/do/does/did/have/has/can/could/should
""")
_QUALIFIES = Phrases(f"^ on/in/for/at/with/about/regarding, {'/'.join(vocabulary.ELSEWHERE.split())}")
_ASKS_WHO_OR_WHEN = Phrases("^ who, ^ when did/was/were")
_MAX_WORDS = 12
_WANTED = {
    Situation.DECISION: REASON,
    Situation.ALREADY_TRIED: ATTEMPT,
    Situation.DIAGNOSIS: CAUSE,
    Situation.INSTALLED: INSTALLATION,
    Situation.SERVICE: PORT,
    Situation.VERSION: VERSION,
}
# Neither a reason nor a look at the machine tells who did a thing, or when. These rows take such a question instead.
_SAY_NEITHER_WHO_NOR_WHEN = {
    Situation.DECISION: Situation.DECISION,
    Situation.ALREADY_TRIED: Situation.ALREADY_TRIED,
    **dict.fromkeys((Situation.INSTALLED, Situation.VERSION, Situation.FILE_CONTENTS), Situation.FACT),
}
_MAY_WANT = {
    Situation.PROGRESS: (BLOCKER, NEXT),
    Situation.HOW_IT_WORKS: (VERSION, INSTRUCTIONS, *GENERAL),
    Situation.PREFERENCES: (USERS_NAME, FAVOURITE, *GENERAL),
    **dict.fromkeys((Situation.FACT, Situation.SECURITY, Situation.FILE_CONTENTS), GENERAL),
}


def understand(text: str, is_program: Callable[[str], bool]) -> Question:
    text = _TAG.sub("?", text)
    tokens = {raw: raw.strip(_PUNCTUATION).rstrip(".").strip(_PUNCTUATION).removesuffix("'s") for raw in text.split()}
    files = tuple(dict.fromkeys(token for token in tokens.values() if _is_file(token) and not is_program(token)))
    # The words in a file's name are no cue: `risk.toml` asks nothing about security.
    said = [word for raw in text.split() for word in (["FILE"] if tokens[raw] in files else words(raw))]
    classed = [word for raw in text.split() for word in _classed(tokens[raw], raw, files, is_program)]
    cued, hinted = (
        next((situation for situation, cue in table if cue.occur_in(said) or cue.occur_in(classed)), None)
        for table in (CUES, HINTS)
    )
    situation, want = _asked(cued or hinted or Situation.FACT, said)

    reads_files = situation in (Situation.FILE_CONTENTS, Situation.STRUCTURE)
    about = " ".join(
        raw.replace(tokens[raw], "") if reads_files and tokens[raw] in files else raw for raw in text.split()
    )
    subject = _subject(_without_preamble(about), situation, want)
    if not subject and situation not in NARRATIVE and not {"it", "that", "this"}.isdisjoint(said) and not files:
        subject = _subject(about, situation, want)
    names = [token for token in tokens.values() if _NAME.fullmatch(token) and not set(subject).isdisjoint(words(token))]
    return Question(text, situation, subject, want, files, tuple(dict.fromkeys(names)), is_vague=not (cued or subject))


def _asked(situation: Situation, said: list[str]) -> tuple[Situation, AnswerType | None]:
    if situation in _SAY_NEITHER_WHO_NOR_WHEN and _ASKS_WHO_OR_WHEN.occur_in(said):
        return _SAY_NEITHER_WHO_NOR_WHEN[situation], PERSON if said[0] == "who" else TIME
    asked = (want for want in _MAY_WANT.get(situation, ()) if want.asked_by.occur_in(said))
    return situation, _WANTED.get(situation) or next(asked, None)


def _without_preamble(text: str) -> str:
    """ "I lost track. What is left?" asks only its second half. "On staging, what is left?" is all question."""
    parts = _PART_END.split(_AFTERTHOUGHT.sub("", text))
    asking = [place for place, part in enumerate(parts) if _OPENS_A_QUESTION.occur_in(words(part))]
    start = asking[0] if asking else len(parts) - 1 if parts[-1].startswith(("if ", "that ")) else 0
    kept = [part for part in parts[:start] if _QUALIFIES.occur_in(words(part))]
    return " ".join([*kept, *parts[start:]])


def _subject(text: str, situation: Situation, want: AnswerType | None) -> tuple[str, ...]:
    said = words(text)
    said = said[1:] if said[1:] and said[0] in vocabulary.REQUESTS.split() else said
    # A light verb can be a noun: "the store", "our save files".
    nouns = {word for before, word in pairwise(said) if before in ("the", "our", "on")} & set(
        vocabulary.ALSO_NOUNS.split()
    )
    nouns |= {word for word, after in pairwise(said) if word in vocabulary.ALSO_NOUNS.split() and is_generic(after)}
    nouns |= {word for word in said if want and is_listed(word, want.telling)}
    light = f"{vocabulary.LIGHT_WORDS} {want.framing if want else ''}"
    subject = [
        word
        for word in dict.fromkeys(content_words(" ".join(said)))
        if not is_listed(word, FRAMING[situation]) and (word in nouns or not is_listed(word, light))
    ]
    if not subject and want is INSTRUCTIONS:
        subject = [word for word in said if word in ("run", "use", "check", "save")]
    if not subject and situation in (Situation.SERVICE, Situation.DECISION):
        subject = [word for word in said if word in ("app", "application")]
    return tuple([word for word in subject if not is_generic(word)] or subject)[:_MAX_WORDS]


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
    return ["PROGRAM"] if is_program(token) or token == "Go" else words(raw)
