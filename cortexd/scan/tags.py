"""Distinguishing a tag that a sentence talks about from one that opens an element.

People often leave out the backticks: "load it with a <script> tag", "usage: deploy <user> <script>".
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
_PLACEHOLDER = re.compile(r"<[\w-]+>")
_ARGUMENT = r"(?:\[?<[\w-]+>\]?|\[[\w|<>. =-]{1,40}\]|--?[\w-]+(?:=<[\w-]+>)?)(?:\.\.\.)?"
_SYNOPSIS = re.compile(
    rf"[ \t>$*-]*+(?P<label>(?i:usage|syntax|synopsis): )?(?:[\w./:-]++ ){{1,4}}{_ARGUMENT}(?: {_ARGUMENT})*+ *"
)
_LONGEST_SYNOPSIS = 160


def is_named(text: str, start: int, end: int) -> bool:
    """Whether the tag at `text[start:end]` is used as a noun in its sentence, or stands for a command's argument."""
    return bool(
        _ENDS_A_PHRASE.match(text, end)
        or (_SENTENCE_GOES_ON.match(text, end) and _LEADS_TO_A_NOUN.search(text, max(0, start - 16), start))
        or _is_an_argument(text, start, end)
    )


def _is_an_argument(text: str, start: int, end: int) -> bool:
    """Its line is a command and its arguments alone. Without a label, it takes two placeholders to tell that."""
    if not _PLACEHOLDER.fullmatch(text, start, end):
        return False
    before = text[max(0, start - _LONGEST_SYNOPSIS) : start].rpartition("\n")[2]
    line = before + text[start : end + _LONGEST_SYNOPSIS].partition("\n")[0]
    synopsis = len(line) <= _LONGEST_SYNOPSIS and _SYNOPSIS.fullmatch(line)
    return bool(synopsis and (synopsis["label"] or len(_PLACEHOLDER.findall(line)) > 1))
