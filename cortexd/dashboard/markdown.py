"""Rendering Markdown as inert HTML: no raw HTML, no images, and links only to the web or to another view."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from cortexd.dashboard.display import safe_html
from cortexd.text import markup
from cortexd.text.front_matter import first_line_of, split_front_matter
from cortexd.text.secrets import mask

MAX_CHARS = 200_000

Locate = Callable[[markup.DocumentLink], Markup | None]
"""Maps a link to the address of the view that shows it, if there is one."""

_WIKILINK = re.compile(r"\[\[[^\[\]\n]{1,600}+\]\](?!\()|\^\[raw/[^\[\]\n]{1,500}+\]")
_ON_THE_WEB = ("https://", "http://", "mailto:")
_AROUND_TEXT = {
    "text": "{}",
    "text_special": "{}",
    "softbreak": "\n",
    "code_inline": "<code>{}</code>",
    "image": '<span class="muted">[image] {}</span>',
}


def render_markdown(text: str, locate: Locate, title: str = "", line: int = 0) -> Markup:
    """The block that holds `line` is marked. Front matter is shown as it is written.

    A first heading that repeats `title` is left out, unless it is that block.
    """
    shown = _Excerpt.of(text, line)
    fields, body = (None, shown.text) if shown.is_later_part else split_front_matter(shown.text)
    tokens, line_in_body = _MARKDOWN.parse(body), shown.line - first_line_of(body, shown.text)
    place = _block_at(tokens, line_in_body) if line and line_in_body >= 0 else None
    if place:
        place.meta["line"] = line_in_body
    if tokens and tokens[0].tag == "h1" and tokens[1].content.casefold() == title.casefold() and tokens[0] is not place:
        tokens = tokens[3:]
    parts = [shown.note(), *_html(tokens, locate)]
    if fields:
        details = Markup('<details id="front-matter"{}><summary>Front matter</summary>{}</details>')
        marked = max(shown.line - 1, 1) if line and line_in_body < 0 else 0
        parts.append(details.format(" open" if marked else "", _preformatted(fields.rstrip("\n"), marked)))
    return Markup().join(parts)


def render_plain(text: str, line: int = 0) -> Markup:
    shown = _Excerpt.of(text, line)
    return shown.note() + _preformatted(shown.text, shown.line)


@dataclass(frozen=True, slots=True)
class _Excerpt:
    """As much of a masked text as is shown: its start, or the part that begins at a later place."""

    text: str
    line: int
    is_later_part: bool
    is_cut: bool

    @classmethod
    def of(cls, text: str, line: int) -> "_Excerpt":
        masked = mask(text)
        # A private key's lines become one.
        line = line and mask("\n".join(text.split("\n")[:line])).count("\n") + 1
        if line > masked.count("\n", 0, MAX_CHARS) + (len(masked) <= MAX_CHARS) and line > 1:
            return cls(masked.split("\n", line - 1)[-1][:MAX_CHARS], 1, is_later_part=True, is_cut=True)
        return cls(masked[:MAX_CHARS], line, is_later_part=False, is_cut=len(masked) > MAX_CHARS)

    def note(self) -> Markup:
        part = "the part that begins at that place" if self.is_later_part else f"its first {MAX_CHARS:,} characters"
        return Markup('<p class="note">This file is long, so only {} can be shown.</p>').format(part) * self.is_cut


def _block_at(tokens: Sequence[Token], line: int) -> Token | None:
    """The innermost of the last blocks to begin by that line, which counts from 0."""
    blocks = [token for token in tokens if token.map and token.type != "inline" and not token.hidden]
    return next((block for block in reversed(blocks) if block.map and block.map[0] <= line), next(iter(blocks), None))


def _preformatted(text: str, line: int) -> Markup:
    lines = text.split("\n")
    if not line:
        return Markup("<pre>{}</pre>").format(safe_html(text))
    line = min(line, len(lines))
    before, after = "".join(f"{one}\n" for one in lines[: line - 1]), "".join(f"\n{one}" for one in lines[line:])
    return Markup('<pre>{}<span id="place">{}</span>{}</pre>').format(*map(safe_html, (before, lines[line - 1], after)))


def _html(tokens: Sequence[Token], locate: Locate) -> Iterator[Markup]:
    """Tag names come from the parser, and no attribute but an address and a list's start comes from the text."""
    for token in tokens:
        match token.type:
            case "inline":
                yield from _html(token.children or (), locate)
            case kind if kind in _AROUND_TEXT:
                yield Markup(_AROUND_TEXT[kind]).format(safe_html(token.content))
            case "code_block" | "fence":
                yield _preformatted(token.content, _marked_line(token))
            case "link_open":
                yield _link_open(str(token.attrs["href"]), locate)
            case "wikilink":
                yield _wikilink(token.content, locate)
            case _ if not token.hidden:
                yield _tag(token)


def _marked_line(code: Token) -> int:
    if "line" not in code.meta or not code.map:
        return 0
    return max(int(code.meta["line"]) - code.map[0] + (code.type == "code_block"), 1)


def _tag(token: Token) -> Markup:
    name = f"h{min(int(token.tag[1]) + 1, 6)}" if token.type.startswith("heading") else token.tag
    if token.nesting < 0:
        return Markup("</{}>").format(name)
    start = Markup(' start="{}"').format(token.attrs["start"]) if "start" in token.attrs else ""
    return Markup("<{}{}{}>").format(name, start, Markup(' id="place"') if "line" in token.meta else "")


def _link_open(address: str, locate: Locate) -> Markup:
    if address.lower().startswith(_ON_THE_WEB):
        return Markup('<a class="external" rel="noreferrer" href="{0}" title="{0}">').format(mask(address))
    local = next(markup.links_in(f"[](<{address}>)", 1), None)
    view = locate(local) if local else None
    return Markup('<a href="{}">').format(view) if view else Markup("<a>")


def _wikilink(written: str, locate: Locate) -> Markup:
    found = next(markup.links_in(written, 1), None)
    label = safe_html(written.strip("^[]").rpartition("|")[2])
    if view := found and locate(found):
        anchor = Markup('<a href="{}">{}</a>').format(view, label)
        return Markup(" <small>({})</small>").format(anchor) if written.startswith("^") else anchor
    return Markup('<span class="unlinked">{}</span>').format(safe_html(written))


def _parse_wikilink(state: StateInline, silent: bool) -> bool:
    found = _WIKILINK.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
        if not silent:
            state.push("wikilink", "", 0).content = found[0]
    return bool(found)


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.inline.ruler.before("link", "wikilink", _parse_wikilink)
