"""Claims that a file gives a key a value."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import Excuse, Mention, SettingClaim
from cortexd.memory.extraction.cues import MOVE, any_of, cue, pattern
from cortexd.memory.extraction.literals import LITERAL, PATH, Literal
from cortexd.memory.extraction.note import MAX_CANDIDATES, Note
from cortexd.memory.extraction.paths import claimed_path, is_file_name, is_placeholder

_KEY = r"(?<![\w./-])[\"']?(?P<key>[A-Za-z_][\w.-]{0,60})[\"']?"
_VALUE = rf"(?P<value>\"[^\"\n]{{1,200}}\"|'[^'\n]{{1,200}}'|{LITERAL}+|[^\s,;()\"'{PATH}]{{1,200}})"
_NOUN = r"(?: +(?:setting|option|key|value|field|variable|flag))?"
_IN_FILE = rf"(?: +in +[\"']?{PATH}+[\"']?\)?)?"
_NOW = r"(?: +(?:now|currently|still))?"
_SETS = any_of("sets?, pins, changed, raised, lowered, bumped")
_ASSIGNED = pattern(rf"{_KEY} *= *{_VALUE}")
_LABELLED = pattern(rf"{_KEY} ?: +{_VALUE}")
_SET_TO = (
    pattern(rf"{_KEY}{_NOUN}{_IN_FILE}(?: +(?:is|are))?{_NOW} +(?:set|pinned|configured) +(?:to|at|as) +{_VALUE}"),
    pattern(rf"{_SETS}(?: +the)? +{_KEY}{_NOUN}{_IN_FILE}(?: +from +\S+)? +to +{_VALUE}"),
    pattern(rf"\b(?:and|points|keeps) +{_KEY} +(?:to|at) +{_VALUE}"),
    pattern(rf"\b(?:has|uses|sets|specifies) +an? +{_KEY} +of +{_VALUE}"),
)
_IS = pattern(rf"{_KEY}{_NOUN}{_IN_FILE} +(?:is|are|ist|es|est){_NOW} +{_VALUE}")
_HAS = pattern(rf"\b(?:has|sets|with|uses|specifies) +{_KEY} +{_VALUE}")
_FILE_NAME = re.compile(r"(?<![\w./~-])(?:[\w-]{1,60}\.(?:ya?ml|toml|json|ini|conf|cfg)|\.env)\b(?!\.\w)")
_HOLDS = cue(
    r"""sets?, has, have, contains?, holds?, exports?, exported, defines?, specifies, says, pins, points, keeps,
    uses, with, setzt, tiene, contient"""
)
_ACCORDING_TO = any_of("in, per, see, according to, en, dans, em, в")
_INTRODUCES = r"(?:[:→—)\[里中-]|[\w.-]+ ?=|$)"
_LINKED = pattern(rf"{_ACCORDING_TO} (?:the )?{PATH}|{PATH} ?{_INTRODUCES}")
_COMMAND_LINE = cue(
    r"run, runs, running, launch\w*, start\w*, invoke, call, pass\w*, overrid\w+, prefix, unless, except"
)
_AFTER_A_VALUE = any_of(
    """in, is set, and, now, for, so, since, because, per, according, en, dans, by default, seconds, secs, ms, px,
    pt, days, minutes"""
)
_ENDS_THERE = pattern(rf"^(?:$|[,.)—–]|{_AFTER_A_VALUE})")
_NOT_A_VALUE = cue(
    r"""\w{3,}(?<!abl)ed, (?!warning|staging|testing)\w{3,}ing, not, no, an?, the, in, at, on, set, what, where, now,
    also, too, wrong, right, correct, fine, ok, important, optional, empty, blank, unset, secret, sensitive, stale,
    mandatory, critical, there, here, high, low, missing, different, old, new"""
)
_NOT_A_KEY = cue(
    """it, this, that, which, there, file, config, note, and, is, was, set, now, has, an?, the, to, todo, reason,
    warning, https?"""
)
_PLACEHOLDER = pattern(r"[<>{}…]|\.\.\.|^\$|^x{3}|^your")
_REFERS_BACK = pattern(r"\W*(?:it|which|there)\b")
_CODE_LIKE = re.compile(r"[_.]|[a-z][A-Z]|^[A-Z]{3,}$")


def find(note: Note) -> Iterator[Mention]:
    if not note.paths():
        return
    seen = set()
    for form in (_ASSIGNED, *_SET_TO, _LABELLED, _IS, _HAS):
        for found in islice(_overlapping(form, note.prose), MAX_CANDIDATES):
            is_key = form is _ASSIGNED or not _NOT_A_KEY.fullmatch(found["key"])
            if is_key and found.start("value") not in seen and (mention := _mention(note, found)):
                seen.add(found.start("value"))
                yield mention


def _overlapping(form: re.Pattern[str], prose: str) -> Iterator[re.Match[str]]:
    """In "config: theme: dark", the first match's value is the second's key."""
    position = 0
    while found := form.search(prose, position):
        yield found
        position = found.start("value")


def _mention(note: Note, found: re.Match[str]) -> Mention | None:
    key_start = found.start("key")
    file = _file(note, key_start, found.start("value"))
    start, end = _value_span(note, found)
    key, value = found["key"], note.text[start:end]
    if file is None or not value or ":" in note.text[end - 1 : end + 1]:
        return None
    if value.startswith((f"{key}:", f"{key}=", f"{key} =")):  # "The theme is `theme: dark`" is read from the code.
        return None
    # Code says where its value ends. In prose, the next word must not be more of the same phrase.
    is_code = found.re is _ASSIGNED or note.is_quoted(start, end) or note.text.startswith("`", end)
    is_whole = is_code or bool(_ENDS_THERE.match(note.tail(end).lstrip("\"' ")))
    is_loose = found.re in (_IS, _HAS)
    is_only_prose = (
        "=" in value or (is_loose and _NOT_A_VALUE.fullmatch(value)) or not (is_whole or found.re in _SET_TO)
    )
    if is_only_prose and not is_code:
        return None
    key_is_code = _CODE_LIKE.search(key) or note.text.endswith(("`", '"'), 0, key_start)
    exact_key = found.re is _ASSIGNED or bool(key_is_code and found.re is not _HAS and (is_code or not is_loose))
    return Mention(
        SettingClaim(file, key, value, exact_key),
        (start, end),
        firm=_is_said_of_the_file(note, key_start) and bool(is_whole or MOVE.search(note.lead(key_start))),
        excuse=Excuse.PLACEHOLDER if _PLACEHOLDER.search(value) or is_placeholder(file) else None,
    )


def _is_said_of_the_file(note: Note, position: int) -> bool:
    """Not in "run ~/app.py with DEBUG=1"."""
    lead = note.lead(position)
    clause = f"{note.clause_at(position).heading} {lead} {note.tail(position, asides=True)}"
    return bool(_HOLDS.search(clause) or _LINKED.search(clause)) and not _COMMAND_LINE.search(lead.rpartition("(")[2])


def _value_span(note: Note, found: re.Match[str]) -> tuple[int, int]:
    start, end = found.span("value")
    if found["value"][0] in "\"'":
        return start + 1, end - 1
    if note.text[start - 1] == "`" and (close := note.text.find("`", start, start + 200)) > 0:
        return start, close
    return start, start + len(found["value"].rstrip(".!?。"))


def _file(note: Note, position: int, value_start: int) -> str | None:
    """The one file that the sentence, or the heading above it, names."""
    here = note.clause_at(position)
    paths = [path for path in note.paths() if path.start != value_start and note.prose[path.start - 1] != "="]
    nearby = [path for path in paths if note.clause_at(path.start) == here]
    if not nearby and PATH in here.heading:
        nearby = [path for path in paths if path.start < position and _ends_a_heading(note, path)][-1:]
    elif not nearby and _REFERS_BACK.match(note.lead(position)):
        nearby = [path for path in paths if path.start < position][-1:]
    named = [path for literal in nearby if (path := claimed_path(literal.text))]
    files = [path for path in named if is_file_name(path)]
    if len(files) == 1:
        return files[0]
    names = _FILE_NAME.findall(note.prose, here.start, here.end)
    return f"{named[0].rstrip('/')}/{names[0]}" if len(named) == len(names) == 1 else None


def _ends_a_heading(note: Note, path: Literal) -> bool:
    return note.prose[path.end : path.end + 200].partition("\n")[0].rstrip().endswith(":")
