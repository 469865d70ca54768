"""Claims about the branch or the remote of a repository whose path the entry gives."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import BranchClaim, Mention, RemoteClaim, SkipReason
from cortexd.memory.extraction.literals import ADDRESS
from cortexd.memory.extraction.note import A_COLON, A_PATH, MAX_CANDIDATES, Note
from cortexd.memory.extraction.paths import absolute, is_placeholder
from cortexd.text.folding import WORD_START
from cortexd.text.word_lists import WordList

_BRANCH = "branch/rama/branche/ветк*/分支/ブランチ"
BRANCH = WordList(_BRANCH)
_BRANCH_BEFORE = WordList(f"{_BRANCH} is/{A_COLON}? now/currently?, checked out on/at?, {A_PATH} is currently? on")
_BRANCH_AFTER = WordList(f"{_BRANCH}, checked out, is checked out")
_CHECKED_OUT = WordList(f"on, checked out, current*, active, switched, head, auf, en, sur, на, 在, branch {A_COLON}")
_HAS_ONE = WordList("default/primary/base branch, has a/an")
_HABIT = WordList("always, deploy*, releases, merge*, pr, prs, push*, commit*, happens, done, runs, work on, based")
BRANCH_NAME = re.compile(rf"{WORD_START}(?<![/.-])[A-Za-z0-9](?:[A-Za-z0-9_/<>*-]|\.(?=\w)){{0,100}}")
_PLAINLY_A_BRANCH = re.compile(
    r"(?<!checked)[/-]|^(?:main|master|develop|dev|trunk|staging|production|release|hotfix|next)$"
)
_REMOTE = WordList("origin, remote*, push*/pushed to")
_OTHER_RELATION = WordList("fork*, upstream, mirror*, issues, docs, also, submodule, deploy*")
_REPOSITORY_URL = re.compile(
    r"\.git/?$|^git@|^ssh://|(?:github|gitlab|gitee|bitbucket|codeberg)[\w.]*[:/][\w.-]+/[\w.-]+/?$"
)


def find(note: Note) -> Iterator[Mention]:
    if not note.paths():
        return
    names = (
        one
        for one in BRANCH_NAME.finditer(note.prose)
        if _PLAINLY_A_BRANCH.search(one[0]) or note.is_quoted(one.span())
    )
    for found in islice(names, MAX_CANDIDATES):
        words = note.around(found.span())
        is_branch = words.near_lead.ends(_BRANCH_BEFORE) or words.near_tail.starts(_BRANCH_AFTER)
        if is_branch and (path := _repository(note, found.start())):
            is_habit, has_one = words.phrase_has(_HABIT), words.phrase_has(_HAS_ONE)
            checked_out = words.phrase_has(_CHECKED_OUT) and not (has_one or is_habit)
            skip = SkipReason.PLACEHOLDER if is_placeholder(found[0]) else None
            plain = checked_out or (has_one and not is_habit)
            yield Mention(BranchClaim(path, found[0], checked_out), found.span(), plain, skip=skip)
    for url in note.literals:
        if url.kind == ADDRESS and _REPOSITORY_URL.search(url.text) and (path := _repository(note, url.start)):
            words = note.around((url.start, url.end))
            plain = words.lead.has(_REMOTE) and not words.near_lead.has(_OTHER_RELATION)
            name = "origin" if " origin " in words.near_lead else ""
            claim = RemoteClaim(path, re.sub(r"(?<=://)[^/]*@", "", url.text), name)
            yield Mention(claim, (url.start, url.end), plain)


def _repository(note: Note, position: int) -> str | None:
    """The nearest folder before it in the same clause, else any there, else the only one in the entry."""
    folders = [path for path in note.paths() if not re.search(r"\w\.[a-z]{1,4}$", path.text)]
    close = [path for path in folders if note.clause_at(path.start) == note.clause_at(position)]
    chosen = [path for path in close if path.start < position][-1:] or close[:1] or folders
    return absolute(chosen[0].text) if len(chosen) == 1 else None
