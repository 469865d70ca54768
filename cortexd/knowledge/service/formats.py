"""From a file to its text. The readers of HTML, EPUB and PDF are loaded only when one is met."""

import codecs
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cortexd.core.files import read_bytes, read_text
from cortexd.errors import UnreadableError
from cortexd.knowledge.document import Document, Form, as_title, fenced, first_line_or, title_of
from cortexd.text.decoding import Decoded, NotTextError, decode

MAX_BOOK_BYTES = 256 * 2**20
MAX_TEXT_BYTES = 32 * 2**20

_DECLARED_ENCODING = re.compile(rb"charset=[\"']?([\w-]{3,20})", re.IGNORECASE)


def read_document(path: Path, origin: str, progress: Callable[[int, int], None], deadline: float | None) -> Document:
    """Text of any other kind is kept as a block of code."""
    name = posixpath.basename(origin)
    stem, suffix = posixpath.splitext(name)
    match suffix.lower():
        case ".pdf":
            from cortexd.knowledge.service.pdf import read_pdf

            return _titled(read_pdf(origin, read_bytes(path, MAX_BOOK_BYTES), progress, deadline), stem)
        case ".epub":
            from cortexd.knowledge.epub import read_epub

            return _titled(read_epub(origin, read_bytes(path, MAX_BOOK_BYTES), progress), stem)
        case ".html" | ".htm" | ".xhtml":
            from cortexd.knowledge.html import html_to_markdown

            decoded = _read_html(path)
            title, text = html_to_markdown(decoded.text)
            form, title = Form.HTML, as_title(title) or title_of(text, stem)
        case ".md" | ".markdown" | ".mdx":
            decoded = read_text(path, MAX_TEXT_BYTES)
            form, text, title = Form.MARKDOWN, decoded.text, title_of(decoded.text, stem)
        case "" | ".txt" | ".text" | ".rst" | ".adoc" | ".org":
            decoded = read_text(path, MAX_TEXT_BYTES)
            form, text = Form.TEXT, decoded.text
            title = title_of(text, first_line_or(text, stem).lstrip("# "))
        case _:
            decoded = read_text(path, MAX_TEXT_BYTES)
            form, title = Form.CODE, as_title(name)
            text = fenced(decoded.text, suffix[1:] if suffix[1:].isalnum() else "") if decoded.text.strip() else ""
    return Document(origin, form, title, text, (decoded.notice,) if decoded.notice else ())


def _titled(book: Document, fallback: str) -> Document:
    return replace(book, title=book.title or as_title(fallback))


def _read_html(path: Path) -> Decoded:
    """What the page declares comes before a guess."""
    data = read_bytes(path, MAX_TEXT_BYTES)
    try:
        decoded = decode(data)
    except NotTextError as error:
        raise UnreadableError(str(error)) from error
    if decoded.notice and (declared := _DECLARED_ENCODING.search(data[:2_048])):
        with suppress(LookupError, ValueError):
            encoding = codecs.lookup(declared[1].decode()).name
            return decode(data.decode("cp1252" if encoding == "iso8859-1" else encoding).encode())
    return decoded
