"""Resolving the sources that a caller names (files, folders and past sessions, never URLs) into documents."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cortexd.errors import BadInputError, UnreadableError
from cortexd.hosts.file_access import FileAccess
from cortexd.knowledge.document import Document, DocumentFormat
from cortexd.knowledge.service.formats import MAX_BOOK_BYTES, SESSION_PREFIX, read_document, read_session
from cortexd.text.paths import DEPENDENCY_FOLDERS, may_hold_credentials, path_text

MAX_FILES = 2_000
MAX_CHARS = 32_000_000

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the amount done and the total."""

_URL = re.compile(r"[a-z]{2,10}://")
_DIGITS = re.compile(r"(\d{1,9})")


@dataclass(frozen=True, slots=True)
class AgentCaller:
    """A caller with limited file access, who may read only its own chat's history."""

    session_id: str
    access: FileAccess


@dataclass(slots=True)
class SourceReader:
    """A source that is named must be readable. An unreadable file inside a folder goes to `skipped`."""

    cwd: Path | None
    home: Path
    agent: AgentCaller | None
    progress: Progress
    deadline: float | None = None
    """On the monotonic clock."""
    destination: Path | None = None
    """The real path of the folder that the sources go into, which is not copied into itself."""
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def read(self, sources: Sequence[str]) -> list[Document]:
        documents: dict[str, Document] = {}
        room, room_for_originals = MAX_CHARS, 2 * MAX_BOOK_BYTES
        for source in sources:
            try:
                for document in self._documents(source):
                    documents[document.origin] = document
                    room, room_for_originals = room - len(document.text), room_for_originals - len(document.original)
                    if min(room, room_for_originals) < 0:
                        raise UnreadableError("that is too much at once; take fewer sources at a time")
            except UnreadableError as error:
                raise BadInputError(f'the source "{source[:200]}" cannot be used: {error}') from error
        return list(documents.values())

    def _documents(self, source: str) -> Iterator[Document]:
        if source.startswith(SESSION_PREFIX):
            caller = self.agent.session_id if self.agent else None
            yield read_session(self.home, source.removeprefix(SESSION_PREFIX), caller)
            return
        path = self._path(source)
        if not os.path.isdir(real := self._admit(path)):  # noqa: PTH112 - the method can raise.
            yield self._file(path, real)
            return
        files = self._files_below(real)
        for number, file in enumerate(files):
            self.progress(f"reading {real.name}", number, len(files))
            try:
                if not (target := self._admit(file)).is_relative_to(real):
                    raise UnreadableError("it is a link that leads out of the folder")
                yield self._file(file, target)
            except UnreadableError as error:
                self._skip(file, str(error))

    def _path(self, source: str) -> Path:
        if _URL.match(source):
            raise UnreadableError("cortexd fetches nothing from the network; save it to a file first")
        path = Path(os.path.expanduser(source.replace("\0", "\ufffd")))  # noqa: PTH111 - the method can raise.
        if self.cwd is None and not path.is_absolute() and not self.agent:
            raise UnreadableError("it is a relative path; give cwd too")
        return (self.cwd or Path("/")) / path

    def _admit(self, path: Path) -> Path:
        real = self.agent.access.admit(path) if self.agent else Path(os.path.realpath(path))
        if real == self.destination:
            raise UnreadableError("it is the folder that the sources go into; name what is new in it")
        if may_hold_credentials(path, real):
            raise UnreadableError("it may hold credentials; if it does not, give a copy another name")
        return real

    def _file(self, path: Path, real: Path) -> Document:
        if self.deadline and time.monotonic() > self.deadline:
            raise BadInputError("sources take too long to read in one request; use the cortexd command, or give fewer")
        document = read_document(
            real, _text(path), lambda done, total: self.progress(f"reading {path.name}", done, total), self.deadline
        )
        if not document.text.strip():
            advice = "; a scanned PDF needs OCR first" if document.form is DocumentFormat.PDF else ""
            raise UnreadableError(f"it has no text{advice}")
        return document

    def _files_below(self, folder: Path) -> list[Path]:
        files: list[Path] = []
        tree = os.walk(folder, onerror=lambda error: self._skip(error.filename, "it cannot be read"))
        for parent, folders, names in tree:
            if len(files) + len(self.skipped) + len(folders) + len(names) > MAX_FILES:
                raise UnreadableError(f"it holds over {MAX_FILES:,} files; name the folders that matter")
            folders[:] = [name for name in folders if self._is_wanted(Path(parent, name))]
            files += filter(self._is_wanted, (Path(parent, name) for name in names))
        return sorted(files, key=_reading_order)

    def _is_wanted(self, path: Path) -> bool:
        try:
            if path.name.startswith(".") or path.name in DEPENDENCY_FOLDERS:
                raise UnreadableError("it is hidden, or holds dependencies")
            if os.path.isdir(self._admit(path)) and path.is_symlink():  # noqa: PTH112
                raise UnreadableError("it is a link to a folder")
        except UnreadableError as error:
            self._skip(path, str(error))
            return False
        return True

    def _skip(self, path: Path | str, reason: str) -> None:
        self.skipped.append((_text(path), reason))


def _reading_order(path: Path) -> list[tuple[bool, list[int | str]]]:
    """A folder's introduction first, and chapter 2 before chapter 10."""
    return [(not part.startswith(("readme.", "index.")), _natural(part)) for part in map(str.lower, path.parts)]


def _natural(name: str) -> list[int | str]:
    return [int(piece) if position % 2 else piece for position, piece in enumerate(_DIGITS.split(name))]


def _text(path: Path | str) -> str:
    return path_text(os.path.normpath(path))
