"""Rendering Markdown as inert HTML: no raw HTML, no images, and links only to the web or to another view."""

import re
from collections.abc import Callable, Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from cortexd.dashboard.display import safe_html
from cortexd.text.front_matter import split_front_matter
from cortexd.text.markup import links_in
from cortexd.text.secrets import mask

MAX_CHARS = 200_000

Locate = Callable[[str], Markup | None]
"""Maps a link's target to the address of the view that shows it, if there is one."""

_WIKILINK = re.compile(r"\[\[[^\[\]\n]{1,600}+\]\](?!\()|\^\[raw/[^\[\]\n]{1,500}+\]")
_ON_THE_WEB = ("https://", "http://", "mailto:")
_AROUND_TEXT = {
    "text": "{}",
    "text_special": "{}",
    "softbreak": "\n",
    "code_inline": "<code>{}</code>",
    "code_block": "<pre>{}</pre>",
    "fence": "<pre>{}</pre>",
    "image": '<span class="muted">[image] {}</span>',
}


def render_markdown(text: str, locate: Locate, title: str = "") -> Markup:
    """A first heading that repeats `title` is left out. Front matter is shown as it is written."""
    masked = mask(text)
    fields, body = split_front_matter(masked[:MAX_CHARS])
    tokens = _MARKDOWN.parse(body)
    if tokens and tokens[0].tag == "h1" and tokens[1].content.casefold() == title.casefold():
        tokens = tokens[3:]
    parts = list(_html(tokens, locate))
    if len(masked) > MAX_CHARS:
        parts.append(Markup('<p class="note">Only the first {:,} characters are shown.</p>').format(MAX_CHARS))
    if fields:
        details = Markup('<details id="front-matter"><summary>Front matter</summary><pre>{}</pre></details>')
        parts.append(details.format(safe_html(fields)))
    return Markup().join(parts)


def _html(tokens: Sequence[Token], locate: Locate) -> Iterator[Markup]:
    """Tag names come from the parser, and no attribute but an address and a list's start comes from the text."""
    for token in tokens:
        match token.type:
            case "inline":
                yield from _html(token.children or (), locate)
            case kind if kind in _AROUND_TEXT:
                yield Markup(_AROUND_TEXT[kind]).format(safe_html(token.content))
            case "link_open":
                yield _link_open(str(token.attrs["href"]), locate)
            case "wikilink":
                yield _wikilink(token.content, locate)
            case _ if not token.hidden:
                yield _tag(token)


def _tag(token: Token) -> Markup:
    name = f"h{min(int(token.tag[1]) + 1, 6)}" if token.type.startswith("heading") else token.tag
    if start := token.attrs.get("start"):
        return Markup('<ol start="{}">').format(start)
    return Markup("</{}>" if token.nesting < 0 else "<{}>").format(name)


def _link_open(address: str, locate: Locate) -> Markup:
    if address.lower().startswith(_ON_THE_WEB):
        return Markup('<a class="external" rel="noreferrer" href="{0}" title="{0}">').format(mask(address))
    local = next(links_in(f"[](<{address}>)", 1), None)
    view = locate(local.target) if local else None
    return Markup('<a href="{}">').format(view) if view else Markup("<a>")


def _wikilink(written: str, locate: Locate) -> Markup:
    found = next(links_in(written, 1), None)
    label = safe_html(written.strip("^[]").rpartition("|")[2])
    if view := found and locate(found.target):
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
