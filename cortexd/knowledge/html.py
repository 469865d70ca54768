"""Converting HTML and EPUB to Markdown. All visible text is kept; scripts, styles and comments are dropped."""

import io
import posixpath
import warnings
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import CData, PreformattedString
from markdownify import MarkdownConverter

from cortexd.errors import UnreadableError
from cortexd.knowledge.document import Document, DocumentFormat, as_title, fenced
from cortexd.text.decoding import decode, normalise_line_ends
from cortexd.text.markup import one_line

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
"""The open tags that each start tag closes."""

_MAX_BYTES = 64 * 2**20
_MARKUP_TYPES = ("html", "xml")
_EPUB_ERRORS = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, LookupError, ValueError, RuntimeError, EOFError)

# XHTML and very short pages are valid input.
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


def read_epub(origin: str, data: bytes, progress: Callable[[int, int], None]) -> Document:
    """The document's title may be empty."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return replace(_Book(archive).read(origin, progress), original=data)
    except _EPUB_ERRORS as error:
        raise UnreadableError("it is a damaged or copy-protected EPUB") from error


class _Soup(BeautifulSoup):
    """Adds optional end tags to Python's parser, which, unlike HTML5 parsers, reads XHTML's `<title/>` correctly."""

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
    """Drop hidden tags, links within the original, which would be dead, and embedded images, which are noise."""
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


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._room = _MAX_BYTES

    def read(self, origin: str, progress: Callable[[int, int], None]) -> Document:
        package_path = self._xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
        package = self._xml(package_path)
        items = {item.get("id"): item for item in package.findall(".//{*}item")}
        parts = _parts(package, items)
        texts, notices, present = [], [], set(self._archive.namelist())
        guesses: dict[str, list[str]] = {}
        for number, item in enumerate(parts, 1):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item.attrib["href"])))
            if path in present:
                decoded = decode(self._member(path))
                texts.append(_with_heading(*html_to_markdown(decoded.text)))
                if decoded.notice:
                    guesses.setdefault(decoded.notice, []).append(str(number))
            else:
                notices.append(f"part {number} is listed but missing")
            progress(number, len(parts))
        notices += [f"part {', '.join(numbers)}: {notice}" for notice, numbers in guesses.items()]
        if images := sum(item.get("media-type", "").startswith("image/") for item in items.values()):
            notices.append(f"its images ({images}) are not kept")
        title = as_title(package.findtext(".//{*}title") or "")
        return Document(origin, DocumentFormat.EPUB, title, "\n".join(texts), tuple(notices))

    def _xml(self, path: str) -> Element:
        return ElementTree.fromstring(self._member(path))

    def _member(self, path: str) -> bytes:
        with self._archive.open(path) as member:
            data = member.read(self._room + 1)
        self._room -= len(data)
        if self._room < 0:
            raise UnreadableError(f"it unpacks to more than {_MAX_BYTES // 2**20} MiB of text")
        return data


def _parts(package: Element, items: dict[str | None, Element]) -> list[Element]:
    """The items that hold text: those in the reading order, then those left out of it, as notes sometimes are."""
    in_order = [items[one.get("idref")] for one in package.findall(".//{*}itemref") if one.get("idref") in items]
    pages = [
        item for item in items.values() if "html" in item.get("media-type", "") and item.get("properties") != "nav"
    ]
    return [item for item in dict.fromkeys(in_order + pages) if item.get("media-type", "xml").endswith(_MARKUP_TYPES)]


def _with_heading(title: str, text: str) -> str:
    """Some books style a paragraph to look like a heading."""
    has_heading = text.startswith("#") or "\n#" in text
    return text if has_heading or not title.strip() or not text.strip() else f"# {one_line(title)}\n\n{text}"
