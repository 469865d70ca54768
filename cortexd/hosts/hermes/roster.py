"""The sessions seen in each Hermes home. Hermes does not record deletions, so they are found by comparing with this.

A roster is a file of JSON lines in the state folder, with ids and times but no text. The first line is a snapshot of
all of `state.db`, and each later one adds a session that a request has named since.
"""

import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from cortexd.core.files import folder_lock, write_atomically
from cortexd.core.freshness import stamp
from cortexd.core.store import decoded
from cortexd.text.digest import digest

MAX_HOMES = 200


class RosterEntry(Struct, frozen=True, array_like=True):
    id: str
    started: float
    chat: str | None
    """The `chat_digest` of its chat. None for a subagent's session."""
    first_id: str | None
    """The id of the session that this one continues after compression. The plugin keeps using that id."""


class SessionSnapshot(Struct, frozen=True):
    sessions: tuple[RosterEntry, ...]
    inode: int
    last_message: int
    """The highest number that a message has ever had. A deletion does not lower it."""
    first_message: int
    """The lowest number that a message still has, or else the next one."""


class _Line(Struct, frozen=True):
    home: bytes
    snapshot: SessionSnapshot = msgspec.field(name="census")


@dataclass(frozen=True, slots=True)
class Roster:
    full: SessionSnapshot
    added: tuple[SessionSnapshot, ...]

    def entries(self) -> dict[str, RosterEntry]:
        """By id, each as it was first seen."""
        return {entry.id: entry for snapshot in (*reversed(self.added), self.full) for entry in snapshot.sessions}

    def deleted_by(self, now: SessionSnapshot) -> set[RosterEntry]:
        """The sessions missing from `now`, if it is the same database later on. A reused id is a new session."""
        present = {(entry.id, entry.started) for entry in now.sessions}
        if now.last_message < max(snapshot.last_message for snapshot in (self.full, *self.added)):
            return set()  # A new database, or an older backup.
        has_survivor = any((entry.id, entry.started) in present for entry in self.full.sessions)
        # A new file often gets the old one's inode, but its messages are numbered from 1.
        was_emptied = now.inode == self.full.inode and now.first_message > max(self.full.last_message, 1)
        if not (has_survivor or was_emptied):
            return set()
        return {entry for entry in self.entries().values() if (entry.id, entry.started) not in present}


class DeletedSessions:
    """Decides whether a stored record belongs to a deleted session. Times are in seconds since the epoch."""

    def __init__(self, sessions: Collection[RosterEntry], living: Iterable[RosterEntry]) -> None:
        self.sessions = frozenset(sessions)
        self.ids = frozenset(entry.id for entry in sessions)
        self._by_name: dict[str, list[RosterEntry]] = defaultdict(list)
        self._by_chat: dict[str | None, list[RosterEntry]] = defaultdict(list)
        for entry in sorted({*sessions, *living}, key=_start):
            self._by_name[entry.id].append(entry)
            if entry.first_id:
                self._by_name[entry.first_id].append(entry)
            self._by_chat[entry.chat].append(entry)

    def names(self) -> set[str]:
        """The session ids whose latest user is a deleted session."""
        return {name for name, entries in self._by_name.items() if entries[-1].id in self.ids}

    def had_name(self, session_id: str, at: float) -> bool:
        entries = self._by_name.get(session_id, [])
        return bool(entries) and (_current(entries, at) or entries[0]) in self.sessions

    def had_key(self, key: str, at: float) -> bool:
        """For a record with only a session key, which in the terminal is the session's id."""
        return self.had_name(key, at) if key in self._by_name else self.had_chat(chat_digest(key), at, at)

    def had_chat(self, chat: str, start: float, end: float) -> bool:
        """Whether a deleted session was the chat's current one at any time from `start` to `end`."""
        entries = self._by_chat.get(chat, [])
        later = entries[bisect_right(entries, start, key=_start) : bisect_right(entries, end, key=_start)]
        return not self.sessions.isdisjoint([_current(entries, start), *later])


class Rosters:
    """The roster files. Writing can raise `OSError`; a roster that cannot be read counts as absent."""

    def __init__(self, state: Path) -> None:
        self._folder = state / "rosters"

    def path(self, home: Path) -> Path:
        return self._folder / f"{digest(str(home))[:24]}.jsonl"

    def homes(self) -> list[Path]:
        firsts = (next(_lines(path), None) for path in self._oldest_first())
        return [Path(os.fsdecode(line.home)) for line in firsts if line]

    def load(self, home: Path) -> Roster | None:
        snapshots = [line.snapshot for line in _lines(self.path(home))]
        return Roster(snapshots[0], tuple(snapshots[1:])) if snapshots else None

    def add(self, home: Path, snapshot: SessionSnapshot) -> None:
        """Append to an existing roster."""
        with folder_lock(self._folder), self.path(home).open("r+b") as file:
            file.seek(0, os.SEEK_END)
            file.write(_encoded(home, snapshot))

    def replace(self, home: Path, old: Roster | None, snapshot: SessionSnapshot) -> Hashable:
        """Sessions added since `old` was loaded are kept. Returns the file's stamp if it holds only `snapshot`."""
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with folder_lock(self._folder):
            current = self.load(home)
            if current and (old is None or current.full != old.full):
                return None  # Another thread or process was quicker.
            since = current.added[len(old.added) :] if current and old else ()
            write_atomically(self.path(home), b"".join(_encoded(home, one) for one in (snapshot, *since)))
            for path in self._oldest_first()[:-MAX_HOMES]:
                path.unlink()
            return None if since else stamp(self.path(home))

    def _oldest_first(self) -> list[Path]:
        with suppress(OSError):
            return sorted(self._folder.glob("*.jsonl"), key=lambda path: path.stat().st_mtime)
        return []


def chat_digest(key: str) -> str:
    """A session key can hold a phone number, so only its digest is stored. Recorded chains use the same digest."""
    return digest(key)[:16]


def _start(entry: RosterEntry) -> float:
    return entry.started


def _current(entries: list[RosterEntry], at: float) -> RosterEntry | None:
    begun = bisect_right(entries, at, key=_start)
    return entries[begun - 1] if begun else None


def _encoded(home: Path, snapshot: SessionSnapshot) -> bytes:
    """The line break comes first, so that a partly written line corrupts no other."""
    return b"\n" + msgspec.json.encode(_Line(os.fsencode(home), snapshot))


def _lines(path: Path) -> Iterator[_Line]:
    """Yields nothing if the first line is corrupt, since no later one is a full snapshot."""
    with suppress(OSError), path.open("rb") as file:
        lines = (decoded(text, _Line) for text in file if text.strip())
        if first := next(lines, None):
            yield first
            yield from filter(None, lines)
