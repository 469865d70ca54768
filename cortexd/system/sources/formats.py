"""From a file to its text. The readers of HTML, EPUB and PDF are loaded only when one is met."""

import codecs
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cortexd.errors import UnreadableError
from cortexd.knowledge.document import Document, Form, as_title, fenced, first_line_or, title_of
from cortexd.system.files import read_bytes, read_text
from cortexd.text.decoding import Decoded, NotTextError, decode

MAX_BOOK_BYTES = 256 * 2**20
MAX_TEXT_BYTES = 32 * 2**20

_SUFFIXES = {
    Form.MARKDOWN: (".md", ".markdown", ".mdx"),
    Form.TEXT: ("", ".txt", ".text", ".rst", ".adoc", ".org"),
    Form.HTML: (".html", ".htm", ".xhtml"),
    Form.EPUB: (".epub",),
    Form.PDF: (".pdf",),
}
_DECLARED_ENCODING = re.compile(rb"charset=[\"']?([\w-]{3,20})", re.IGNORECASE)


def read_document(path: Path, origin: str, progress: Callable[[int, int], None], deadline: float | None) -> Document:
    """Text of any other kind is kept as a block of code."""
    name = posixpath.basename(origin)
    stem, suffix = posixpath.splitext(name)
    form = next((form for form, suffixes in _SUFFIXES.items() if suffix.lower() in suffixes), Form.CODE)
    if form is Form.PDF:
        from cortexd.system.sources.pdf import read_pdf

        title, text, notices, bookmarks = read_pdf(data := read_bytes(path, MAX_BOOK_BYTES), progress, deadline)
        return Document(origin, form, as_title(title.strip() or stem), text, tuple(notices), bookmarks, data)
    if form is Form.EPUB:
        from cortexd.knowledge.epub import epub_to_markdown

        title, text, notices = epub_to_markdown(data := read_bytes(path, MAX_BOOK_BYTES), progress)
        return Document(origin, form, as_title(title.strip() or stem), text, tuple(notices), original=data)

    decoded = _read_html(path) if form is Form.HTML else read_text(path, MAX_TEXT_BYTES)
    title, text = "", decoded.text
    if form is Form.HTML:
        from cortexd.knowledge.html import html_to_markdown

        title, text = html_to_markdown(text)
    elif form is Form.TEXT:
        stem = first_line_or(text, stem).lstrip("# ")
    elif form is Form.CODE and text.strip():
        title, text = name, fenced(text, suffix[1:] if suffix[1:].isalnum() else "")
    return Document(
        origin, form, as_title(title) or title_of(text, stem), text, (decoded.notice,) if decoded.notice else ()
    )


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
