"""The docs that bear on a question: the project's own, the skills, and the wiki."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from cortexd.engine.feature import Call
from cortexd.engine.resolve.caller import Caller
from cortexd.engine.wiki import WikiFeature
from cortexd.errors import CortexdError, UnreadableError
from cortexd.resolve.evidence.docs import Corpus, Document, most_promising, passages_of
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.question import Question
from cortexd.system.listing import files_below
from cortexd.system.project_folder import read_unless_secret
from cortexd.system.skills import SKILL_FILE, skill_folders, skill_roots
from cortexd.text.paths import path_text

_MAX_FILES = 300
_MAX_CHARS = 4_000_000
"""Both for each corpus."""


def docs(question: Question, caller: Caller, call: Call, wiki: WikiFeature) -> list[Passage]:
    corpora = chain(_project(caller), _skills(call), _wiki(question, caller, call, wiki))
    found = most_promising(question, corpora)
    return [passage for document in found for passage in passages_of(question, document, caller.clean)]


def _project(caller: Caller) -> Iterator[Document]:
    if project := caller.project:
        # GitHub looks for SECURITY.md and CONTRIBUTING.md there too.
        files = [*project.files, *files_below(project.root / ".github")]
        is_doc = (path for path in files if path.suffix.lower() in (".md", ".rst") or path.stem.upper() == "README")
        for path, text in _read(is_doc, project.read):
            yield Document(Corpus.PROJECT, project.label(path), text)


def _skills(call: Call) -> Iterator[Document]:
    files = (folder / SKILL_FILE for folder in skill_folders(skill_roots(call.home)))
    for path, text in _read(files, read_unless_secret):
        yield Document(Corpus.SKILLS, path_text(path.relative_to(path.parent.parent)), text)


def _wiki(question: Question, caller: Caller, call: Call, wiki: WikiFeature) -> Iterator[Document]:
    """A sandboxed agent cannot reach the wiki's folder. A wiki that cannot be searched does not silence other docs."""
    if question.subject and caller.may_read_files:
        with suppress(CortexdError):
            for page in wiki.documents(" ".join(question.subject), call, caller.wiki):
                yield Document(Corpus.WIKI, page.path, page.text, page.title, page.doubt)


def _read(paths: Iterable[Path], read: Callable[[Path], str]) -> Iterator[tuple[Path, str]]:
    room = _MAX_CHARS
    for path in islice(paths, _MAX_FILES):
        with suppress(UnreadableError):
            text = read(path)
            if (room := room - len(text)) < 0:
                return
            yield path, text
