"""Reading and writing a wiki's files. The only file ever replaced is index.md, which is backed up."""

import codecs
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path

import msgspec

from cortexd.core.files import MAX_FILE_BYTES, create_exclusively, read_bytes, read_text, write_atomically, writing_in
from cortexd.errors import BadInputError, MissingError, UnreadableError
from cortexd.knowledge.document import Document, DocumentFormat, as_title
from cortexd.knowledge.service.ingestion import Ingested
from cortexd.text.decoding import Decoded
from cortexd.text.front_matter import read_fields
from cortexd.text.markup import slug
from cortexd.wiki import layout
from cortexd.wiki.layout import body_digest, raw_file
from cortexd.wiki.service.index import WikiIndex
from cortexd.wiki.service.messages import AddedSource

_FOLDERS = {
    DocumentFormat.PDF: layout.PAPERS,
    DocumentFormat.EPUB: layout.PAPERS,
    DocumentFormat.SESSION: layout.TRANSCRIPTS,
}


def is_unused(root: Path) -> bool:
    """Whether the folder is empty, or missing from a parent that exists. A missing parent may be an unmounted drive."""
    try:
        return all(path.name.startswith(".") for path in root.iterdir())
    except OSError as error:
        return isinstance(error, FileNotFoundError) and root.parent.is_dir()


def create_layout(root: Path, domain: str | None, today: date) -> list[str]:
    """Create the missing folders and starter files, and return their names."""
    created = [f"{name}/" for name in layout.FOLDERS if not (root / name).is_dir()]
    for name in created:
        (root / name).mkdir(parents=True, exist_ok=True)
    files = {
        layout.SCHEMA: layout.new_schema(domain),
        layout.INDEX: layout.new_index(today),
        layout.LOG: layout.NEW_LOG + layout.log_entry(today, "create", "Wiki initialized"),
    }
    for name, text in files.items():
        with suppress(FileExistsError):
            create_exclusively(root / name, text.encode())
            created.append(name)
    return created


def create_numbered(root: Path, stem: str, suffix: str, data: bytes) -> str:
    """Create `stem` + `suffix`, adding the first free number if that exists. Returns the path."""
    folder = (root / stem).parent
    if not Path(os.path.realpath(folder)).is_relative_to(root):
        raise BadInputError(f"{folder} is a link that leads out of the wiki; make it a folder")
    folder.mkdir(parents=True, exist_ok=True)
    names = _numbered(stem, suffix)
    while True:
        with suppress(FileExistsError):
            create_exclusively(root / (name := next(names)), data)
            return name


def append_to_log(root: Path, entry: str, today: date) -> None:
    """A full log is first renamed after the year."""
    log = root / layout.LOG
    with suppress(UnreadableError):
        if layout.log_is_full(read_text(log).text):
            log.rename(
                next(root / name for name in _numbered(f"log-{today.year}", ".md") if not os.path.lexists(root / name))
            )
    with suppress(FileExistsError):
        create_exclusively(log, layout.NEW_LOG.encode())
    with os.fdopen(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_NONBLOCK), "ab") as file:
        file.write(entry.encode())


def read_file(root: Path, path: str) -> str:
    return _decoded(root, path).text


def read_index(root: Path) -> str:
    """Only UTF-8 is accepted, since writing the file back under a wrongly guessed encoding would corrupt it."""
    try:
        index = _decoded(root, layout.INDEX)
        if index.notice:
            raise UnreadableError("it is not UTF-8; save it as that")
    except MissingError:
        return ""
    except UnreadableError as error:
        raise BadInputError(f"{root / layout.INDEX} was left as it is, because {error}") from error
    return index.text


def replace_index(root: Path, text: str) -> Path | None:
    """Keep the previous file's line ends and byte order mark. Returns the backup's path."""
    index, backup, old = root / layout.INDEX, root / f".{layout.INDEX}.bak", b""
    if existed := index.exists():
        backup.unlink(missing_ok=True)
        create_exclusively(backup, old := read_bytes(index))
    text = text.replace("\n", "\r\n") if b"\r\n" in old else text
    write_atomically(index, text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8"))
    return backup if existed else None


def with_title_and_origin(ingested: Ingested, title: str | None, origin: str | None) -> Ingested:
    """Apply the title and origin that the caller gave for its one source."""
    if not (title or origin):
        return ingested
    if len(ingested.documents) > 1:
        raise BadInputError("a title or an origin describes one source; add them one at a time")
    document, report = ingested.documents[0]
    document = replace(document, title=as_title(title or "") or document.title, origin=origin or document.origin)
    return replace(ingested, documents=[(document, report)])


def store_sources(index: WikiIndex, ingested: Ingested, today: date) -> list[AddedSource]:
    for document, _ in ingested.documents:
        stored = raw_file(document.title, document.origin, document.text, today).encode(errors="replace")
        if len(stored) > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES // 2**20} MiB"
            raise BadInputError(f"{document.origin} has over {limit} of text, too much to index; split it")
    added = []
    with writing_in(index.root):
        held = {page.digest: page.path for page in reversed(index.pages()) if page.digest}
        for document, report in ingested.documents:
            # A file put into raw/ by hand has its own front matter instead of cortexd's.
            digests = [body_digest(text) for text in (document.text, read_fields(document.text)[1]) if text.strip()]
            path = duplicate = next((held[one] for one in digests if one in held), None)
            if path is None:
                path = held[digests[0]] = _store(index, document, today)
            added.append(AddedSource(**msgspec.structs.asdict(report), path=path, duplicate=bool(duplicate)))
    return added


def _store(index: WikiIndex, document: Document, today: date) -> str:
    name = slug(document.title) or "source"
    text = raw_file(document.title, document.origin, document.text, today)
    folder = _FOLDERS.get(document.form, layout.ARTICLES)
    path = create_numbered(index.root, f"{folder}/{name}", ".md", text.encode(errors="replace"))
    details = [f"Stored as {path}", f"From {document.origin}"]
    if document.original:
        stem = f"{layout.ASSETS}/{posixpath.basename(path).removesuffix('.md')}"
        details.append(f"Original at {create_numbered(index.root, stem, f'.{document.form}', document.original)}")
    append_to_log(index.root, layout.log_entry(today, "ingest", document.title, details), today)
    return path


def _decoded(root: Path, path: str) -> Decoded:
    if not Path(os.path.realpath(root / path)).is_relative_to(root):
        raise UnreadableError("it is a link that leads out of the wiki")
    return read_text(root / path)


def _numbered(stem: str, suffix: str) -> Iterator[str]:
    return (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
