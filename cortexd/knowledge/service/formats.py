"""Reading one source as a document: a file in any supported format, or a past Hermes session."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cortexd.core.files import read_bytes, read_text
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.messages import HistoryMessage
from cortexd.knowledge.document import Document, DocumentFormat, as_title, fenced, first_line_or, title_of
from cortexd.text.secrets import mask

MAX_BOOK_BYTES = 256 * 2**20
MAX_TEXT_BYTES = 32 * 2**20
SESSION_PREFIX = "session:"


def read_document(path: Path, origin: str, progress: Callable[[int, int], None], deadline: float | None) -> Document:
    """Read a file according to its suffix. Text with an unknown suffix becomes a code block."""
    name = posixpath.basename(origin)
    stem, suffix = posixpath.splitext(name)
    match suffix.lower():
        case ".pdf":
            from cortexd.knowledge.service.pdf import read_pdf

            return _titled(read_pdf(origin, read_bytes(path, MAX_BOOK_BYTES), progress, deadline), stem)
        case ".epub":
            from cortexd.knowledge.html import read_epub

            return _titled(read_epub(origin, read_bytes(path, MAX_BOOK_BYTES), progress), stem)
        case ".html" | ".htm" | ".xhtml":
            from cortexd.knowledge.html import html_to_markdown

            decoded = read_text(path, MAX_TEXT_BYTES)
            title, text = html_to_markdown(decoded.text)
            form, title = DocumentFormat.HTML, as_title(title) or title_of(text, stem)
        case ".md" | ".markdown" | ".mdx":
            decoded = read_text(path, MAX_TEXT_BYTES)
            form, text, title = DocumentFormat.MARKDOWN, decoded.text, title_of(decoded.text, stem)
        case "" | ".txt" | ".text" | ".rst" | ".adoc" | ".org":
            decoded = read_text(path, MAX_TEXT_BYTES)
            form, text = DocumentFormat.TEXT, decoded.text
            title = title_of(text, first_line_or(text, stem).lstrip("# "))
        case _:
            decoded = read_text(path, MAX_TEXT_BYTES)
            form, title = DocumentFormat.CODE, as_title(name)
            text = fenced(decoded.text, suffix[1:] if suffix[1:].isalnum() else "") if decoded.text.strip() else ""
    return Document(origin, form, title, text, (decoded.notice,) if decoded.notice else ())


def read_session(home: Path, name: str, caller: str | None) -> Document:
    """`name` is an id, `current` or `latest`. The agent, whose session is `caller`, gets only those of its own chat."""
    history = History(home)
    session_id = (caller or history.latest_session()) if name in ("current", "latest") else name
    if caller and session_id not in history.chat_of(caller).sessions:
        raise UnreadableError("it is not a session of this chat")
    if not session_id or not (messages := history.transcript(session_id)):
        raise UnreadableError("Hermes has no such session; `hermes sessions list` shows them")
    title = as_title(mask(messages[0].text[:2_000]))
    return Document(f"{SESSION_PREFIX}{session_id}", DocumentFormat.SESSION, title, "\n".join(map(_section, messages)))


def _titled(book: Document, fallback: str) -> Document:
    return replace(book, title=book.title or as_title(fallback))


def _section(message: HistoryMessage) -> str:
    match message.role:
        case "user":
            return f"## User, {message.at:%Y-%m-%d %H:%M}\n\n{message.text.rstrip()}\n"
        case "assistant":
            return f"### Assistant\n\n{message.text.rstrip()}\n"
        case role:
            return f"### Tool {'call' if role == 'call' else 'result'}\n\n{fenced(message.text)}"
