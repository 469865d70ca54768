"""An EPUB's text, in reading order."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Callable
from urllib.parse import unquote
from xml.etree import ElementTree

from cortexd.errors import UnreadableError
from cortexd.knowledge.html import html_to_markdown
from cortexd.text.decoding import decode

_MAX_BYTES = 64 * 2**20
_MARKUP_TYPES = ("html", "xml")


def epub_to_markdown(data: bytes, progress: Callable[[int, int], None]) -> tuple[str, str, list[str]]:
    """Its title, its text, and notices of what is missing from that."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Book(archive).read(progress)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        LookupError,
        ValueError,
        RuntimeError,
        EOFError,
    ) as error:
        raise UnreadableError("it is a damaged or copy-protected EPUB") from error


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._room = _MAX_BYTES

    def read(self, progress: Callable[[int, int], None]) -> tuple[str, str, list[str]]:
        package_path = self._xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
        package = self._xml(package_path)
        items = {item.get("id"): item for item in package.findall(".//{*}item")}
        in_order = [items[one.get("idref")] for one in package.findall(".//{*}itemref") if one.get("idref") in items]
        # Notes are sometimes left out of the reading order.
        others = [
            item for item in items.values() if "html" in item.get("media-type", "") and item.get("properties") != "nav"
        ]
        parts = [
            item
            for item in dict.fromkeys([*in_order, *others])
            if item.get("media-type", "xml").endswith(_MARKUP_TYPES)
        ]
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
        return package.findtext(".//{*}title") or "", "\n".join(texts), notices

    def _xml(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._member(path))

    def _member(self, path: str) -> bytes:
        with self._archive.open(path) as member:
            data = member.read(self._room + 1)
        self._room -= len(data)
        if self._room < 0:
            raise UnreadableError(f"it unpacks to more than {_MAX_BYTES // 2**20} MiB of text")
        return data


def _with_heading(title: str, text: str) -> str:
    """Some books style a paragraph to look like a heading."""
    has_heading = text.startswith("#") or "\n#" in text
    return text if has_heading or not title.strip() or not text.strip() else f"# {' '.join(title.split())}\n\n{text}"
