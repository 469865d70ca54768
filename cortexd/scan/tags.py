"""Distinguishing a tag that a sentence talks about from one that opens an element.

People often leave out the backticks: "load it with a <script> tag".
"""

import re

_NOUN = r"(?:tag|element|block|section|token|wrapper|marker|prefix|delimiter|placeholder|attribute|include)"
_ENDS_A_PHRASE = re.compile(rf"""\s{_NOUN}e?s?\b|["'”)*_]*[.,;?!](?:\s|\Z)|["'”)]\s| \||s\b""")
_LEADS_TO_A_NOUN = re.compile(
    r"""\b(?:an?|the|each|every|any|no|one|in|into|inside|within|with|without|of|as|like|by|from|to|for|under|between
    |before|after|and|or|is|are|first|last|same|inline
    |(?:use|add|get|need|emit|contain|expect|put|avoid|prefer)s?)\s["'“(*_]*\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_GOES_ON = re.compile(r"""["'”)*_]*:?(?: [^A-Z]| ?\n|\Z)""")


def is_named(text: str, start: int, end: int) -> bool:
    """Whether the tag at `text[start:end]` is used as a noun in its sentence."""
    return bool(
        _ENDS_A_PHRASE.match(text, end)
        or (_SENTENCE_GOES_ON.match(text, end) and _LEADS_TO_A_NOUN.search(text, max(0, start - 16), start))
    )
