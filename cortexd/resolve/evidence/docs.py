"""Docs as passages: which documents are worth reading closely, and how far each can be trusted."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import PurePosixPath

from cortexd.confidence import Claim, Source, SourceKind
from cortexd.resolve.english.terms import spellings, terms
from cortexd.resolve.evidence.passages import Passage, split_markdown
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import RETROSPECTIVE
from cortexd.text.front_matter import split_front_matter

_MAX_DOCUMENTS = 8
_FIELD = re.compile(r"^(version|deprecated): *[\"']?([^\"'\n]{1,100})", re.MULTILINE)
_DEPRECATED = re.compile(r"\b(?:deprecated|obsolete|superseded)\b", re.IGNORECASE)
_HEADING = re.compile(r"^#.{0,120}", re.MULTILINE)
_ALWAYS_READ = ("readme", "security")
_CHANGELOGS = ("changelog", "changes", "history", "news")


class Corpus(StrEnum):
    """Each value is the start of its documents' names in a reply."""

    PROJECT = ""
    SKILLS = "skills/"
    WIKI = "wiki/"


@dataclass(frozen=True, slots=True)
class DocFile:
    corpus: Corpus
    path: str
    """Within its corpus."""
    text: str
    title: str = ""
    doubt: str | None = None

    @property
    def where(self) -> str:
        return f"{self.corpus}{self.path}"

    @property
    def name(self) -> str:
        path = PurePosixPath(self.path)
        return (path.parent.name if self.corpus is Corpus.SKILLS else path.stem).lower()


def most_promising(question: Question, documents: Iterable[DocFile]) -> list[DocFile]:
    """A quick look for the subject's spellings, since parsing and scanning every document would take seconds."""
    wanted = [spellings(word) for word in question.subject]

    def promise(document: DocFile) -> tuple[float, float, int]:
        if not wanted:
            return document.corpus is Corpus.PROJECT and document.name in _ALWAYS_READ, 0, -document.path.count("/")
        if document.name in _CHANGELOGS and question.answer_type not in RETROSPECTIVE:
            return 0, 0, 0
        headings = " ".join([document.path, *_HEADING.findall(document.text)])
        prominence = _share(wanted, headings) + (document.name in _ALWAYS_READ and "/" not in document.path)
        return _share(wanted, f"{document.path} {document.text}"), prominence, -document.path.count("/")

    ranked = sorted(((promise(document), document) for document in documents), key=lambda pair: pair[0], reverse=True)
    close = [document for (share, *_), document in ranked if share >= _least_share(question, document)]
    # Each corpus has places of its own, so that a large one cannot crowd out the rest.
    return [one for corpus in Corpus for one in [one for one in close if one.corpus is corpus][: _places(corpus)]]


def passages_of(question: Question, document: DocFile) -> Iterator[Passage]:
    fields = dict(_FIELD.findall(split_front_matter(document.text)[0] or ""))
    kind = SourceKind.THIRD_PARTY if document.corpus is Corpus.WIKI else SourceKind.SKILL
    title = document.title or ("" if document.name == "readme" else document.name)
    claim = Claim(Source.DOCS, document.text, kind, version=fields.get("version"))
    whole = Passage(claim, document.where, (title,), document.doubt or _doubt(question, document))
    wanted = [spellings(word) for word in question.subject]
    for passage in split_markdown(whole):
        if wanted and _share(wanted, passage.in_context()) < _least_share(question, document):
            continue
        if fields.get("deprecated") == "true" or _DEPRECATED.search(passage.labelled):
            yield replace(passage.changed(deprecated=True), doubt=passage.doubt or "it speaks of something deprecated")
        else:
            yield passage


def _places(corpus: Corpus) -> int:
    return _MAX_DOCUMENTS if corpus is Corpus.PROJECT else _MAX_DOCUMENTS // 2


def _share(wanted: list[list[str]], text: str) -> float:
    text = text.lower()
    return sum(any(spelling in text for spelling in word) for word in wanted) / len(wanted)


def _doubt(question: Question, document: DocFile) -> str | None:
    if document.name in _CHANGELOGS:
        return "it is from a list of past changes"
    return f"the skill {document.name} may be about something else" if _is_unrelated_skill(question, document) else None


def _least_share(question: Question, document: DocFile) -> float:
    if not _is_unrelated_skill(question, document):
        return 0.5
    return 1 if question.situation is Situation.HOW_IT_WORKS or len(question.subject) > 1 else math.inf


def _is_unrelated_skill(question: Question, document: DocFile) -> bool:
    """Hermes ships scores of skills, and one or another has the words of almost any question."""
    name = terms(document.name)
    return document.corpus is Corpus.SKILLS and 2 * len(name & terms(question.text)) < len(name)
