"""The docs that bear on a question: the project's own, the skills, and the wiki."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from cortexd.core.feature import Call
from cortexd.errors import CortexdError
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.hosts.hermes.skills import skill_folders, skill_roots
from cortexd.resolve.evidence.docs import Corpus, DocFile, most_promising, passages_of
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.question import Question
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.omissions import Omissions
from cortexd.resolve.service.project_folder import read_unless_secret
from cortexd.text.paths import path_text
from cortexd.wiki.service import WikiService

MAX_FILES = 300
_MAX_CHARS = 4_000_000
"""Both for the project, and again for the skills."""
_MAX_CHARS_EACH = 100_000
_IS_DOC = re.compile(r"\.(?:md|rst)$|(?:^|/)readme(?:\.(?:txt|markdown|mdx|adoc|org))?$", re.IGNORECASE)


def docs(question: Question, caller: Caller, call: Call, wiki: WikiService, omissions: Omissions) -> list[Passage]:
    skimmed = [*_project(caller, omissions), *_skills(call, omissions), *_wiki(question, caller, call, wiki, omissions)]
    passages: list[Passage] = []
    for document in most_promising(question, skimmed):
        text = omissions.head(_MAX_CHARS_EACH, caller.clean(document.text), document.where)
        passages += passages_of(question, replace(document, text=text))
    return passages


def _project(caller: Caller, omissions: Omissions) -> Iterator[DocFile]:
    if project := caller.project:
        names = [*filter(_IS_DOC.search, omissions.paths_in(project.tree))]
        files = [(name, project.root / name) for name in omissions.first(MAX_FILES, names, "of the project's docs")]
        yield from _read(Corpus.PROJECT, files, project.read, omissions)


def _skills(call: Call, omissions: Omissions) -> Iterator[DocFile]:
    folders = omissions.first(MAX_FILES, skill_folders(skill_roots(call.home)), "skills")
    files = [(f"{folder.name}/{SKILL_FILE}", folder / SKILL_FILE) for folder in folders]
    return _read(Corpus.SKILLS, files, read_unless_secret, omissions)


def _wiki(question: Question, caller: Caller, call: Call, wiki: WikiService, omissions: Omissions) -> list[DocFile]:
    """A sandboxed agent cannot reach the wiki's folder."""
    if not (question.subject and caller.may_read_files):
        return []
    try:
        pages = wiki.documents(" ".join(question.subject), call, caller.wiki)
    except CortexdError as error:
        omissions.add(f"the wiki was not searched ({error})")
        return []
    return [DocFile(Corpus.WIKI, page.path, page.text, page.title, page.doubt) for page in pages]


def _read(
    corpus: Corpus, files: list[tuple[str, Path]], read: Callable[[Path], str], omissions: Omissions
) -> Iterator[DocFile]:
    room = _MAX_CHARS
    for name, path in files:
        if text := omissions.read(path, f"{corpus}{path_text(name)}", read):
            if (room := room - len(text)) < 0:
                omissions.add(f"only {_MAX_CHARS:,} characters of docs were read")
                return
            yield DocFile(corpus, path_text(name), text)
