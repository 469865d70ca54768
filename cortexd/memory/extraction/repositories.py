"""Claims about the branch or the remote of a repository whose path the note gives."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import BranchClaim, Excuse, Mention, RemoteClaim
from cortexd.memory.extraction.cues import any_of, cue, pattern
from cortexd.memory.extraction.literals import ADDRESS, Literal
from cortexd.memory.extraction.note import MAX_CANDIDATES, Note
from cortexd.memory.extraction.paths import claimed_path, is_placeholder

_BRANCH = any_of("branch, rama, branche, ветк[аеу], 分支, ブランチ")
_NAME = r"[\"']?(?P<name>[A-Za-z0-9](?:[A-Za-z0-9_/<>*-]|\.(?=\w)){0,100})[\"']?"
_TYPICAL = r"(?:(?:main|master|develop|dev|trunk)(?![\w/-])|(?:feat|feature|fix|hotfix|bugfix|release|chore|wip)[/-])"
_LINK = r"(?:[ :=]|\b(?:is|now|currently|called|named)\b){1,12}"
_BRANCH_THEN_NAME = pattern(rf"{_BRANCH}(?: +(?:of|for|in) +\S+)?{_LINK}{_NAME}")
_NAME_THEN_CHECKED_OUT = pattern(rf"(?<![\w/.-]){_NAME} +(?:is +)?checked out")
_FORMS = (
    _BRANCH_THEN_NAME,
    pattern(rf"(?<![\w/.-]){_NAME} +{_BRANCH}"),
    _NAME_THEN_CHECKED_OUT,
    pattern(rf"\b(?:checked out|is(?: now| currently)?) +(?:on|at) +(?={_TYPICAL}){_NAME}"),
    pattern(rf"(?<![\w/.-]){_NAME} +(?:as|is) +(?:its|the) +default +branch"),
)
_NOT_A_NAME = cue(
    """an?, the, this, that, its, is, was, on, in, at, of, for, to, and, or, per, with, from, has, have, new, own, same,
    each, every, any, one, git, default, current, currently, active, working, feature, separate, topic, remote, local,
    off, names?, naming, protection, first, before, only, always, never, not, no, now, which, branch, checked, repo,
    primary, base, uses, use, other, wrong, right, der, dem, la, auf, en, на"""
)
_PLAINLY_A_NAME = re.compile(rf"[/\d-]|^{_TYPICAL}")
_MORE_OF_A_PHRASE = re.compile(r"(?!(?:and|with|in|now|for|since|right|at)\b)\w")
_AS_A_LABEL = pattern(r"(?:^|[(:])\W*branch")
_CHECKED_OUT = cue(r"on, checked[- ]out, current(?:ly)?, active, switched, head, auf, en, sur, на")
_HAS_ONE = cue(
    r"(?:default|main|primary|base|trunk) branch(?= is| ?:| of| for| \S+$)|(?:as|is) (?:its|the) default, has an?"
)
_HABIT = cue(
    r"always, deploys?, deployed, releases, merged?s?, prs?, push\w*, commits?, happens, done, runs, work on, based"
)
_REMOTE = cue(r"origin, upstream, remotes?, push(?:es)? to, pushed to, tracks")
_OTHER_RELATION = cue(r"fork(?:ed)? (?:of|from), mirror\w*, issues, docs, also, submodule, deploy\w*")
_REMOTE_NAME = cue("origin, upstream")
_FORGE = r"(?:github|gitlab|bitbucket|codeberg)[\w.]*"
_REPOSITORY_URL = re.compile(rf"\.git/?$|^git@|^ssh://|{_FORGE}[:/][\w.-]+/[\w.-]+/?$")


def find(note: Note) -> Iterator[Mention]:
    taken: list[tuple[int, int]] = []
    for found in (found for form in _FORMS for found in islice(form.finditer(note.prose), MAX_CANDIDATES)):
        is_taken = any(start < found.end() and found.start() < end for start, end in taken)
        if not is_taken and _is_a_branch(note, found) and (path := _repository(note, found.start("name"))):
            taken.append(found.span())
            yield _branch(note, found, path)
    for literal in note.literals:
        is_url = literal.kind == ADDRESS and _REPOSITORY_URL.search(literal.text)
        if is_url and (path := _repository(note, literal.start)):
            yield _remote(note, literal, path)


def _is_a_branch(note: Note, found: re.Match[str]) -> bool:
    """Not the ordinary word in "branch protection rules" or "it stays checked out"."""
    start, end = found.span("name")
    if _NOT_A_NAME.fullmatch(found["name"]):
        return False
    if note.is_quoted(start, end) or _PLAINLY_A_NAME.search(found["name"]):
        return True
    if found.re is _BRANCH_THEN_NAME:
        return not _MORE_OF_A_PHRASE.match(note.tail(end))
    return found.re is not _NAME_THEN_CHECKED_OUT


def _branch(note: Note, found: re.Match[str], path: str) -> Mention:
    name, (start, end) = found["name"], found.span("name")
    phrase = f"{note.lead(start).rpartition(',')[2]} {name} {note.tail(end).partition(',')[0]}"
    is_habit, has_one = bool(_HABIT.search(phrase)), bool(_HAS_ONE.search(phrase))
    checked_out = bool(_CHECKED_OUT.search(phrase) or _AS_A_LABEL.search(phrase)) and not (has_one or is_habit)
    return Mention(
        BranchClaim(path, name, checked_out),
        (start, end),
        firm=checked_out or (has_one and not is_habit),
        excuse=Excuse.PLACEHOLDER if is_placeholder(name) else None,
    )


def _remote(note: Note, url: Literal, path: str) -> Mention:
    lead = note.lead(url.start).rpartition(ADDRESS)[2]
    phrase = f"{lead} {note.tail(url.end, asides=True).partition(',')[0]}"
    name = found[0].lower() if (found := _REMOTE_NAME.search(lead)) else ""
    # "Upstream" is also the project that this one was forked from, which need not be a remote.
    is_otherwise_related = _OTHER_RELATION.search(lead) or (name == "upstream" and "remote" not in phrase)
    firm = bool(_REMOTE.search(phrase)) and not is_otherwise_related
    return Mention(RemoteClaim(path, url.text, name), (url.start, url.end), firm)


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
