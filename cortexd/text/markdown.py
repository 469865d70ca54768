"""Where the blocks of a Markdown document begin and end.

This reads CommonMark's block structure, with GitHub's tables, in one pass over the lines. The scanner runs it on
hostile files against a deadline, and the libraries take quadratic time on some quotations. For a deep quotation that
many unmarked lines continue, pyromark 0.10 takes 4 s at 200 KB and 18 s at 400 KB; this takes 0.1 s at 200 KB.
markdown-it-py, which the tests compare it with, is slower still, and gives up on a document that nests deeply.
"""

import re
from enum import Enum

from msgspec import Struct


class BlockKind(Enum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    CODE = "code"
    HTML = "html"
    TABLE_ROW = "table_row"
    RULE = "rule"


class Block(Struct, frozen=True, gc=False):  # Collecting a large file's blocks would stop every thread.
    """A leaf block, as a slice of `text.split("\\n")`. A list item is the blocks inside it."""

    kind: BlockKind
    start: int
    end: int


def blocks(text: str) -> list[Block]:
    """The leaf blocks in order. `text` has `\\n` line ends. Every line with more than markers on it is in one."""
    reader = _Reader()
    for line in text.removesuffix("\n").split("\n"):
        reader.read(line.expandtabs(4).rstrip(" "))
    return reader.finish()


_DEEPEST = 32
"""Markers nested deeper than this are read as text."""

_QUOTE = 0
"""A container is a quotation, or a list item given as the width of its indent."""

_QUOTE_MARKER = re.compile(r" {0,3}> ?")
_ITEM_MARKER = re.compile(r"( {0,3}(?:[-+*]|(\d{1,9})[.)]))(?: {1,4}(?! )| |$)")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6}(?: |$)")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)$")
_RULE = re.compile(r" {0,3}([-*_])(?: *+\1){2,}+$")
_TABLE_DIVIDER = re.compile(r" {0,3}(?=.*\|)\|?(?: *+:?-++:? *+(?:\||$))++$")

_BLOCK_TAGS = (
    "address|article|aside|blockquote|body|caption|center|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure|footer|"
    "form|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|nav|ol|option|p|section|summary|table|tbody|td|"
    "tfoot|th|thead|title|tr|ul"
)
_BLANK = re.compile(r"^$")
# How each kind of HTML block starts, and what its last line holds.
_HTML = (
    (
        re.compile(r" {0,3}<(?:script|pre|style|textarea)(?:[ >]|$)", re.IGNORECASE),
        re.compile(r"</(?:script|pre|style|textarea)>", re.IGNORECASE),
    ),
    (re.compile(r" {0,3}<!--"), re.compile(r"-->")),
    (re.compile(r" {0,3}<\?"), re.compile(r"\?>")),
    (re.compile(r" {0,3}<!\[CDATA\["), re.compile(r"]]>")),
    (re.compile(r" {0,3}<![A-Za-z]"), re.compile(r">")),
    (re.compile(rf" {{0,3}}</?(?:{_BLOCK_TAGS})(?:[ >]|/>|$)", re.IGNORECASE), _BLANK),
)
_LONE_TAG = re.compile(r" {0,3}</?[A-Za-z][A-Za-z0-9-]*+(?: [^<>]*+)?/?>$")


class _Reader:
    """Holds the open containers and the open leaf block."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._containers: list[int] = []
        self._line = -1
        self._kind: BlockKind | None = None
        self._start = self._end = 0
        self._closer: re.Pattern[str] | None = None
        """Set inside a fence or an HTML block, where nothing but this has a meaning."""

    def read(self, line: str) -> None:
        self._line += 1
        depth, rest = self._inside_containers(line)
        if self._closer and depth == len(self._containers):
            self._read_verbatim(rest, self._closer)
            return
        continues = depth == len(self._containers) and self._kind is BlockKind.PARAGRAPH
        if continues and self._reads_as_underline(rest):
            return
        opened, rest = _new_containers(rest, _DEEPEST - depth, interrupting=continues)
        if not opened and self._kind is BlockKind.PARAGRAPH and rest and not _leaf(rest, interrupting=True):
            self._end = self._line + 1
            return
        if opened or depth < len(self._containers):
            self._close()
            self._containers[depth:] = opened
        self._read_leaf(rest)

    def finish(self) -> list[Block]:
        self._close()
        return self._blocks

    def _inside_containers(self, line: str) -> tuple[int, str]:
        """How many of the open containers the line continues, and what is left of it."""
        for depth, indent in enumerate(self._containers):
            if indent == _QUOTE and (marker := _QUOTE_MARKER.match(line)):
                line = line[marker.end() :]
            elif indent != _QUOTE and not line[:indent].strip(" "):
                line = line[indent:]
            else:
                return depth, line
        return len(self._containers), line

    def _read_verbatim(self, rest: str, closer: re.Pattern[str]) -> None:
        if rest or closer is not _BLANK:
            self._end = self._line + 1
        if closer.search(rest):
            self._close()

    def _reads_as_underline(self, rest: str) -> bool:
        """A line that turns the paragraph above it into a heading, or its last line into a table's header."""
        if _UNDERLINE.match(rest):
            self._kind, self._end = BlockKind.HEADING, self._line + 1
            self._close()
            return True
        if _TABLE_DIVIDER.match(rest):
            self._end -= 1
            self._open(BlockKind.TABLE_ROW)
            self._start -= 1
            return True
        return False

    def _read_leaf(self, rest: str) -> None:
        if not rest:
            if self._kind is not BlockKind.CODE:
                self._close()
        elif rest.startswith("    "):
            if self._kind is not BlockKind.CODE:
                self._open(BlockKind.CODE)
            self._end = self._line + 1
        elif leaf := _leaf(rest, interrupting=False):
            self._open(leaf[0])
            self._closer = leaf[1]
            if self._kind is BlockKind.HTML and self._closer and self._closer.search(rest):
                self._close()
        else:
            self._open(BlockKind.TABLE_ROW if self._kind is BlockKind.TABLE_ROW else BlockKind.PARAGRAPH)

    def _open(self, kind: BlockKind) -> None:
        self._close()
        self._kind, self._start, self._end = kind, self._line, self._line + 1

    def _close(self) -> None:
        if self._kind and self._start < self._end:
            self._blocks.append(Block(self._kind, self._start, self._end))
        self._kind = self._closer = None


def _new_containers(line: str, room: int, *, interrupting: bool) -> tuple[list[int], str]:
    """The containers that the line opens, and what is left of it. Only some lists may interrupt a paragraph."""
    opened: list[int] = []
    while len(opened) < room:
        if marker := _QUOTE_MARKER.match(line):
            opened.append(_QUOTE)
        elif (marker := _ITEM_MARKER.match(line)) and not _RULE.match(line):
            if interrupting and not opened and (marker.end() == len(line) or int(marker[2] or 1) != 1):
                break
            opened.append(max(marker.end(), marker.end(1) + 1))
        else:
            break
        line = line[marker.end() :]
    return opened, line


def _leaf(line: str, *, interrupting: bool) -> tuple[BlockKind, re.Pattern[str] | None] | None:
    """The block other than a paragraph that the line starts, and what closes it."""
    if line[:1].isalnum():
        return None
    if fence := _FENCE.match(line):
        return BlockKind.CODE, re.compile(f"^ {{0,3}}{fence[1][0]}{{{len(fence[1])},}}$")
    if _HEADING.match(line):
        return BlockKind.HEADING, None
    if _RULE.match(line):
        return BlockKind.RULE, None
    if "<" in line[:4]:
        for start, end in _HTML:
            if start.match(line):
                return BlockKind.HTML, end
        if not interrupting and _LONE_TAG.match(line):
            return BlockKind.HTML, _BLANK
    return None
