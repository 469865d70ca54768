"""HTML as Markdown. Everything that a reader could see is kept; scripts, styles and comments go."""

import warnings
from typing import Any

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import CData, PreformattedString
from markdownify import MarkdownConverter

from cortexd.errors import UnreadableError
from cortexd.knowledge.document import fenced
from cortexd.text.decoding import normalise_line_ends

_NEVER_SHOWN = ("script", "style", "template", "title")
_PERMALINK_SIGNS = ("¶", "#", "§", "")
# The converter does not know these, and would join their words to the next.
_OTHER_BLOCKS = (
    *("address", "aside", "center", "details", "fieldset", "figure", "footer", "form", "header", "legend", "main"),
    *("nav", "noscript", "option", "summary", "textarea"),
)
_CELL, _ROW = ("p", "td", "th"), ("p", "td", "th", "tr")
_IMPLIED_ENDS = {
    "p": ("p",),
    "li": ("p", "li"),
    **dict.fromkeys(("dt", "dd"), ("p", "dt", "dd")),
    **dict.fromkeys(("td", "th"), _CELL),
    "tr": _ROW,
    "tbody": (*_ROW, "thead", "tbody"),
}
"""The open tags that each one closes."""

# A page that is XHTML, or only a few words, is still a page.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)


def html_to_markdown(html: str) -> tuple[str, str]:
    """The page's title, which may be empty, and its text."""
    try:
        soup = _Soup(html, "html.parser")
    except ParserRejectedMarkup as error:
        raise UnreadableError("its HTML cannot be parsed; save it as text") from error
    title = soup.title.get_text() if soup.title else ""
    for node in list(soup.descendants):
        if isinstance(node, Tag):
            _tidy(node)
        elif isinstance(node, PreformattedString) and not isinstance(node, CData):
            node.extract()  # A comment, or a declaration such as `<?xml …?>`.
    converter = _Converter(
        heading_style="atx",
        bullets="-",
        escape_underscores=False,
        escape_asterisks=False,
        sub_symbol="<sub>",
        sup_symbol="<sup>",
        table_infer_header=True,
    )
    try:
        text = converter.convert_soup(soup)
    except RecursionError:  # Old pages leave thousands of tags open.
        text = soup.get_text("\n")
    return title, normalise_line_ends(text).strip() + "\n"


class _Soup(BeautifulSoup):
    """Python's parser reads XHTML's `<title/>` rightly, as HTML5 parsers do not, but knows of no optional end tag."""

    def handle_starttag(self, name: str, *args: Any, **options: Any) -> Tag | None:
        while self.currentTag is not None and self.currentTag.name in _IMPLIED_ENDS.get(name, ()):
            self.handle_endtag(self.currentTag.name)
        return super().handle_starttag(name, *args, **options)


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The code may hold a fence of its own."""
        code = text.strip("\n")
        return f"\n\n{fenced(code)}\n" if code else ""


def _tidy(tag: Tag) -> None:
    """A link to another part of the original would lead nowhere, and an embedded image is pages of noise."""
    if tag.name in _NEVER_SHOWN:
        tag.extract()
    elif tag.name in _OTHER_BLOCKS:
        tag.name = "div"
    elif tag.name == "img" and str(tag.get("src", "")).startswith("data:"):
        tag["src"] = ""
    elif tag.name == "a" and not str(tag.get("href", "")).startswith(("http:", "https:", "ftp:", "mailto:")):
        if tag.has_attr("href") and tag.string in _PERMALINK_SIGNS:
            tag.clear()
        del tag["href"]
