"""Extracting a PDF's text, with its bookmarks as headings.

pypdf runs in a child process, with this module as its script: a book takes many seconds, during which the daemon must
answer other requests, and a malformed file may never finish.
"""

import io
import json
import logging
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from cortexd.errors import UnreadableError
from cortexd.knowledge.document import Document, DocumentFormat, as_title

if TYPE_CHECKING:
    from pypdf import PdfReader

_LONGEST_SECONDS = 1_800
_DEEPEST_HEADING = 6
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]")


def read_pdf(origin: str, data: bytes, progress: Callable[[int, int], None], deadline: float | None) -> Document:
    """The document's title may be empty."""
    if not find_spec("pypdf"):
        raise UnreadableError('reading a PDF needs an extra; install cortexd as "cortexd[pdf]"')
    with closing(_extracted(data, deadline)) as records:
        head, pages = next(records), []
        for record in records:
            pages.append(_CONTROLS.sub(" ", record["text"]))
            progress(len(pages), head["pages"])
    headings: defaultdict[int, list[str]] = defaultdict(list)
    for page, level, title in head["bookmarks"]:
        headings[page].append(f"{'#' * min(level, _DEEPEST_HEADING)} {' '.join(_CONTROLS.sub(' ', title).split())}")
    text = "\n\n".join(_with_headings(page, headings[number]) for number, page in enumerate(pages)) + "\n"
    blank = [str(number) for number, page in enumerate(pages, 1) if not page.strip()]
    return Document(
        origin,
        DocumentFormat.PDF,
        title=as_title(_CONTROLS.sub(" ", head["title"])),
        text=text if len(blank) < len(pages) else "",
        notices=tuple(_notices(blank)),
        bookmarks=frozenset(line for lines in headings.values() for line in lines),
        original=data,
    )


def _notices(blank_pages: list[str]) -> Iterator[str]:
    yield "only its text is kept, not its figures or its layout"
    if blank_pages:
        more = f" and {len(blank_pages) - 10} more" if blank_pages[10:] else ""
        yield f"no text was found on page {', '.join(blank_pages[:10])}{more}"


def _with_headings(page: str, headings: list[str]) -> str:
    """Insert each heading above the line that matches it, or else as early on the page as its order allows."""
    lines, position = page.split("\n"), 0
    for heading in headings:
        wanted = _NOT_LETTERS.sub("", heading).lower()
        named = (at for at in range(position, len(lines)) if _NOT_LETTERS.sub("", lines[at]).lower() == wanted)
        position = next(named, position)
        lines[position:position] = ["", heading, ""]
        position += 3
    return "\n".join(lines)


def _extracted(data: bytes, deadline: float | None) -> Generator[dict[str, Any], None, None]:
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        # -P keeps the working directory, which may be anyone's project, off the import path.
        command = [sys.executable, "-P", "-m", __name__]
        with subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            timer = threading.Timer(deadline - time.monotonic() if deadline else _LONGEST_SECONDS, child.kill)
            timer.start()
            try:
                for record in (json.loads(line) for line in child.stdout or () if line.endswith(b"\n")):
                    if "error" in record:
                        raise UnreadableError(record["error"])
                    yield record
                if child.wait():
                    raise UnreadableError("reading it took too long or failed; try the cortexd command on it")
            finally:
                timer.cancel()
                child.kill()


def _records(data: bytes) -> Iterator[dict[str, object]]:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        yield {"error": "it is locked with a password; save an unlocked copy"}
        return
    title = reader.metadata.title if reader.metadata else None
    yield {
        "title": str(title or ""),
        "pages": len(reader.pages),
        "bookmarks": list(_bookmarks(reader, reader.outline, 1)),
    }
    for page in reader.pages:
        yield {"text": page.extract_text()}


def _bookmarks(reader: "PdfReader", outline: list[Any], level: int) -> Iterator[tuple[int, int, str]]:
    for item in outline:
        if isinstance(item, list):
            yield from _bookmarks(reader, item, level + 1)
        elif (page := reader.get_destination_page_number(item)) is not None and str(item.title or "").strip():
            yield page, level, str(item.title)


def _main() -> None:
    from pypdf.errors import DependencyError

    logging.disable()
    try:
        for record in _records(sys.stdin.buffer.read()):
            print(json.dumps(record), flush=True)
    except DependencyError:
        print(json.dumps({"error": 'it is encrypted; save an unlocked copy, or install "pypdf[crypto]"'}))
    except Exception:  # noqa: BLE001 - pypdf raises errors of every kind on a malformed file.
        print(json.dumps({"error": "it is damaged, or not a PDF"}))


if __name__ == "__main__":
    _main()
