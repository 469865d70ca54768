"""Storing sources under `raw/`."""

import posixpath
from dataclasses import replace
from datetime import date

import msgspec

from cortexd.core.files import MAX_FILE_BYTES
from cortexd.core.folder_lock import writing_in
from cortexd.errors import BadInputError
from cortexd.knowledge.document import Document, Form, as_title
from cortexd.knowledge.service.intake import Intake
from cortexd.text.fields import read_fields
from cortexd.text.markup import slug
from cortexd.wiki import layout
from cortexd.wiki.raw import body_digest, raw_file
from cortexd.wiki.service.folder import append_to_log, create_numbered
from cortexd.wiki.service.index import WikiIndex
from cortexd.wiki.service.messages import AddedSource

_FOLDERS = {Form.PDF: layout.PAPERS, Form.EPUB: layout.PAPERS, Form.SESSION: layout.TRANSCRIPTS}


def relabelled(intake: Intake, title: str | None, origin: str | None) -> Intake:
    """With the title and the origin that the caller gave its one source."""
    if not (title or origin):
        return intake
    if len(intake.documents) > 1:
        raise BadInputError("a title or an origin describes one source; add them one at a time")
    document, report = intake.documents[0]
    document = replace(document, title=as_title(title or "") or document.title, origin=origin or document.origin)
    return replace(intake, documents=[(document, report)])


def store_sources(index: WikiIndex, intake: Intake, today: date) -> list[AddedSource]:
    for document, _ in intake.documents:
        stored = raw_file(document.title, document.origin, document.text, today).encode(errors="replace")
        if len(stored) > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES // 2**20} MiB"
            raise BadInputError(f"{document.origin} has over {limit} of text, too much to index; split it")
    added = []
    with writing_in(index.root):
        held = {page.digest: page.path for page in reversed(index.pages()) if page.digest}
        for document, report in intake.documents:
            # A file that was put into raw/ by hand has its own front matter in the place of ours.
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
