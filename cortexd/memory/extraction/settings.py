"""Claims that a file gives a key a value."""

import re
from collections.abc import Iterator

from cortexd.memory.claims import Mention, SettingClaim
from cortexd.memory.extraction.cues import MOVE, cue, pattern
from cortexd.memory.extraction.note import LITERAL, PATH, Literal, Note
from cortexd.memory.extraction.paths import claimed_path, is_file_name, is_placeholder

_KEY = r"(?<![\w./-])[\"']?(?P<key>[A-Za-z_][\w.-]{0,60})[\"']?"
_VALUE = rf"(?P<value>\"[^\"\n]{{1,200}}\"|'[^'\n]{{1,200}}'|{LITERAL}+|[^\s,;()\"'{PATH}]{{1,200}})"
_NOUN = r"(?: +(?:setting|option|key|value|field|variable|flag))?"
_IN_FILE = rf"(?: +in +[\"']?{PATH}+[\"']?)?"
_NOW = r"(?: +(?:now|currently|still))?"
_ASSIGNED = pattern(rf"{_KEY} *= *{_VALUE}")
_LABELLED = pattern(rf"{_KEY} ?: +{_VALUE}")
_SET_TO = (
    pattern(rf"{_KEY}{_NOUN}{_IN_FILE}(?: +(?:is|are))?{_NOW} +(?:set|pinned|configured) +(?:to|at|as) +{_VALUE}"),
    pattern(
        rf"\b(?:sets?|pins|changed|raised|lowered"
        rf"|bumped)(?: +the)? +{_KEY}{_NOUN}{_IN_FILE}(?: +from +\S+)? +to +{_VALUE}"
    ),
    pattern(rf"\band +{_KEY} +to +{_VALUE}"),
)
_IS = pattern(rf"{_KEY}{_NOUN}{_IN_FILE} +(?:is|are|ist|es|est){_NOW} +{_VALUE}")
_HAS = pattern(rf"\b(?:has|sets|with|uses|specifies) +{_KEY} +{_VALUE}")
_FILE_NAME = re.compile(r"(?<![\w./~-])(?:[\w-]{1,60}\.(?:ya?ml|toml|json|ini|conf|cfg)|\.env)\b(?!\.\w)")
_HOLDS = cue(
    r"""sets?, has, have, contains?, holds?, exports?, exported, defines?, specifies, says, pins, uses, with, setzt,
    tiene, contient"""
)
_LINKED = pattern(rf"\b(?:in|en|dans|em|per|see|в) (?:the )?{PATH}|{PATH} ?(?::|->|→|—|-|\)|$|里|中)")
_COMMAND_LINE = cue(
    r"run, runs, running, launch\w*, start\w*, invoke, call, pass\w*, overrid\w+, prefix, unless, except"
)
_ENDS_THERE = pattern(r"^(?:$|[,.)—–]|(?:in|and|now|for|so|since|because|per|en|dans|by default)\b)")
_NOT_A_VALUE = pattern(
    r"(?:\w{3,}(?<!abl)ed|\w{3,}ing|not|no|an?|the|in|at|on|set|what|where|now|also|too|wrong|right|correct"
    r"|fine|ok|important|"
    r"optional|empty|blank|unset|secret|sensitive|stale|mandatory|critical|there|here|high|low|missing"
    r"|different|old|new)$"
)
_NOT_A_KEY = pattern(
    r"(?:it|this|that|which|there|file|config|note|and|is|was|set|now|has|an?|the|to|todo|reason|warning|https?)$"
)
_CODE_LIKE = re.compile(r"[_.]|[a-z][A-Z]|^[A-Z]{3,}$")


def find(note: Note) -> Iterator[Mention]:
    seen = set()
    for form in (_ASSIGNED, *_SET_TO, _LABELLED, _IS, _HAS):
        for found in _overlapping(form, note.prose):
            if (
                found.start("value") not in seen
                and not _NOT_A_KEY.match(found["key"])
                and (mention := _mention(note, found))
            ):
                seen.add(found.start("value"))
                yield mention


def _overlapping(form: re.Pattern[str], prose: str) -> Iterator[re.Match[str]]:
    """In "config: theme: dark", the first match's value is the second's key."""
    position = 0
    while found := form.search(prose, position):
        yield found
        position = found.start("value")


def _mention(note: Note, found: re.Match[str]) -> Mention | None:
    file = _file(note, found.start("key"), found.start("value"))
    if file is None:
        return None
    start, end = _value_span(note, found)
    key, value = found["key"], note.text[start:end]
    lead, tail = note.lead(found.start("key")), note.tail(end).lstrip("\"' ")
    quoted = note.is_quoted(start, end) or note.text[end : end + 1] == "`"
    is_assignment = found.re is _ASSIGNED
    is_literal = quoted or is_assignment or bool(re.search(r"\d|^(?:true|false|on|off)$", value))
    if (
        not value
        or value.endswith(":")
        or (not is_literal and _NOT_A_VALUE.match(value))
        or note.text[end : end + 1] == ":"
    ):
        return None
    if found.re in (_IS, _HAS, _LABELLED) and not (_ENDS_THERE.match(tail) or quoted):
        return None
    clause = f"{note.clause_at(start).heading} {lead} {note.tail(found.start('key'), asides=True)}"
    linked = _HOLDS.search(clause) or _LINKED.search(clause) or file[1]
    exact = is_assignment or (
        is_literal
        and found.re is not _HAS
        and bool(_CODE_LIKE.search(key) or note.text[found.start("key") - 1] in '`"')
    )
    firm = (
        linked
        and not _COMMAND_LINE.search(clause)
        and (is_assignment or quoted or _ENDS_THERE.match(tail) or MOVE.search(lead))
    )
    placeholder = re.search(r"[<>{}…]|\.\.\.|^\$|^x{3}|^your", value, re.IGNORECASE) or is_placeholder(file[0])
    excuse = "it is a pattern or a placeholder" if placeholder else None
    return Mention(SettingClaim(file[0], key, value, exact), (start, end), bool(firm), excuse)


def _value_span(note: Note, found: re.Match[str]) -> tuple[int, int]:
    start, end = found.span("value")
    if found["value"][0] in "\"'":
        return start + 1, end - 1
    if note.text[start - 1] == "`" and (close := note.text.find("`", start, start + 200)) > 0:
        return start, close
    return start, start + len(found["value"].rstrip(".!?。"))


def _file(note: Note, position: int, value_start: int) -> tuple[str, bool] | None:
    """The one file that the sentence, or the heading above it, names; and whether it was named in two parts."""
    here = note.clause_at(position)
    paths = [path for path in note.paths() if path.start != value_start and not note.prose[: path.start].endswith("=")]
    nearby = [path for path in paths if note.clause_at(path.start) == here]
    if not nearby and PATH in here.heading:
        nearby = [path for path in paths if path.start < position and _ends_a_heading(note, path)][-1:]
    elif not nearby and re.match(r"\W*(?:it|which|there)\b", note.lead(position), re.IGNORECASE):
        nearby = [path for path in paths if path.start < position][-1:]
    named = [path for literal in nearby if (path := claimed_path(literal))]
    files = [path for path in named if is_file_name(path)]
    if len(files) == 1:
        return files[0], False
    names = _FILE_NAME.findall(note.prose, here.start, here.end)
    return (f"{named[0].rstrip('/')}/{names[0]}", True) if len(named) == len(names) == 1 else None


def _ends_a_heading(note: Note, path: Literal) -> bool:
    return note.prose[path.end : path.end + 200].partition("\n")[0].rstrip().endswith(":")
