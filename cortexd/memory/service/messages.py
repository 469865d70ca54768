"""What the memory routes are asked, and what they answer."""

from typing import Annotated

from msgspec import Meta, Struct

from cortexd.core.dispatch import PathText, Request, SessionId
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory import report
from cortexd.memory.staleness import Stale


class MemoryRequest(Request, frozen=True):
    search_path: Annotated[str, Meta(max_length=32_768)] | None = None
    cwd: PathText | None = None
    sandboxed: bool = False
    staleness: bool = False


class Fullness(Struct, frozen=True):
    file: MemoryFile
    path: str
    chars: int
    limit: int
    notice: str | None


class MemoryReply(Struct, frozen=True):
    entries: tuple[report.Entry, ...]
    files: tuple[Fullness, ...]
    stale: tuple[Stale, ...] | None
    """Null unless `staleness` was asked for."""


class CheckpointRequest(Request, frozen=True):
    note: str | None = None
    session_id: SessionId | None = None
    user_message: str | None = None
    assistant_response: str | None = None
    interrupted: bool = False
    cwd: PathText | None = None


class CheckpointReply(Struct, frozen=True):
    """Both are null for a session when `memory.automatic_checkpoints` is off."""

    path: str | None
    recovery: str | None
