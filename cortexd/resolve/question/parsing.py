"""From the text of a question to its situation, its answer type and its subject."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from cortexd.resolve.english import vocabulary
from cortexd.resolve.english.terms import content_words, is_generic, is_listed
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question import Question, answer_types
from cortexd.resolve.question.answer_types import DETAILS, AnswerType
from cortexd.resolve.situations import ASKING_WORDS, CUES, WEAK_CUES

_MAX_SUBJECT_WORDS = 12
_PUNCTUATION = "\"'`“”‘’()[]<>,;:!?"
_NAME = re.compile(r"[\w@][\w.+@/-]*")
_EXTENSIONS = """
    c cfg conf cpp cs css csv env go gradle h html ini java js json jsonc jsx key kt lock log lua md mdc mod nix pem php
    plist properties py rb rs rst service sh sql swift tf toml ts tsv tsx txt vue xml yaml yml zsh
"""
_BARE_FILES = "Makefile Dockerfile Justfile Procfile Gemfile Caddyfile README CHANGELOG LICENSE"

# What stands around a question: "I wonder …", "…, isn't it?", "… before I deploy".
_REPORTING = "asked|asks|wonder|wondering|know|check|see|verify|confirm|out|learn|understand|review|recall|idea"
_PUNCTUATION_BREAK = r"[.!?,:;] (?:(?:so|but|and) )?"
_PART_END = re.compile(rf"{_PUNCTUATION_BREAK}| (?:{_REPORTING}) (?=wh|how |if |that )")
_VERB_AND_PRONOUN = r"[\w'’]{2,9} (?:it|we|they|there|he|she|you|I)"
_TAG = re.compile(rf", (?:right|correct|again|{_VERB_AND_PRONOUN})\?+$")
_AFTERTHOUGHT = re.compile(r" before (?:\w+ing|I|we)\b[^.?!]{0,60}[.?!]?$")
_OPENS_A_QUESTION = Phrases("""
    ^ what/which/who/why/how/where/when/whether, ^ is/are/was/were/do/does/did/have/has/can/could/should
""")
_NARROWS_A_QUESTION = Phrases(f"^ on/in/for/at/with/about/regarding, {'/'.join(vocabulary.ELSEWHERE.split())}")

_IMPLIED_TYPE = {
    Situation.DECISION: answer_types.REASON,
    Situation.ALREADY_TRIED: answer_types.ATTEMPT,
    Situation.DIAGNOSIS: answer_types.CAUSE,
    Situation.INSTALLED: answer_types.INSTALLATION,
    Situation.SERVICE: answer_types.PORT,
    Situation.VERSION: answer_types.VERSION,
}
# The first that the question asks for applies.
_POSSIBLE_TYPES = {
    Situation.PROGRESS: (answer_types.BLOCKER, answer_types.NEXT),
    Situation.HOW_IT_WORKS: (answer_types.VERSION, answer_types.INSTRUCTIONS, *DETAILS),
    Situation.PREFERENCES: (answer_types.USERS_NAME, answer_types.FAVOURITE, *DETAILS),
    **dict.fromkeys((Situation.FACT, Situation.SECURITY, Situation.FILE_CONTENTS), DETAILS),
}
_ASKS_WHO_OR_WHEN = Phrases("^ who, ^ when did/was/were")
_PRESENT_STATE = (Situation.INSTALLED, Situation.VERSION, Situation.FILE_CONTENTS)


def understand(text: str, is_program: Callable[[str], bool]) -> Question:
    text = _TAG.sub("?", text)
    tokens = text.split()
    spellings = dict.fromkeys(map(_bare, tokens))
    files = tuple(one for one in spellings if _is_file(one) and not is_program(one))
    # The words in a file's name are no cue: `risk.toml` asks nothing about security.
    said = [word for token in tokens for word in (["FILE"] if _bare(token) in files else words(token))]
    classed = [word for token in tokens for word in _classed(token, files, is_program)]
    cued = _first_cued(CUES, said, classed)
    situation, answer_type = _asked(cued or _first_cued(WEAK_CUES, said, classed) or Situation.FACT, said)

    if situation in (Situation.FILE_CONTENTS, Situation.STRUCTURE):  # A file is where to look, not what to look for.
        tokens = [token.replace(_bare(token), "") if _bare(token) in files else token for token in tokens]
    subject = _subject(_without_preamble(" ".join(tokens)), situation, answer_type)
    refers_to_the_preamble = not {"it", "that", "this"}.isdisjoint(said)
    if not subject and not files and refers_to_the_preamble and situation not in NARRATIVE:
        subject = _subject(" ".join(tokens), situation, answer_type)
    names = tuple(one for one in spellings if _NAME.fullmatch(one) and not set(subject).isdisjoint(words(one)))
    return Question(text, situation, subject, answer_type, files, names, is_vague=not (cued or subject))


def _bare(token: str) -> str:
    return token.strip(_PUNCTUATION).rstrip(".").strip(_PUNCTUATION).removesuffix("'s")


def _is_file(token: str) -> bool:
    name, dot, extension = token.rpartition("/")[2].rpartition(".")
    if "://" in token:
        return False
    is_path = token.startswith(("/", "~/", "./", "../")) or token.endswith("/")
    is_dotfile = bool(dot) and not name and extension.isalpha()
    return is_path or is_dotfile or token in _BARE_FILES.split() or bool(dot and extension in _EXTENSIONS.split())


def _classed(token: str, files: Sequence[str], is_program: Callable[[str], bool]) -> list[str]:
    bare = _bare(token)
    if bare in files:
        return ["FILE"]
    if bare.replace(".", "").isdigit():
        return ["NUMBER"]
    return ["PROGRAM"] if is_program(bare) or bare == "Go" else words(token)


def _first_cued(cues: Sequence[tuple[Situation, Phrases]], *readings: list[str]) -> Situation | None:
    return next((situation for situation, cue in cues if any(map(cue.occur_among, readings))), None)


def _asked(situation: Situation, said: list[str]) -> tuple[Situation, AnswerType | None]:
    # Neither a reason nor a look at the machine tells who did a thing, or when.
    is_retrospective = situation in (Situation.DECISION, Situation.ALREADY_TRIED)
    if (is_retrospective or situation in _PRESENT_STATE) and _ASKS_WHO_OR_WHEN.occur_among(said):
        answer_type = answer_types.PERSON if said[0] == "who" else answer_types.TIME
        return situation if is_retrospective else Situation.FACT, answer_type
    asked = (one for one in _POSSIBLE_TYPES.get(situation, ()) if one.asked_by.occur_among(said))
    return situation, _IMPLIED_TYPE.get(situation) or next(asked, None)


def _without_preamble(text: str) -> str:
    """Of "I lost track. What is left?" only the second half asks. All of "On staging, what is left?" does."""
    parts = _PART_END.split(_AFTERTHOUGHT.sub("", text))
    otherwise = len(parts) - 1 if parts[-1].startswith(("if ", "that ")) else 0
    start = next((place for place, part in enumerate(parts) if _OPENS_A_QUESTION.occur_in(part)), otherwise)
    return " ".join([*filter(_NARROWS_A_QUESTION.occur_in, parts[:start]), *parts[start:]])


def _subject(text: str, situation: Situation, answer_type: AnswerType | None) -> tuple[str, ...]:
    """What is left when the words that only ask are taken away."""
    said = words(text)
    if len(said) > 1 and said[0] in vocabulary.REQUESTS.split():
        said = said[1:]
    asking, kept = (answer_type.asking_words, answer_type.subject_words) if answer_type else ("", "")
    nouns = _light_verbs_used_as_nouns(said)

    def only_asks(word: str) -> bool:
        is_light = is_listed(word, vocabulary.LIGHT_WORDS) and word not in nouns
        return (is_light or is_listed(word, ASKING_WORDS[situation], asking)) and not is_listed(word, kept)

    subject = [word for word in dict.fromkeys(content_words(" ".join(said))) if not only_asks(word)]
    # With nothing else, a light word is the subject: "how do I run it?", "is the app up?".
    if not subject and answer_type is answer_types.INSTRUCTIONS:
        subject = [word for word in said if word in ("run", "use", "check", "save")]
    if not subject and situation in (Situation.SERVICE, Situation.DECISION):
        subject = [word for word in said if word in ("app", "application")]
    return tuple([word for word in subject if not is_generic(word)] or subject)[:_MAX_SUBJECT_WORDS]


def _light_verbs_used_as_nouns(said: list[str]) -> set[str]:
    """As in "the store" and "save files"."""
    after_an_article = {word for before, word in pairwise(said) if before in ("the", "our", "on")}
    before_a_noun = {word for word, after in pairwise(said) if is_generic(after)}
    return (after_an_article | before_a_noun) & set(vocabulary.ALSO_NOUNS.split())
