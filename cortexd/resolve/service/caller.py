"""Who is asking, and so what they may be shown."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.history import Chat
from cortexd.memory.ledger import LedgerRecord
from cortexd.resolve.service.project_folder import ProjectFolder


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
    """Scans and masks. A text passes through it whole, before any part is served."""
    records: Callable[[], list[LedgerRecord]]
    """The memory entries that the caller may see, archived ones included."""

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
