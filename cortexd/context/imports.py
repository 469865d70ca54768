"""The files that a context file imports with `@path`."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from cortexd.context.files import ContextFile
from cortexd.context.project import Project
from cortexd.text.markdown import BlockKind, blocks

MAX_MENTIONS = 1_000

_TEXT_SUFFIXES = frozenset({".md", ".markdown", ".mdx", ".mdc", ".txt", ".text", ".rst", ".adoc"})
_TEXT_NAMES = frozenset({"readme", "contributing", "notes", "todo", ".cursorrules"})
_MAX_PATH_CHARS = 1_000
_MAX_WORDS_IN_A_PATH = 6
_LOOKUP_UNITS = 50

_MENTION = re.compile(r"(?<![A-Za-z0-9@/\\.-])@(?=[^\s@])")
_NOT_PROSE = re.compile(r"(`{1,3})[^`]+\1|<!--.*?(?:-->|\Z)", re.DOTALL)
# A word ends at a space that is not escaped, or at the punctuation of a script that has no spaces.
_WORD = re.compile(r"(?:\\ |[^\s，。、；：！？（）「」])+")
_AFTER_A_PATH = ".,;:!?)]}>*_\"'”’»|"


def imports_of(project: Project, importer: ContextFile, text: str | None = None) -> Iterator[Path]:
    """A mention is an import if it names an existing file. Alone on its line, it is one even if the file is missing."""
    # Unless another is given, the scanned text is used, so an import inside a redacted block is not followed.
    text, folder = text or importer.body, project.files.resolve(importer.path).parent

    def path_of(written: str) -> Path:
        return Path(os.path.normpath(project.expand(written.replace("\\ ", " "), folder)))

    def is_file(path: Path) -> bool:
        return project.files.exists(path) and not project.files.is_directory(path)

    # Where git cannot make links, it checks one out as a file that holds the target's path.
    if len(text) <= _MAX_PATH_CHARS and "\n" not in text and is_text(link := path_of(text)) and is_file(link):
        yield link
    for rest, starts_line in islice(import_mentions(text), MAX_MENTIONS):
        if not project.afford(_LOOKUP_UNITS * min(rest.count(" ") + 1, _MAX_WORDS_IN_A_PATH)):
            return  # The importer's text still names the rest.
        if path := next(filter(is_file, map(path_of, _candidate_paths(rest))), None):
            yield path
        elif starts_line and _WORD.fullmatch(rest) and is_text(path_of(rest)):
            yield path_of(rest)


def is_text(path: Path) -> bool:
    return path.suffix.lower() in _TEXT_SUFFIXES or path.name.lower() in _TEXT_NAMES


def import_mentions(text: str) -> Iterator[tuple[str, bool]]:
    """What follows each `@` on its line, and whether the `@` starts the line. Code and comments are left out."""
    if not _MENTION.search(text):
        return
    lines = text.split("\n")
    for block in blocks(text):
        if block.kind is not BlockKind.CODE:
            for line in _NOT_PROSE.sub("`", "\n".join(lines[block.start : block.end])).split("\n"):
                indent = len(line) - len(line.lstrip())
                for found in _MENTION.finditer(line):
                    yield line[found.end() : found.end() + _MAX_PATH_CHARS].rstrip(), found.start() == indent


def _candidate_paths(rest: str) -> Iterator[str]:
    """The paths that `rest` may begin with. One with spaces must end in a text file's name."""
    for number, word in enumerate(islice(_WORD.finditer(rest), _MAX_WORDS_IN_A_PATH)):
        written = rest[: word.end()].partition("#")[0].partition("](")[0].rstrip(_AFTER_A_PATH)
        if written and (number == 0 or is_text(Path(written))):
            yield written
