"""Everything in a document that may name a part of the project."""

import re
from collections.abc import Iterator
from enum import Enum, StrEnum, auto

from msgspec import Struct

from cortexd.drift.invocations import Invocation, ManagerCall, ProjectTask, invocations, invocations_in_prose
from cortexd.drift.passages import DocumentPart, Hedge, blank, hedges, inherited_hedges, passages
from cortexd.drift.tree import AUTHORED_EXTENSIONS, could_be_path, extension, name_set
from cortexd.text.manifests import Runner
from cortexd.text.markup import is_external, markdown_links


class ReferenceKind(StrEnum):
    PATH = "path"
    LINK = "link"
    IMPORT = "import"
    SCRIPT = "script"
    TARGET = "target"
    LOCKFILE = "lockfile"


class Placement(Enum):
    """Where a path stands in the text, which decides how much evidence a finding needs."""

    ENTRY = auto()
    """It opens a list item or a table cell."""
    CITED = auto()
    """The reader is told to see it."""
    QUOTED = auto()
    PROSE = auto()
    RUN = auto()
    """It is the program that a command runs."""
    DIAGRAM = auto()
    CODE = auto()


class Reference(Struct, frozen=True):
    kind: ReferenceKind
    written: str
    passage: DocumentPart
    start: int
    """Its offset in the passage."""
    placement: Placement = Placement.QUOTED
    called: ProjectTask | ManagerCall | None = None

    @property
    def line(self) -> int:
        return self.passage.line + self.passage.text.count("\n", 0, self.start)

    @property
    def column(self) -> int:
        return self.start - self.passage.text.rfind("\n", 0, self.start)

    @property
    def setting(self) -> str:
        """The text that may say where a command runs: its line, the last `cd` above it, and what introduces it."""
        passage = self.passage
        left, right = _line_around(passage.text, self.start, self.start, with_comment=True)
        left = max(left, self.start - _SETTING_CHARS)
        above = passage.text[max(0, left - _SETTING_CHARS) : left]
        if passage.language is not None:
            above = "".join(_CHANGES_FOLDER.findall(above)[-1:])
        return "\n".join((*passage.headings[-1:], *passage.leads, above, passage.text[left:right]))

    @property
    def hedges(self) -> Hedge:
        text, start, end = self.passage.text, self.start, self.start + len(self.written)
        made = Hedge.NOT_YET_CREATED if _MAKES_A_FILE.search(text, max(0, start - _LINE_CHARS), start) else Hedge.NONE
        if self.passage.language is not None:
            # The comment above a task says what it does, not whether it is there.
            left, right = _line_around(text, start, end, with_comment=not self.called)
            text, start, end = text[left:right], start - left, end - left
        elif text.count("`", 0, start) % 2:
            start, end = text.rfind("`", 0, start), text.find("`", end) + 1 or end
        return made | hedges(text, start, end) | inherited_hedges(self.passage.headings, self.passage.leads)

    def was_claimed_in(self, earlier: str) -> bool:
        """Whether an earlier text had it too, and its line has not since been reworded to say that it is gone."""
        if self.written not in earlier:
            return False
        left, right = _line_around(self.passage.text, self.start, self.start, with_comment=False)
        return self.passage.text[left:right].strip() in earlier or Hedge.DENIED not in self.hedges


_SHELLS = {""} | name_set("""
    bash bat cmd console fish just make makefile nu plaintext powershell ps1 pwsh sh shell shell-session shellscript
    terminal text txt zsh
""")
_LINE_CHARS, _SETTING_CHARS = 300, 1_000
_MAKES_A_FILE = re.compile(r"(?: >>? ?|\b(?:cp|mv)(?: -\w+)? \S+ +|\b(?:touch|tee|mkdir(?: -p)?) )$")
_CHANGES_FOLDER = re.compile(r"\bcd \S+")
_SPAN = re.compile(r"(?<!`)(`{1,2})([^`]{1,500}+)\1(?!`)")
_IMPORT = re.compile(r"(?<![^\s(*])@[\w./-]{1,250}\.\w{1,8}(?![\w/-])")
_DASHES_AND_ARROWS = r"\u2010-\u2027\u2190-\u27bf"
# Text in scripts without spaces runs right up to a path.
_EAST_ASIAN = r"\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7af\uff00-\uffef"
_TOKEN = re.compile(rf"[^\s`\"',;|={_DASHES_AND_ARROWS}{_EAST_ASIAN}]+")
_MAX_TOKEN_CHARS = 300
_PLACE_IN_FILE = re.compile(r"(?<=\w)(?::\d|::|#|:[A-Za-z_]\w*(?:\(\))?$).*")
"""A line, a symbol or a heading: `app.py:40`, `app.py::test`, `app.py:main()`, `guide.md#setup`."""
_ENTRY_MARKER = re.compile(r"(?:^\s*(?:[-+*]|\d+[.)]|#+)|\|)\s+[*_`]*$")
_CITATION = re.compile(r"\b(?:see|read|consult|follow|refer to) [*_`]*$", re.IGNORECASE)
_LEAVES_PROJECT = re.compile(r"[\s$]*+cd [~/]\S*+\s*+(?:#|$)")
_INSTALLS_BY_NAME = re.compile(r"\b(?:i|install|add) (?:-[gD] )?$")
_TREE_LINE = re.compile(r"[├└+|`][─-]+ ?$")
_INTERPRETER = "(?:python3?|node|bash|sh|tsx|ts-node|ruby|php|bun)"
_COMMAND_START = re.compile(rf"(?:^|&& |\$ )\s*(?P<runner>(?:uv run |npx )?(?:{_INTERPRETER} )?)$")


def references(text: str) -> Iterator[Reference]:
    for passage in passages(text):
        yield from _in_prose(passage) if passage.language is None else _in_code(passage)


def _in_prose(passage: DocumentPart) -> Iterator[Reference]:
    """Links, then code spans, then imports, then words. Each is blanked, so that nothing is read twice."""
    text = passage.text
    letters = list(text)
    for link in markdown_links(_SPAN.sub(blank, text)):
        target = link.destination.removeprefix("mdc:")  # Cursor's scheme for a file of the project.
        if not is_external(target) and not target.startswith("~"):
            yield Reference(ReferenceKind.LINK, target, passage, link.offset + link.destination.rindex(target))
        start, end = link.span
        letters[start:end] = " " * (end - start)
    text = "".join(letters)
    for span in _SPAN.finditer(text):
        yield from _in_span(passage, span[2], span.start(2))
    text = _SPAN.sub(blank, text)
    yield from (_of_invocation(passage, text, 0, call) for call in invocations_in_prose(text))
    for found in _IMPORT.finditer(text):
        yield Reference(ReferenceKind.IMPORT, found[0], passage, found.start())
    for word, start in _paths(_IMPORT.sub(blank, text)):
        yield Reference(ReferenceKind.PATH, word, passage, start, _placement(passage, start, Placement.PROSE))


def _in_span(passage: DocumentPart, code: str, offset: int) -> Iterator[Reference]:
    if len(code.split()) > 1:
        yield from _in_command(passage, code, offset)
    elif could_be_path(word := _PLACE_IN_FILE.sub("", code.strip())):
        start = offset + code.index(word)
        yield Reference(ReferenceKind.PATH, word, passage, start, _placement(passage, start, Placement.QUOTED))


def _in_code(passage: DocumentPart) -> Iterator[Reference]:
    offset = 0
    for line in passage.text.split("\n"):
        if _LEAVES_PROJECT.match(line):
            return
        if passage.language in _SHELLS:
            yield from _in_command(passage, line, offset)
        else:
            for word, start in _paths(line):
                if extension(word) in AUTHORED_EXTENSIONS:  # A program's data files are wherever it runs.
                    yield Reference(ReferenceKind.PATH, word, passage, offset + start, Placement.CODE)
        offset += len(line) + 1


def _in_command(passage: DocumentPart, line: str, offset: int) -> Iterator[Reference]:
    calls = list(invocations(line))
    if not calls:  # Behind a label or a wrapper: `Build: npm run build`, `timeout 60 npm run e2e`.
        calls += invocations_in_prose(line.partition("#")[0])
    yield from (_of_invocation(passage, line, offset, call) for call in calls)
    for word, start in _paths(line):
        before = line[max(0, start - 80) : start]
        if "/" in word or not _INSTALLS_BY_NAME.search(before):
            yield Reference(ReferenceKind.PATH, word, passage, offset + start, _placement_in_command(word, before))


def _of_invocation(passage: DocumentPart, line: str, offset: int, call: Invocation) -> Reference:
    if isinstance(call.called, ManagerCall):
        kind = ReferenceKind.LOCKFILE
    else:
        kind = ReferenceKind.SCRIPT if call.called.runner is Runner.PACKAGE else ReferenceKind.TARGET
    return Reference(kind, line[call.start : call.end], passage, offset + call.start, called=call.called)


def _placement_in_command(word: str, before: str) -> Placement:
    start = _COMMAND_START.search(before)
    if start and (start["runner"] or word.startswith("./") or word.endswith(".sh")):
        return Placement.RUN
    return Placement.DIAGRAM if _TREE_LINE.search(before) else Placement.CODE


def _paths(text: str) -> Iterator[tuple[str, int]]:
    for token in _TOKEN.finditer(text):
        word = token[0]
        if len(word) > _MAX_TOKEN_CHARS or (word.isalpha() and word.islower() and word != "justfile"):
            continue
        word = word.rstrip(".:!?)]")
        if word.startswith("**") and word.endswith("**"):
            word = word[2:-2].rstrip(":")
        word = _PLACE_IN_FILE.sub("", word if ")" in word else word.lstrip("("))
        if could_be_path(word):
            yield word, token.start() + token[0].index(word)


def _placement(passage: DocumentPart, start: int, otherwise: Placement) -> Placement:
    before = passage.text[max(0, start - 24) : start]
    if _CITATION.search(before):
        return Placement.CITED
    return Placement.ENTRY if _ENTRY_MARKER.search(before) and before.endswith("`") else otherwise


def _line_around(code: str, start: int, end: int, *, with_comment: bool) -> tuple[int, int]:
    left = code.rfind("\n", 0, start) + 1
    above = code.rfind("\n", 0, max(left - 1, 0)) + 1
    rest = code[end : end + _LINE_CHARS].partition("\n")[0]
    return above if with_comment and code.startswith("#", above) else left, end + len(rest)
