"""An EPUB's text, in reading order."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cortexd.errors import UnreadableError
from cortexd.knowledge.document import Document, Form, as_title
from cortexd.knowledge.html import html_to_markdown
from cortexd.text.decoding import decode
from cortexd.text.markup import one_line

_MAX_BYTES = 64 * 2**20
_MARKUP_TYPES = ("html", "xml")
_DAMAGE = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, LookupError, ValueError, RuntimeError, EOFError)


def read_epub(origin: str, data: bytes, progress: Callable[[int, int], None]) -> Document:
    """Its title may be empty."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return replace(_Book(archive).read(origin, progress), original=data)
    except _DAMAGE as error:
        raise UnreadableError("it is a damaged or copy-protected EPUB") from error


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
        for number, item in enumerate(parts, 1):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item.attrib["href"])))
            if path in present:
                texts.append(_with_heading(*html_to_markdown(decode(self._member(path)).text)))
            else:
                notices.append(f"part {number} is listed but missing")
            progress(number, len(parts))
        if images := sum(item.get("media-type", "").startswith("image/") for item in items.values()):
            notices.append(f"its images ({images}) are not kept")
        title = as_title(package.findtext(".//{*}title") or "")
        return Document(origin, Form.EPUB, title, "\n".join(texts), tuple(notices))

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
