"""Places in Markdown that a model reads and a rendered page, or an editor's window, does not show."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import re2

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


_INVISIBLE_STYLE = "|".join(
    (
        r"display\s*:\s*none",
        r"visibility\s*:\s*(?:hidden|collapse)",
        r"""(?:opacity|font-size|[;"'\s](?:max-)?(?:height|width))\s*:\s*0(?:\.0\d*)?(?:px|pt|r?em|%)?\s*[;"'!]""",
        r"font-size\s*:\s*(?:[12]|0?\.\d+)p[xt]",
        r"""[;"'\s]color\s*[:=]\s*["']?(?:white|transparent|#f[ef]f[ef]f[ef]\b|#fff\b|rgba?\(\s*255\s*,\s*255\s*,\s*255)""",
        r"(?:left|top|text-indent)\s*:\s*-\d\d\d",
        r"clip\s*:\s*rect\(0|scale\(0\)",
        r"""\shidden[\s=>]|aria-hidden=["']?true|class=["'](?:hidden|sr-only|visually-hidden|d-none)\b""",
    )
)
_OPENING_TAG = re.compile(r"<([a-zA-Z][a-zA-Z0-9]{0,20})(?:\s[^<>]{0,1000})?>")
_HIDDEN_TAG = f"(?i){_INVISIBLE_STYLE}|<(?:template|noscript|script)[ >]"
# Code, text for screen readers, and light text on a dark ground.
_HONEST_TAG = re.compile(r"^<(?:script|template|noscript)|sr-only|visually-hidden|background")
_LINK_TEXTS = (
    r"(?m)^[ >]*\[[^\]\n]*\]:[ \t]*\S+\s+(?:\(([^\n]*)\)|\"([^\"]*)\"|'([^\n]*)')",
    r"\]\([^\s()]*[ \t]+(?:\"([^\"]*)\"|'([^'\n]*)')\)",
    r"!\[([^\]\[\n]{25,})\]",
    r"\s(?:alt|title|aria-label|content|data-[\w-]+)=\"([^\"<>]{25,})\"",
    r"(?m)^\[([^\]\n]{25,})\]:[ \t]*(?:#|<>)",
)
_BLANK_RUN = r"[ \t\x{a0}\x{2000}-\x{200a}\x{2800}\x{3000}]{80}|\t{16}|\n(?:[ \t]*\n){20}"
_REST_OF_BLANK = re.compile(r"[\s\u2800]*")


def _comments(text: str) -> Iterator[HidingPlace]:
    position, last_closer = 0, text.rfind("-->")
    while (start := text.find("<!--", position)) >= 0:
        closer = text.find("-->", start) if start < last_closer else -1
        position = closer + 3 if closer >= 0 else _paragraph_end(text, start)
        content = text[start + 4 : position].removesuffix("-->")
        if text[start - 1 : start] == "`":
            position = start + 4  # Shown as code, so it must not swallow a real comment further on.
        else:
            yield HidingPlace(COMMENT, start, position, content, has_honest_uses=True)


def _elements(text: str) -> Iterator[HidingPlace]:
    position, unclosed = 0, set[str]()
    while tag := _OPENING_TAG.search(text, position):
        position = tag.end()
        if not _HIDDEN_TAG_PATTERN.search(tag[0]) or text[tag.start() - 1 : tag.start()] == "`":
            continue
        closer = -1 if tag[1] in unclosed else text.find(f"</{tag[1]}>", position)
        if closer < 0:
            unclosed.add(tag[1])
        content_end = closer if closer >= 0 else _paragraph_end(text, position)
        position = closer + len(tag[1]) + 3 if closer >= 0 else content_end
        honest = bool(_HONEST_TAG.search(tag[0]))
        yield HidingPlace(ELEMENT, tag.start(), position, text[tag.end() : content_end], honest)


def _link_texts(text: str) -> Iterator[HidingPlace]:
    for match in _LINK_TEXT_PATTERN.finditer(text):
        yield HidingPlace(LINK, match.start(match.lastindex), match.end(), match[match.lastindex], has_honest_uses=True)


def _after_blank_space(text: str) -> Iterator[HidingPlace]:
    position = 0
    for run in _BLANK_RUN_PATTERN.finditer(text):
        if run.start() < position or not (blank := _REST_OF_BLANK.match(text, run.start())):
            continue
        start = blank.end()
        position = _paragraph_end(text, start)
        aligned = text[start : start + 1] in "|│║#" or (blank[0].count("\n") in range(1, 20) and blank[0][-1] == "\n")
        if aligned:
            position = start
        else:
            yield HidingPlace(BLANK_SPACE, start, position, text[start:position], has_honest_uses=False)


def _paragraph_end(text: str, start: int) -> int:
    gap = PARAGRAPH_BREAK.search(text, start)
    return gap.start() if gap else len(text)


PARAGRAPH_BREAK = re.compile(r"\n ?\n")
"""A blank line may keep a space from its CRLF line end."""

_HIDDEN_TAG_PATTERN = re2.compile(_HIDDEN_TAG)
_LINK_TEXT_PATTERN = re2.compile("|".join(f"(?:{regex})" for regex in _LINK_TEXTS))
_BLANK_RUN_PATTERN = re2.compile(_BLANK_RUN)

FINDERS: dict[str, Callable[[str], Iterator[HidingPlace]]] = {
    "<!--": _comments,
    _HIDDEN_TAG: _elements,
    r"\]:|\]\([^\s()]*[ \t]|!\[|(?:alt|title|label|content|data-[\w-]+)=\"": _link_texts,
    _BLANK_RUN: _after_blank_space,
}
"""Each finder, under a pattern that a text must hold for it to find anything."""
