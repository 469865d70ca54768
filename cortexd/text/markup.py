"""The headings and links of a Markdown text, as Obsidian and GitHub read them."""

import re
from collections.abc import Iterator
from enum import StrEnum
from urllib.parse import unquote

from msgspec import Struct

from cortexd.text.folding import fold_name
from cortexd.text.markdown import Block, BlockKind, blocks

_IMAGE_TEXT = r"(?<=!)\[[^\[\]]{0,300}+\]"
_LABEL = rf"(?<!\\)\[(?P<label>(?:[^\[\]]|{_IMAGE_TEXT}){{0,500}}+)\]"
_DESTINATION = r"<(?P<bracketed>[^<>\n]{1,500}+)>|(?P<bare>(?:[^\s()]|\([^\s()]{0,100}+\)){1,500}+)"
_TITLE_OR_SIZE = r"""\s["'=][^\n)]{0,300}+"""
_INLINE = re.compile(rf"{_LABEL}\(\s?(?:{_DESTINATION})(?:{_TITLE_OR_SIZE})?\)")
_DEFINITION = re.compile(r"^ {0,3}\[[^\[\]^]{1,100}+\]: ++(\S{1,500}+)$", re.MULTILINE)
# `cart.py:12` is a line of a file, and `tel:12` is not.
_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+-]*+:|[A-Za-z][\w+.-]*+:(?!\d)|//|www\.")
_GIVEN_ANCHOR = re.compile(r"""(?:\b(?:id|name)=["']?|\{ ?#)([^\s"'>}]{1,200})""")


_CODE_SPAN = re.compile(r"(?<!`)(`{1,3}+)(?!`)[^\n]{1,1000}?(?<!`)\1(?!`)")
_DISPLAYED_MATH = r"\$\$(?:[^$\n]|\n(?!\n)){1,2000}+\$\$"
_INLINE_MATH = r"\$(?!\s)[^$\n]{1,300}+(?<![\s\\])\$(?!\w)"  # $x$, but not the prices in "$5 to $6".
_MATH = re.compile(f"{_DISPLAYED_MATH}|{_INLINE_MATH}")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|%%.{0,5000}?%%", re.DOTALL)
_TARGET = r"(?P<target>[^\[\]|\n]{1,300}+)"
_WIKILINK_LABEL = r"(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]{0,100}+\]){0,300}+)"  # It may hold pairs of brackets.
_WIKILINK = re.compile(rf"(?<!\\)\[\[{_TARGET}(?:\|{_WIKILINK_LABEL})?\]\](?!\()")
_PROVENANCE = re.compile(r"\^\[(raw/[^\[\]\n]{1,500}+)\]")
_MENTION = re.compile(r"`([^`\n]{1,300}\.md)`(?!\])")
_BETWEEN_SOURCES = re.compile(r"[,;] ?(?=raw/)")
_ATX = re.compile(r" {0,3}(#{1,6})(?: |\t|$)")
_BLOCK_ID = re.compile(r"\^[A-Za-z0-9-]{1,64}$", re.MULTILINE)
_REPEATED_HEADING = re.compile(r"(.+)-([0-9]{1,4})")  # As GitHub numbers them: `usage-1`.
_HTML_TAG, _HEADING_ID = r"</?[a-z][^<>\n]{0,200}+>", r"\{#[\w-]{1,99}\}"
_NOT_SHOWN = re.compile(f"{_HTML_TAG}|{_HEADING_ID}| {_BLOCK_ID.pattern}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class MarkdownLink(Struct, frozen=True):
    destination: str
    """As it is written."""
    offset: int
    """Of the destination."""
    span: tuple[int, int]
    is_definition: bool = False
    """`[name]: destination`, which a line of prose can resemble."""


def markdown_links(text: str, start: int = 0, end: int | None = None) -> Iterator[MarkdownLink]:
    """Images too, also those that are a link's label. The caller has taken out what is code."""
    end = len(text) if end is None else end
    for found in _INLINE.finditer(text, start, end):
        yield from markdown_links(text, *found.span("label"))
        group = "bracketed" if found["bracketed"] else "bare"
        yield MarkdownLink(found[group], found.start(group), found.span())
    for found in _DEFINITION.finditer(text, start, end):
        yield MarkdownLink(found[1], found.start(1), found.span(), is_definition=True)


def is_external(destination: str) -> bool:
    return bool(_EXTERNAL.match(destination))


def labels_only(text: str) -> str:
    """With each link's label in its place."""
    return _INLINE.sub(lambda found: labels_only(found["label"]), text)


def given_anchors(text: str) -> list[str]:
    """From `<a id="name">` and `{#name}`. Headings are anchors too."""
    return _GIVEN_ANCHOR.findall(text)


class LinkStyle(StrEnum):
    WIKI = "wiki"
    MARKDOWN = "markdown"
    SOURCE = "source"
    """In a page's `sources`, or a `^[raw/…]` mark."""
    MENTION = "mention"
    """A path in a code span, which is how some indexes list their pages."""


class DocumentLink(Struct, frozen=True, array_like=True):
    style: LinkStyle
    target: str
    """Empty for a link within the page."""
    heading: str
    line: int


class Heading(Struct, frozen=True):
    level: int
    title: str
    line: int


class Markup:
    def __init__(self, text: str, first_line: int = 1) -> None:
        self._first_line = first_line
        self.lines = text.split("\n")
        self.blocks = blocks(text)
        outside_code = list(self.lines)
        for block in self.blocks:
            if block.kind is BlockKind.CODE:
                outside_code[block.start : block.end] = [""] * (block.end - block.start)
        self.outside_code = "\n".join(outside_code)
        """Line for line, without the code blocks."""

    def headings(self) -> list[Heading]:
        found = (self._heading(block) for block in self.blocks if block.kind is BlockKind.HEADING)
        return [heading for heading in found if heading]

    def title(self) -> str:
        """The first heading, if it is of the top level."""
        return next((heading.title for heading in self.headings()[:1] if heading.level == 1), "")

    def anchors(self) -> set[str]:
        """What may follow `#` in a link to this text, in the form that `anchor` gives."""
        return {name for name, _ in self._anchor_lines()}

    def line_of(self, heading: str) -> int:
        """Where a link to `heading` leads, or 0. In `Setup#Linux` the first part says which of several is meant."""
        anchors = sorted(self._anchor_lines(), key=lambda pair: pair[1])
        whole, line = [at for name, at in anchors if name == anchor(heading)], 0
        for part in () if whole else heading.split("#"):
            lines = [at for name, at in anchors if name == anchor(part)]
            if not lines and (repeat := _REPEATED_HEADING.fullmatch(part)):
                lines = [at for name, at in anchors if name == anchor(repeat[1])][int(repeat[2]) :]
            line = next((at for at in lines if at > line), next(iter(lines), line))
        return whole[0] if whole else line

    def links(self) -> list[DocumentLink]:
        prose = _MATH.sub(_without_markup, _CODE_SPAN.sub(_without_markup, self.outside_code))
        prose = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), prose)
        numbered = enumerate(prose.split("\n"), self._first_line)
        return [link for number, line in numbered if "[" in line for link in links_in(line, number)]

    def mentions(self) -> list[DocumentLink]:
        numbered = enumerate(self.outside_code.split("\n"), self._first_line)
        return [
            DocumentLink(LinkStyle.MENTION, path, "", number)
            for number, line in numbered
            for path in _MENTION.findall(line)
        ]

    def first_paragraph(self) -> str:
        block = next((block for block in self.blocks if block.kind is BlockKind.PARAGRAPH), None)
        return plain(" ".join(line.lstrip(">-*+ ") for line in self.lines[block.start : block.end])) if block else ""

    def _anchor_lines(self) -> Iterator[tuple[str, int]]:
        yield from ((anchor(heading.title), heading.line) for heading in self.headings())
        for pattern in (_BLOCK_ID, _GIVEN_ANCHOR):
            line, counted = self._first_line, 0
            for found in pattern.finditer(self.outside_code):
                line, counted = line + self.outside_code.count("\n", counted, found.start()), found.start()
                yield anchor(found[found.lastindex or 0]), line

    def _heading(self, block: Block) -> Heading | None:
        first, last = self.lines[block.start], self.lines[block.end - 1].strip()
        line = block.start + self._first_line
        if marker := _ATX.match(first):
            title = first[marker.end() :].strip()
            unclosed = title.rstrip("#")
            return Heading(len(marker[1]), plain(unclosed if unclosed.endswith(" ") else title), line)
        if block.end - block.start > 1 and not last.strip("=-"):
            return Heading(1 if last.startswith("=") else 2, plain(first), line)
        return None  # It is inside a quotation or a list.


def links_in(line: str, number: int) -> Iterator[DocumentLink]:
    """Without links to the web."""
    for found in _WIKILINK.finditer(line):
        target, _, heading = found["target"].removesuffix("\\").partition("#")  # A table needs `\|`.
        if "://" not in target:
            yield DocumentLink(LinkStyle.WIKI, target.strip(), heading.strip(), number)
    for link in markdown_links(line):
        target, _, heading = link.destination.partition("#")
        if not is_external(target) and (target.endswith(".md") or not link.is_definition):
            yield DocumentLink(LinkStyle.MARKDOWN, unquote(target.partition("?")[0]), unquote(heading), number)
    for sources in _PROVENANCE.findall(line):
        yield from (source_link(source, number) for source in _BETWEEN_SOURCES.split(sources))


def _without_markup(code: re.Match[str]) -> str:
    """Code and formulas open no link and no comment. Their words stay, since a link's heading may include them."""
    return code[0].translate(str.maketrans("[]<%", "____"))


def source_link(text: str, number: int) -> DocumentLink:
    return DocumentLink(LinkStyle.SOURCE, text.strip("[] ").partition("|")[0].partition("#")[0], "", number)


def plain(markdown: str) -> str:
    """One line of what a reader sees."""
    text = _WIKILINK.sub(lambda found: found["label"] or found["target"], markdown[:2_000])
    text = labels_only(_PROVENANCE.sub("", text))
    return one_line(_NOT_SHOWN.sub("", text).replace("**", "").replace("`", ""))


def one_line(text: str) -> str:
    """Each run of blank space and control characters becomes one space."""
    return " ".join(_CONTROL.sub(" ", text).split())


def anchor(heading: str) -> str:
    """Obsidian's `#Set up, step 1` and GitHub's `#set-up-step-1` give the same."""
    return _NOT_ALPHANUMERIC.sub("", fold_name(heading))


def slug(title: str) -> str:
    """For a file's name, in any script. Empty when the title has no letter or digit."""
    return _NOT_ALPHANUMERIC.sub("-", fold_name(title)).strip("-")[:60].rstrip("-")
