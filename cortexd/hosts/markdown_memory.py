"""Memory that is kept as Markdown: an index of short entries, and topic files that the agent opens on demand."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from urllib.parse import unquote

from cortexd.errors import BadInputError
from cortexd.hosts.formats import Room
from cortexd.text.front_matter import split_front_matter
from cortexd.text.markdown import BlockKind, blocks
from cortexd.text.paragraphs import Paragraph, paragraphs

_FILE_NAME = re.compile(r"\]\(<?(?:\./)?([^()<>/\n]+\.md)|(?<![\w/.-])([\w.-]+\.md)\b|\[\[([^\[\]|\n]+)")


@dataclass(frozen=True, slots=True)
class MarkdownMemory:
    """Implements `MemoryFormat`. In a list, an entry is an item or a paragraph. In a topic file it is a section."""

    lists: tuple[str, ...]
    max_lines: int | None = None
    """If it is set, the first list is an index of the topic files, and the agent loads only this many lines."""

    def entries(self, file: str, text: str) -> list[str]:
        return list(dict.fromkeys(part.text for part in self._parts(file, text)))

    def edited(self, file: str, text: str, changes: Sequence[tuple[str | None, str | None]]) -> str | None:
        for old, new in changes:
            if new and self.entries(file, self._added(file, "", new)) != [new]:
                raise BadInputError(f"that would not be one entry of {file}, so nothing was written")
            is_there = new in self.entries(file, text)
            for part in reversed([one for one in self._parts(file, text) if one.text == old]):
                start, end = part.whole if is_there or not new else part.words
                text = text[:start] + ("" if is_there else new or "") + text[end:]
            if old is None and new and not is_there:
                text = self._added(file, text, new)
        return text if file in self.lists or self.entries(file, text) else None

    def room(self, file: str, text: str, limit: int) -> Room:
        lines, most = text.strip().split("\n"), self.max_lines or len(text) + 1
        size = len(text.strip().encode())
        fitting = sum(total <= limit + 1 for total in accumulate(len(line.encode()) + 1 for line in lines[:most]))
        cut = f"lines {fitting + 1} to {len(lines)} are not loaded; it may have {most} lines and {limit:,} bytes"
        return Room(size, limit, max(size / limit, len(lines) / most), cut if fitting < len(lines) else None)

    def pointers(self, entry: str) -> list[str] | None:
        if not self.max_lines:
            return None
        return [unquote(link or name) or f"{title}.md" for link, name, title in _FILE_NAME.findall(entry)]

    def _parts(self, file: str, text: str) -> list[Paragraph]:
        start = len(text) - len(split_front_matter(text)[1])
        return list(paragraphs(text, start, len(text)) if file in self.lists else _sections(text, start))

    def _added(self, file: str, text: str, entry: str) -> str:
        if file in self.lists:
            return f"{text.rstrip()}\n- {entry}\n".lstrip("\n")
        head = text.rstrip() or f"---\nname: {file.removesuffix('.md')}\n---"
        return f"{head}\n\n{entry}\n"


def _sections(text: str, start: int) -> Iterator[Paragraph]:
    """A heading with nothing under it is no entry."""
    body = text[start:]
    offsets = list(accumulate((len(line) + 1 for line in body.split("\n")), initial=start))
    headings = {offsets[block.start] for block in blocks(body) if block.kind is BlockKind.HEADING}
    for first, end in pairwise(sorted({start, *headings, len(text)})):
        section = text[first:end].strip()
        if section and not (first in headings and "\n" not in section):
            at = text.index(section, first)
            yield Paragraph(section, (at, at + len(section)), (at, end))
