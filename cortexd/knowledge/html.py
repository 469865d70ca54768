"""HTML as Markdown. Everything that a reader could see is kept; scripts, styles and comments go."""

import warnings

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from markdownify import MarkdownConverter

from cortexd.errors import UnreadableError
from cortexd.text.decoding import normalise_line_ends

_NEVER_SHOWN = ("script", "style", "template", "title")
_PERMALINK_SIGNS = ("¶", "#", "§", "")

# A page that is XHTML, or only a few words, is still a page.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)


def html_to_markdown(html: str) -> tuple[str, str]:
    """The page's title, which may be empty, and its text."""
    try:
        soup = BeautifulSoup(html, "html.parser")
    except ParserRejectedMarkup as error:
        raise UnreadableError("its HTML cannot be parsed; save it as text") from error
    title = soup.title.get_text() if soup.title else ""
    for tag in soup.find_all(_NEVER_SHOWN):
        tag.extract()
    for tag in soup.find_all(("a", "img")):
        _tidy(tag)
    converter = MarkdownConverter(heading_style="atx", bullets="-", escape_underscores=False, escape_asterisks=False)
    try:
        text = converter.convert_soup(soup)
    except RecursionError:  # Old pages leave thousands of tags open.
        text = soup.get_text("\n")
    return title, normalise_line_ends(text).strip() + "\n"


def _tidy(tag: Tag) -> None:
    """A link to another part of the original would lead nowhere, and an embedded image is pages of noise."""
    if tag.name == "img":
        if str(tag.get("src", "")).startswith("data:"):
            tag["src"] = ""
    elif not str(tag.get("href", "")).startswith(("http:", "https:", "ftp:", "mailto:")):
        if tag.has_attr("href") and tag.string in _PERMALINK_SIGNS:
            tag.clear()
        del tag["href"]
