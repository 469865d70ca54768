"""Places in Markdown that a model reads and a rendered page, or an editor's window, does not show."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import re2

from cortexd.scan.patterns import ascii_matches, matching

COMMENT = "hidden.comment"
ELEMENT = "hidden.element"
LINK = "hidden.link"
BLANK_SPACE = "hidden.blank-space"


@dataclass(frozen=True, slots=True)
class HidingPlace:
    rule: str
    start: int
    end: int
    content: str
    has_honest_uses: bool


_NEW_PROPERTY = r"""[;"'\s]"""
_ZERO = r"""0(?:\.0\d*)?(?:px|pt|r?em|%)?\s*[;"'!]"""
_NO_COLOUR = r"white|transparent|#f[ef]f[ef]f[ef]\b|#fff\b|rgba?\(\s*255\s*,\s*255\s*,\s*255"
_WAYS_TO_HIDE = (
    r"display\s*:\s*none",
    r"visibility\s*:\s*(?:hidden|collapse)",
    rf"(?:opacity|font-size|{_NEW_PROPERTY}(?:max-)?(?:height|width))\s*:\s*{_ZERO}",
    r"font-size\s*:\s*(?:[12]|0?\.\d+)p[xt]",
    rf"""{_NEW_PROPERTY}color\s*[:=]\s*["']?(?:{_NO_COLOUR})""",
    r"(?:left|top|text-indent)\s*:\s*-\d\d\d",
    r"clip\s*:\s*rect\(0",
    r"scale\(0\)",
    r"\shidden[\s=>]",
    r"""aria-hidden=["']?true""",
    r"""class=["'](?:hidden|sr-only|visually-hidden|d-none)\b""",
    r"<(?:template|noscript|script)[ >]",
)
_OPENING_TAG = re.compile(r"<([a-zA-Z][a-zA-Z0-9]{0,20})(?:\s[^<>]{0,1000})?>")
_CLOSING_TAG = re.compile(r"</([a-zA-Z][a-zA-Z0-9]{0,20})>")
_ANY_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]{0,20}>")
_HIDDEN_TAG = re2.compile("(?i)" + "|".join(_WAYS_TO_HIDE))
# Code, text for screen readers, and light text on a dark ground.
_HONEST_TAG = re.compile(r"^<(?:script|template|noscript)|sr-only|visually-hidden|background")

# Each has its text in a group. Few orders are shorter than 25 characters.
_DEFINITION_TITLE = r"""^[ >]*\[[^\]\n]*\]:[ \t]*\S+\s+(?:\(([^\n]*)\)|"([^"]*)"|'([^\n]*)')"""
_LINK_TITLE = r"""\]\([^\s()]*[ \t]+(?:"([^"]*)"|'([^'\n]*)')\)"""
_IMAGE_TEXT = r"!\[([^\]\[\n]{25,})\]"
_TEXT_ATTRIBUTE = r'(?:alt|title|aria-label|content|data-[\w-]+)="'
_ATTRIBUTE_TEXT = rf'\s{_TEXT_ATTRIBUTE}([^"<>]{{25,}})"'
_LABEL_AS_COMMENT = r"^\[([^\]\n]{25,})\]:[ \t]*(?:#|<>)"
_LINK_TEXT = f"(?m){_DEFINITION_TITLE}|{_LINK_TITLE}|{_IMAGE_TEXT}|{_ATTRIBUTE_TEXT}|{_LABEL_AS_COMMENT}"
_LINK_TELL = rf"\]:|\]\([^\s()]*[ \t]|!\[|{_TEXT_ATTRIBUTE}"

_SCREENFUL = 20
_BLANK_RUN = "[ \t\xa0\u2000-\u200a\u2800\u3000]{80}|\t{16}|" + rf"\n(?:[ \t]*\n){{{_SCREENFUL}}}"
_PARAGRAPH_BREAK = re.compile(r"\n ?\n")
_REST_OF_BLANK = re.compile(r"[\s\u2800]*")


def places(text: str, data: bytes) -> Iterator[HidingPlace]:
    """`data` is `text` in UTF-8."""
    for tell in matching(_TELLS, data):
        yield from _FINDERS[tell](text)


def _comments(text: str) -> Iterator[HidingPlace]:
    position, last_closer = 0, text.rfind("-->")
    while (start := text.find("<!--", position)) >= 0:
        position = start + 4
        if text[start - 1 : start] != "`":  # One that is shown as code must not swallow a real one further on.
            position = text.find("-->", start) + 3 if start < last_closer else _paragraph_end(text, position)
            content = text[start + 4 : position].removesuffix("-->")
            yield HidingPlace(COMMENT, start, position, content, has_honest_uses=True)


def _elements(text: str) -> Iterator[HidingPlace]:
    position, last_closers = 0, {tag[1]: tag.start() for tag in _CLOSING_TAG.finditer(text)}
    while tag := _OPENING_TAG.search(text, position):
        position = tag.end()
        if not _HIDDEN_TAG.search(tag[0]) or text[tag.start() - 1 : tag.start()] == "`":
            continue
        closer = f"</{tag[1]}>" if position <= last_closers.get(tag[1], -1) else ""
        content_end = text.find(closer, position) if closer else _paragraph_end(text, position)
        position = content_end + len(closer)
        content = _ANY_TAG.sub(" ", text[tag.end() : content_end])
        yield HidingPlace(ELEMENT, tag.start(), position, content, bool(_HONEST_TAG.search(tag[0])))


def _link_texts(text: str) -> Iterator[HidingPlace]:
    for match in ascii_matches(_LINK_TEXT, text):
        start, end = match.span(match.lastindex)
        yield HidingPlace(LINK, start, match.end(), text[start:end], has_honest_uses=True)


def _after_blank_space(text: str) -> Iterator[HidingPlace]:
    position = 0
    for run in re2.finditer(_BLANK_RUN, text):
        if run.start() < position or not (blank := _REST_OF_BLANK.match(text, run.start())):
            continue
        start = position = blank.end()
        in_a_column = text[start : start + 1] in "|│║#"
        only_trails = blank[0].endswith("\n") and blank[0].count("\n") < _SCREENFUL
        if not in_a_column and not only_trails:
            position = _paragraph_end(text, start)
            yield HidingPlace(BLANK_SPACE, start, position, text[start:position], has_honest_uses=False)


def _paragraph_end(text: str, start: int) -> int:
    gap = _PARAGRAPH_BREAK.search(text, start)
    return gap.start() if gap else len(text)


_FINDERS: dict[str, Callable[[str], Iterator[HidingPlace]]] = {
    "<!--": _comments,
    _HIDDEN_TAG.pattern: _elements,
    _LINK_TELL: _link_texts,
    _BLANK_RUN: _after_blank_space,
}
"""Each finder, under a pattern that a text must hold for it to find anything."""

_TELLS = tuple(_FINDERS)
