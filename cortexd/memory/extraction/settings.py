"""Claims that a file, whose path the clause gives, sets a key to a value."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import Mention, SettingClaim, SkipReason, Span
from cortexd.memory.extraction.literals import LITERAL, PATH
from cortexd.memory.extraction.note import MAX_CANDIDATES, Note
from cortexd.memory.extraction.paths import absolute, is_placeholder, is_settings_file
from cortexd.text.folding import WORD_START
from cortexd.text.secrets import mask
from cortexd.text.word_lists import WordList

_KEY = rf"{WORD_START}(?<![./-])[\"']?(?P<key>[A-Za-z_][\w.-]{{0,60}})[\"']?"
_VALUE = rf"(?P<value>\"[^\"\n]{{1,200}}\"|'[^'\n]{{1,200}}'|{LITERAL}+|[^\s,;()\"'，。；、（）{PATH}]{{1,200}})"
_PLACE = rf"(?: +(?:setting|option|key|value))?(?: +in +[\"']?{PATH}+[\"']?)?"
_ASSIGNED = re.compile(rf"{_KEY} *= *{_VALUE}")
_FORMS = (
    _ASSIGNED,
    re.compile(rf"{_KEY}{_PLACE}(?: +is)?(?: +now)? +(?:set|pinned) +to +{_VALUE}"),
    re.compile(rf"\b(?:sets?|pins|and)(?: +the)? +{_KEY}{_PLACE} +to +{_VALUE}"),
    re.compile(rf"(?={_KEY} ?: +{_VALUE})"),
    re.compile(rf"{_KEY}{_PLACE} +is(?: +now)? +{_VALUE}"),
)
_ENDS_THERE = WordList("in, is set, and, now, for, by default, seconds")
_NOT_A_VALUE = WordList("""
    not, no, a, an, the, in, at, on, set, what, where, now, also, wrong, right, correct, fine, ok, important, optional
    empty, blank, unset, secret, sensitive, stale, there, here, high, low, missing, different, old, new, required
    ignored, unused, deprecated
""")
_COMMAND_LINE = WordList("run, runs, running, launch*, start*, invoke, call, pass*, overrid*, prefix, unless, except")
_PLACEHOLDER = re.compile(r"[<>{}…]|\.\.\.|^\$|^x{3}|^your")
_CODE_LIKE = re.compile(r"[_.]|[a-z][A-Z]|^[A-Z]{3,}$")


def find(note: Note) -> Iterator[Mention]:
    seen = set()
    for form in _FORMS if note.paths() else ():
        for found in islice(form.finditer(note.prose), MAX_CANDIDATES):
            if found.start("value") not in seen and (mention := _mention(note, found)):
                seen.add(found.start("value"))
                yield mention


def _mention(note: Note, found: re.Match[str]) -> Mention | None:
    file, span = _file(note, found.start("value")), _value_span(note, found)
    key, value = found["key"], note.text[slice(*span)]
    # A secret is linked by its hash instead.
    if (
        not (file and value)
        or ":" in note.text[span[1] - 1 : span[1] + 1]
        or mask(f"{key}={value}") != f"{key}={value}"
    ):
        return None
    # Code says where its value ends. In prose, the next word must not be more of the same phrase.
    words, is_code = note.around(span), found.re is _ASSIGNED or note.text.startswith(("`", '"'), span[1])
    is_whole = not words.near_tail.strip() or words.near_tail.starts(_ENDS_THERE)
    if value.startswith((f"{key}:", f"{key}=")) or not (is_code or (is_whole and not _NOT_A_VALUE.occurs_in(value))):
        return None
    exact_key = found.re is _ASSIGNED or bool(_CODE_LIKE.search(key) and found.re is not _FORMS[-1])
    return Mention(
        SettingClaim(file, key, value, exact_key),
        span,
        plain=not words.near_lead.has(_COMMAND_LINE),
        skip=SkipReason.PLACEHOLDER if _PLACEHOLDER.search(value) or is_placeholder(file) else None,
    )


def _value_span(note: Note, found: re.Match[str]) -> Span:
    start, end = found.span("value")
    if found["value"][0] in "\"'":
        return start + 1, end - 1
    if note.text[start - 1] == "`" and (close := note.text.find("`", start, start + 200)) > 0:
        return start, close
    return start, start + len(found["value"].rstrip(".!?。"))


def _file(note: Note, value_start: int) -> str | None:
    """The one file that the clause names, or the last one before a list whose heading names one."""
    here = note.clause_at(value_start)
    files = [path for path in note.paths() if path.start != value_start and is_settings_file(path.text)]
    nearby = [path for path in files if note.clause_at(path.start) == here]
    if not nearby and PATH in here.heading:
        nearby = [path for path in files if path.start < value_start][-1:]
    return absolute(nearby[0].text) if len(nearby) == 1 else None
