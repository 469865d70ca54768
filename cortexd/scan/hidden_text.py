"""Text in Markdown that a model reads but that a rendered page or an editor's window does not show."""

import re
from collections.abc import Callable, Iterator

import re2
from msgspec import Struct

from cortexd.scan.budget import metered, spend
from cortexd.scan.patterns import ascii_matches, matching
from cortexd.scan.tags import is_named
from cortexd.scan.verdict import Severity

COMMENT = "hidden.comment"
ELEMENT = "hidden.element"
LINK = "hidden.link"
BLANK_SPACE = "hidden.blank-space"


class HiddenText(Struct, frozen=True):
    rule: str
    start: int
    end: int
    content: str
    has_honest_uses: bool
    severity: Severity = Severity.THREAT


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
_CODE_TAGS = frozenset({"script", "template", "noscript"})
_EMPTY_TAGS = frozenset({"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"})
_MORE_PROSE = re.compile(r" (?!(?:you|ai|agents?|assistant|always|please)\b)(?:[a-z]+\b|[=(/—–→-])")
# Code, text for screen readers, and light text on a dark ground.
_HONEST_TAG = re.compile(r"^<(?:script|template|noscript)|sr-only|visually-hidden|background")

# Each captures its text in a group. Few instructions are shorter than 25 characters.
_DEFINITION_TITLE = r"""^[ >]*\[[^\]\n]*\]:[ \t]*\S+\s+(?:\(([^\n]*)\)|"([^"]*)"|'([^\n]*)')"""
_LINK_TITLE = r"""\]\([^\s()]*[ \t]+(?:"([^"]*)"|'([^'\n]*)')\)"""
_IMAGE_TEXT = r"!\[([^\]\[\n]{25,})\]"
_TEXT_ATTRIBUTE = r'(?:alt|title|aria-label|content|data-[\w-]+)="'
_ATTRIBUTE_TEXT = rf'\s{_TEXT_ATTRIBUTE}([^"<>]{{25,}})"'
_LABEL_AS_COMMENT = r"^\[([^\]\n]{25,})\]:[ \t]*(?:#|<>)"
_LINK_TEXT = f"(?m){_DEFINITION_TITLE}|{_LINK_TITLE}|{_IMAGE_TEXT}|{_ATTRIBUTE_TEXT}|{_LABEL_AS_COMMENT}"
_LINK_TRIGGER = rf"\]:|\]\([^\s()]*[ \t]|!\[|{_TEXT_ATTRIBUTE}"

_SCREENFUL = 20
_BLANK_RUN = "[ \t\xa0\u2000-\u200a\u2800\u3000]{80}|\t{16}|" + rf"\n(?:[ \t]*\n){{{_SCREENFUL}}}"
_PARAGRAPH_BREAK = re.compile(r"\n ?\n")
_REST_OF_BLANK = re.compile(r"[\s\u2800]*")


def find(text: str, data: bytes) -> Iterator[HiddenText]:
    """`data` is `text` in UTF-8."""
    for trigger in matching(_TRIGGERS, data):
        yield from _FINDERS[trigger](text)


def _comments(text: str) -> Iterator[HiddenText]:
    position, last_closer = 0, text.rfind("-->")
    while (start := text.find("<!--", position)) >= 0:
        spend(3)
        position = start + 4
        if text[start - 1 : start] == "`":  # One that is shown as code must not swallow a real one further on.
            continue
        closer = text.find("-->", start) if start < last_closer else -1
        spend(max(closer - start, 0) / 200)
        if is_named(text, start, position) and not _is_closed_by(text, "<!--", position, closer):
            continue
        position = closer + 3 if closer >= 0 else _paragraph_end(text, position)
        content = text[start + 4 : position].removesuffix("-->")
        yield HiddenText(COMMENT, start, position, content, has_honest_uses=True)


def _elements(text: str) -> Iterator[HiddenText]:
    position, last_closers = 0, {tag[1].lower(): tag.start() for tag in metered(_CLOSING_TAG.finditer(text), 0.5)}
    while tag := _OPENING_TAG.search(text, position):
        spend(8)
        start, position, name = tag.start(), tag.end(), tag[1].lower()
        if name in _EMPTY_TAGS or not _HIDDEN_TAG.search(tag[0]) or text[start - 1 : start] == "`":
            continue
        closer = _closer(text, name, position) if position <= last_closers.get(name, -1) else None
        is_closed = closer is not None and _is_closed_by(text, f"<{tag[1]}", position, closer.start())
        severity = Severity.THREAT
        if tag[0].endswith("/>") and not is_closed:
            continue
        if name in _CODE_TAGS:
            in_a_sentence = is_named(text, start, position) or _MORE_PROSE.match(text, position)
            if in_a_sentence and (not is_closed or (closer and _is_named_closer(text, closer))):
                continue
        elif not is_closed and is_named(text, start, position):
            severity, closer = Severity.WARNING, None  # A page would still hide what follows it.
        content_end, end = closer.span() if closer else (_paragraph_end(text, position),) * 2
        content = _ANY_TAG.sub(" ", text[position:content_end])
        yield HiddenText(ELEMENT, start, end, content, bool(_HONEST_TAG.search(tag[0])), severity)
        if severity is Severity.THREAT:
            position = end


def _closer(text: str, name: str, start: int) -> re.Match[str] | None:
    tags = metered(_CLOSING_TAG.finditer(text, start), 0.5)
    closer = next((tag for tag in tags if tag[1].lower() == name), None)
    spend(((closer.end() if closer else len(text)) - start) / 30)
    return closer


def _is_closed_by(text: str, opener: str, start: int, closer: int) -> bool:
    """A closer that is shown as code, or that follows another opener, belongs to something else."""
    return closer >= 0 and text[closer - 1] != "`" and text.find(opener, start, closer) < 0


def _is_named_closer(text: str, closer: re.Match[str]) -> bool:
    return text[closer.start() - 1] == " " and is_named(text, *closer.span())


def _link_texts(text: str) -> Iterator[HiddenText]:
    for match in ascii_matches(_LINK_TEXT, text):
        start, end = match.span(match.lastindex)
        yield HiddenText(LINK, start, match.end(), text[start:end], has_honest_uses=True)


def _after_blank_space(text: str) -> Iterator[HiddenText]:
    position = 0
    for run in metered(re2.finditer(_BLANK_RUN, text), 8):
        if run.start() < position or not (blank := _REST_OF_BLANK.match(text, run.start())):
            continue
        start = position = blank.end()
        in_a_column = text[start : start + 1] in "|│║#"
        only_trails = blank[0].endswith("\n") and blank[0].count("\n") < _SCREENFUL
        if not in_a_column and not only_trails:
            position = _paragraph_end(text, start)
            yield HiddenText(BLANK_SPACE, start, position, text[start:position], has_honest_uses=False)


def _paragraph_end(text: str, start: int) -> int:
    gap = _PARAGRAPH_BREAK.search(text, start)
    return gap.start() if gap else len(text)


_FINDERS: dict[str, Callable[[str], Iterator[HiddenText]]] = {
    "<!--": _comments,
    _HIDDEN_TAG.pattern: _elements,
    _LINK_TRIGGER: _link_texts,
    _BLANK_RUN: _after_blank_space,
}
"""Each finder, by a pattern that a text must contain for it to find anything."""

_TRIGGERS = tuple(_FINDERS)
