"""Who is asking, so what they may be shown, and what the searches for them left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cortexd.core.folders import FileTree
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.file_access import AccessDeniedError
from cortexd.hosts.hermes.history import Chat
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.resolve.service.project_folder import ProjectFolder
from cortexd.text.paths import path_text
from cortexd.text.wording import first_few

_Thing = TypeVar("_Thing")

_MAX_SAID = 4


@dataclass(frozen=True, slots=True)
class Caller:
    """The owner, or with a `chat` the agent, which serves whoever is chatting and gets no more than it has already."""

    home: Path
    cwd: Path | None
    wiki: str | None
    search_path: str
    session_id: str | None
    chat: Chat | None
    is_sandboxed: bool
    """The agent's terminal is a container or another host, about which this machine proves nothing."""
    project: ProjectFolder | None
    clean: Callable[[str], str]
    """Scans and masks. All text passes through it as it is read, before anything cuts it."""
    memories: tuple[MemoryFile, ...]
    """The memory files that the caller may see, with what was archived from them."""

    @property
    def chat_key(self) -> str | None:
        return self.chat.key if self.chat else None

    @property
    def place(self) -> str | None:
        """What a record holds for. What was seen on this machine is not for a sandboxed agent, even at second hand."""
        if not self.may_read_files:
            return "sandbox"
        return str(self.project.root) if self.project else None

    @property
    def may_read_files(self) -> bool:
        return self.chat is None or not self.is_sandboxed

    def required_project(self) -> ProjectFolder:
        if self.project is None:
            raise UnreadableError("a home is not a project" if self.cwd else "no project was given as cwd")
        return self.project


class Omissions:
    def __init__(self) -> None:
        self._reasons: list[str] = []

    def add(self, reason: str) -> None:
        if reason not in self._reasons:
            self._reasons.append(reason)

    def first(self, most: int, things: Sequence[_Thing], called: str) -> Sequence[_Thing]:
        if len(things) > most:
            self.add(f"only {most:,} {called} were read")
        return things[:most]

    def head(self, most: int, text: str, where: str) -> str:
        return text[: len(self.first(most, text, f"characters of {where}"))]

    def read(self, path: Path, where: str, read: Callable[[Path], str]) -> str:
        """Empty when it cannot be read. A file that is not the caller's to read is not even named."""
        try:
            return read(path)
        except (AccessDeniedError, MissingError):
            return ""
        except UnreadableError as reason:
            self.add(f"{where} was not read ({reason})")
            return ""

    def paths_in(self, tree: FileTree) -> list[str]:
        if tree.unfinished:
            self.add(f"not every name was read in {path_text(first_few(tree.unfinished, 3))}")
        return tree.paths

    @property
    def remark(self) -> str:
        said = first_few(self._reasons, _MAX_SAID, separator="; ")
        return said and f"The search was cut short: {said}."
