"""What the plugin has put into each session, kept in the Hermes home.

It is kept here and not in the daemon, because a session's bytes must stay the same while the daemon is away.
"""

import hashlib
import json
import os
import tempfile
import threading
from collections import OrderedDict
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

FOLDER = "cortexd"
MAX_STORED = 1_000
_MAX_IN_MEMORY = 128


@dataclass
class Swap:
    ours: str
    theirs: str
    """Hermes's own text, as last found in its prompt. Empty when it has none."""


@dataclass
class Hint:
    call_id: str
    text: str
    paths: list[str]
    """The files that the daemon gave or listed in it."""
    is_anchored: bool = False
    listed: list[str] = field(default_factory=list)
    """The files of which it gives only the path."""
    cuts: dict[str, str] = field(default_factory=dict)
    """By path, the lines that were omitted."""


@dataclass
class Session:
    id: str
    """As the daemon knows it. Compression may give the session another id in Hermes."""
    cwd: str | None = None
    """None when the session began without the daemon: it then keeps Hermes's own context and hints."""
    project: str | None = None
    """The project in hand, once its tools have worked in another than that of `cwd`."""
    soul: Swap | None = None
    context: Swap | None = None
    prompt: str = ""
    """A fingerprint of the prompt in which the swaps were last found."""
    hints: list[Hint] = field(default_factory=list)
    hermes_hints: list[str] = field(default_factory=list)
    edits: list[str] = field(default_factory=list)
    """The notes on edited files so far."""
    notes: int = 0
    """The daemon's count of those, as last received."""
    tries: dict[str, int] = field(default_factory=dict)
    """By fingerprint, how often each note that is not yet in the history has been sent."""
    unchecked: list[str] = field(default_factory=list)
    """The loaded files that have not been searched for dead references."""
    drift_notes: list[str] = field(default_factory=list)
    memories: list[str] | None = None
    """The memory files in its prompt, as of its last turn."""
    is_owed_notice: bool = False
    """It began without the daemon, and the chat has not been told."""


class Sessions:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: OrderedDict[Path, Session] = OrderedDict()

    def find(self, home: Path, session_id: str, *, reread: bool = False) -> Session | None:
        """`reread` at the start of a turn, since a terminal and the gateway may take turns at one session."""
        path = record_path(home, session_id)
        with self._lock:
            stored = _read(path) if reread or path not in self._open else None
            if session := stored or self._open.get(path):
                self._remember(path, session)
            return session

    def save(self, home: Path, session_id: str, session: Session) -> None:
        """Sessions with no project context, such as cron's and subagents', are short and many, and stay in memory."""
        path = record_path(home, session_id)
        with self._lock:
            self._remember(path, session)
            if session.cwd and not session.context:
                return
            is_new = not path.exists()
            try:
                write_json(path, asdict(session))
            except OSError:
                path.unlink(missing_ok=True)  # An older record must not outrank the one in memory.
                return
        if is_new:
            _prune(path.parent)

    def _remember(self, path: Path, session: Session) -> None:
        self._open[path] = session
        self._open.move_to_end(path)
        if len(self._open) > _MAX_IN_MEMORY:
            self._open.popitem(last=False)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
    try:
        with os.fdopen(descriptor, "w") as file:
            json.dump(value, file)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def record_path(home: Path, session_id: str) -> Path:
    return home / FOLDER / "sessions" / f"{fingerprint(session_id)}.json"


def _read(path: Path) -> Session | None:
    try:
        stored = json.loads(path.read_bytes())
        swaps = {name: stored[name] and Swap(**stored[name]) for name in ("soul", "context")}
        known: dict[str, Any] = {one.name: stored[one.name] for one in fields(Session) if one.name in stored}
        known |= swaps | {"hints": [Hint(**hint) for hint in stored["hints"]]}
        session = Session(**known)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    with suppress(OSError):
        path.touch()  # Pruning goes by last use.
    return session


def _prune(folder: Path) -> None:
    with suppress(OSError):
        for path in sorted(folder.glob("*.json"), key=lambda path: path.stat().st_mtime)[:-MAX_STORED]:
            path.unlink()
