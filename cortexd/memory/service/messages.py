"""What the memory routes are asked, and what they answer."""

from typing import Annotated

from msgspec import Meta, Struct

from cortexd.core.dispatch import PathText, Request, SearchPath, SessionId
from cortexd.hosts.agents import Agent
from cortexd.hosts.hermes.memory_format import LOADED_FILES, MemoryFile
from cortexd.memory import report
from cortexd.memory.losses import Loss
from cortexd.memory.notes import AgentNote
from cortexd.memory.refusals import Write
from cortexd.memory.staleness import Stale


class EnvironmentRequest(Request, frozen=True, kw_only=True):
    search_path: SearchPath | None = None
    """The agent's PATH. A request with none of these three fields uses those last sent."""
    cwd: PathText | None = None
    """The project, from which no program is run."""
    sandboxed: bool = False
    """The agent's terminal is elsewhere, whatever its config says."""


class MemoryRequest(EnvironmentRequest, frozen=True, kw_only=True):
    staleness: bool = False
    """Also look at checkpoints and skills."""
    agent: Agent = Agent.HERMES
    agent_home: PathText | None = None
    """For an agent other than Hermes, if its folder is not where the daemon's environment has it."""


class Fullness(Struct, frozen=True):
    file: str
    path: str
    chars: int
    limit: int
    share: float
    """Of its limit, or of its limit on lines if that is nearer."""
    notice: str | None
    """Why the file could not be read as it is, or was not checked in full."""


class MemoryReply(Struct, frozen=True):
    entries: tuple[report.Entry, ...]
    """In file order."""
    files: tuple[Fullness, ...]
    stale: tuple[Stale, ...] | None
    """Null unless `staleness` was asked for."""
    archived: tuple[report.Entry, ...]
    """Oldest first."""
    losses: tuple[Loss, ...]
    notices: tuple[str, ...]
    """What could not be read or found, and flagged text that is in no entry."""
    is_read_only: bool


class NotesRequest(EnvironmentRequest, frozen=True, kw_only=True):
    message: str = ""
    arguments: str = ""
    """Of a tool call, in place of a message."""
    memories: tuple[MemoryFile, ...] = LOADED_FILES
    """The files that this agent loads."""
    session_id: SessionId | None = None


class NotesReply(Struct, frozen=True):
    notes: tuple[AgentNote, ...]
    """For the model, the most pressing first."""
    losses: tuple[Loss, ...]


class ArchiveRequest(Request, frozen=True, kw_only=True):
    writes: Annotated[tuple[Write, ...], Meta(max_length=200)]
    """One turn's, in order."""


class ArchiveReply(Struct, frozen=True):
    archived: tuple[MemoryFile, ...]
    """For each fact that is new in the archive, the file that had no room for it."""


class MemoryCommandRequest(EnvironmentRequest, frozen=True, kw_only=True):
    args: Annotated[str, Meta(max_length=20_000)] = ""
    chat: Annotated[str, Meta(max_length=512)] = ""
    """Only the chat that was shown a change can agree to it."""


class MemoryCommandReply(Struct, frozen=True):
    text: str


class CheckpointRequest(Request, frozen=True):
    note: str | None = None
    """Give this, or a `session_id` with its last exchange."""
    session_id: SessionId | None = None
    user_message: str | None = None
    assistant_response: str | None = None
    interrupted: bool = False
    cwd: PathText | None = None


class CheckpointReply(Struct, frozen=True):
    """Both are null for a session when `memory.automatic_checkpoints` is off."""

    path: str | None
    recovery: str | None
