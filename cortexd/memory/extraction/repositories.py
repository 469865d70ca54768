"""Claims about the branch or the remote of a repository whose path the note gives."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import BranchClaim, Mention, RemoteClaim
from cortexd.memory.extraction.cues import any_of, cue, pattern
from cortexd.memory.extraction.note import ADDRESS, MAX_CANDIDATES, Note
from cortexd.memory.extraction.paths import PLACEHOLDER_EXCUSE, claimed_path, is_placeholder

_BRANCH = any_of("branch, rama, branche, ветк[аеу], 分支, ブランチ")
_NAME = r"[\"']?(?P<name>[A-Za-z0-9](?:[A-Za-z0-9_/<>*-]|\.(?=\w)){0,100})[\"']?"
_TYPICAL = r"(?:(?:main|master|develop|dev|trunk)(?![\w/-])|(?:feat|feature|fix|hotfix|bugfix|release|chore|wip)[/-])"
_FORMS = (
    pattern(rf"{_BRANCH}(?: +(?:of|for|in) +\S+)?(?:[ :=]|\b(?:is|now|currently|called|named)\b){{1,12}}{_NAME}"),
    pattern(rf"(?<![\w/.-]){_NAME} +{_BRANCH}"),
    pattern(rf"(?<![\w/.-]){_NAME} +(?:is +)?checked out"),
    pattern(rf"\b(?:checked out|is(?: now| currently)?) +(?:on|at) +(?={_TYPICAL}){_NAME}"),
    pattern(rf"(?<![\w/.-]){_NAME} +(?:as|is) +(?:its|the) +default +branch"),
)
_NOT_A_NAME = pattern(
    r"(?:an?|the|this|that|its|is|was|on|in|at|of|for|to|and|or|per|with|from|has|have|new|own|same|each"
    r"|every|any|one|git|"
    r"default|current|currently|active|working|feature|separate|topic|remote|local|off|names?|naming"
    r"|protection|first|before|"
    r"only|always|never|not|no|now|which|branch|checked|repo|primary|base|der|dem|la|auf|en|на|uses|use|other"
    r"|wrong|right)$"
)
_CHECKED_OUT = cue(r"on, checked[- ]out, current(?:ly)?, active, switched, head, auf, en, sur, на")
_HAS_ONE = cue(
    r"(?:default|main|primary|base|trunk) branch(?= is| ?:| of| for| \S+$)|(?:as|is) (?:its|the) default, has an?"
)
_HABIT = cue(
    r"always, deploys?, deployed, releases, merged?s?, prs?, push\w*, commits?, happens, done, runs, work on, based"
)
_REMOTE = cue(r"origin, upstream, remotes?, push(?:es)? to, pushed to, tracks")
_OTHER_RELATION = cue(r"fork(?:ed)? (?:of|from), mirror\w*, issues, docs, also, submodule, deploy\w*")
_REPOSITORY_URL = re.compile(r"\.git/?$|^git@|^ssh://|(?:github|gitlab|bitbucket|codeberg)[\w.]*[:/][\w.-]+/[\w.-]+/?$")


def find(note: Note) -> Iterator[Mention]:
    yield from _branches(note)
    for literal in note.literals:
        if (
            literal.kind == ADDRESS
            and _REPOSITORY_URL.search(literal.text)
            and (path := _repository(note, literal.start))
        ):
            lead = note.lead(literal.start).rpartition(ADDRESS)[2]
            words = f"{lead} {note.tail(literal.end, asides=True).partition(',')[0]}"
            name = re.search(r"\b(origin|upstream)\b", lead.lower())
            firm = (
                _REMOTE.search(words)
                and not _OTHER_RELATION.search(lead)
                and (not name or name[1] == "origin" or "remote" in words)
            )
            yield Mention(
                RemoteClaim(path, literal.text, name[1] if name else ""), (literal.start, literal.end), bool(firm)
            )


def _branches(note: Note) -> Iterator[Mention]:
    taken: list[tuple[int, int]] = []
    for found in (found for form in _FORMS for found in islice(form.finditer(note.prose), MAX_CANDIDATES)):
        start, end = found.span("name")
        path = _repository(note, start)
        if not path or _NOT_A_NAME.match(found["name"]) or any(a < found.end() and found.start() < b for a, b in taken):
            continue
        is_name = note.is_quoted(start, end) or re.search(rf"[/\d-]|^{_TYPICAL}", found["name"])
        if (
            found.re is _FORMS[0]
            and not is_name
            and re.match(r"(?!(?:and|with|in|now|for|since|right|at)\b)\w", note.tail(end))
        ):
            continue
        if found.re is _FORMS[2] and not is_name:
            continue
        taken.append(found.span())
        phrase = f"{note.lead(start).rpartition(',')[2]} {found['name']} {note.tail(end).partition(',')[0]}"
        has_one = _HAS_ONE.search(phrase)
        checked_out = (
            bool(_CHECKED_OUT.search(phrase) or re.search(r"(?:^|\()\W*branch", phrase, re.IGNORECASE)) and not has_one
        )
        habit = _HABIT.search(phrase)
        excuse = PLACEHOLDER_EXCUSE if is_placeholder(found["name"]) else None
        claim = BranchClaim(path, found["name"], checked_out and not habit)
        yield Mention(claim, (start, end), bool((checked_out or has_one) and not habit), excuse)


def _repository(note: Note, position: int) -> str | None:
    """The nearest folder in the same sentence, or else the only one in the note."""
    folders = [
        (literal, path)
        for literal in note.paths()
        if (path := claimed_path(literal.text)) and not re.search(r"\w\.[a-z]{1,4}$", path)
    ]
    sentence = note.clause_at(position).sentence
    close = [(literal, path) for literal, path in folders if note.clause_at(literal.start).sentence == sentence]
    earlier = [path for literal, path in close if literal.start < position]
    if close:
        return earlier[-1] if earlier else close[0][1]
    return folders[0][1] if len(folders) == 1 else None
