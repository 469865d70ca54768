"""The docs that bear on a question: the project's, its manifests' fields, skills and the wiki."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath

from cortexd.confidence import Claim, Source, SourceKind
from cortexd.core.files import read_text
from cortexd.errors import CortexdError
from cortexd.hosts.hermes.skills import read_part
from cortexd.memory.service.files import modified_at
from cortexd.resolve.evidence import Evidence
from cortexd.resolve.question import Question, stems
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.documents import SourceText
from cortexd.resolve.service.indexes import OpenIndexes, ProjectIndex, SkillsIndex, incompleteness
from cortexd.resolve.service.omissions import Omissions
from cortexd.search.passages import Passage
from cortexd.search.store import Shortlist
from cortexd.text.front_matter import split_front_matter
from cortexd.text.manifests import FieldKind
from cortexd.text.paths import may_hold_credentials
from cortexd.wiki.page import parse_page
from cortexd.wiki.service.index import WikiIndex

_PROJECT_SHORTLIST, _OTHER_SHORTLIST = 80, 20
_WIKI_WEIGHT = 0.9
_UNNAMED_SKILL_WEIGHT = 0.3
"""Hermes ships scores of skills, and one or another has the words of almost any question."""
_COMMANDS = (FieldKind.TASK, FieldKind.CONVENTION)
_VERSION = re.compile(r"^version: *[\"']?([^\"'\n]{1,100})", re.MULTILINE)
_DEPRECATED = re.compile(
    r"^deprecated: *true|\b(?:is|are|been) (?:now )?(?:deprecated|obsolete|superseded)\b", re.MULTILINE
)


@dataclass(frozen=True)
class Docs:
    question: Question
    caller: Caller
    omissions: Omissions
    indexes: OpenIndexes
    wiki: Callable[[], WikiIndex | None]
    deadline: float
    """For indexing."""

    def search(self) -> Iterator[tuple[Shortlist, list[SourceText]]]:
        for name, search in (("project", self._project), ("skills", self._skills), ("wiki", self._wiki)):
            try:
                yield from search()
            except CortexdError as error:
                self.omissions.add(f"the {name} could not be searched ({error})")

    def manifest_fields(self) -> Iterator[SourceText]:
        """Each says what the file only implies: that `lint:` means `make lint`."""
        project = self.caller.project
        for where, field in project.manifest_fields(self.caller.cwd, self.omissions) if project else ():
            if field.kind is not FieldKind.DEPENDENCY:
                document = SourceText.of(f"{where}: {field.text}", Claim(Source.DOCS, ""), where, line=field.line)
                title = f"{field.name} {'run command' if field.kind in _COMMANDS else f'{field.kind.value} version'}"
                document.passages = [Passage(one.text, title=title) for one in document.passages]
                yield document

    def _project(self) -> Iterator[tuple[Shortlist, list[SourceText]]]:
        if project := self.caller.project:
            index = self.indexes.get(ProjectIndex, project.root)
            found, omissions = index.shortlist(self.question.terms, _PROJECT_SHORTLIST, self.deadline)
            self.omissions.extend(omissions)
            yield found, self._documents(found, lambda path: self._document(project.root / path, path, project.read))

    def _skills(self) -> Iterator[tuple[Shortlist, list[SourceText]]]:
        def document(path: str) -> SourceText:
            file = Path(path)
            folder = file.parents[1] if file.parent.name == "references" else file.parent
            name = str(file.relative_to(folder))
            found = self._document(file, f"skills/{folder.name}/{name}", lambda _: read_part(folder, name))
            if stems(folder.name).isdisjoint(stems(self.question.text)):
                found.weight = _UNNAMED_SKILL_WEIGHT
            return found

        index = self.indexes.get(SkillsIndex, self.caller.home)
        found, omissions = index.shortlist(self.question.terms, _OTHER_SHORTLIST, self.deadline)
        self.omissions.extend(omissions)
        yield found, self._documents(found, document)

    def _wiki(self) -> Iterator[tuple[Shortlist, list[SourceText]]]:
        """A sandboxed agent cannot reach the wiki's folder."""
        if not (index := self.wiki() if self.caller.may_read_files else None):
            return

        def described(path: str, found: Evidence, text: str) -> Evidence:
            doubt = parse_page(path, text).doubt
            found = _described(index.root / path, found.claiming(kind=SourceKind.THIRD_PARTY), text)
            return replace(found, warning=found.warning or (doubt and f"the page {doubt}"))

        def document(path: str) -> SourceText:
            found = self._document(index.root / path, f"wiki/{path}", lambda file: read_text(file).text)
            return replace(found, weight=_WIKI_WEIGHT, described=partial(described, path))

        found, waiting = index.shortlist(self.question.terms, _OTHER_SHORTLIST, self.deadline)
        self.omissions.extend(incompleteness(waiting))
        found = found._replace(hits=[hit for hit in found.hits if not may_hold_credentials(PurePosixPath(hit.path))])
        yield found, self._documents(found, document)

    def _document(self, file: Path, where: str, read: Callable[[Path], str]) -> SourceText:
        evidence, reading = (
            Evidence(Claim(Source.DOCS, ""), where, line=1),
            partial(self.omissions.read, file, where, read),
        )
        return SourceText(evidence, [], reading, described=partial(_described, file))

    @staticmethod
    def _documents(found: Shortlist, make: Callable[[str], SourceText]) -> list[SourceText]:
        documents: dict[str, SourceText] = {}
        for path, weight, passage in found.hits:
            if path not in documents:
                documents[path] = make(path)
                documents[path].weight *= weight
            documents[path].passages.append(passage)
        return list(documents.values())


def _described(file: Path, found: Evidence, text: str) -> Evidence:
    fields = split_front_matter(text)[0] or ""
    version, is_deprecated = _VERSION.search(fields), bool(_DEPRECATED.search(f"{fields}\n{found.text}"))
    warning = "it speaks of something deprecated" if is_deprecated else None
    found = found.claiming(at=modified_at(file, datetime.now(UTC)))
    return replace(found.claiming(version=version and version[1], deprecated=is_deprecated), warning=warning)
