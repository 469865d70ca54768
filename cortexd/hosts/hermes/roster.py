"""Which sessions a Hermes home has been seen to have. Hermes leaves no mark of a deletion, so only this can prove one.

A roster is a file of JSON lines in the state folder, with ids and times but no text. The first line is a census of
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
    """As `chat_digest` gives it. None for a subagent's session."""
    first_id: str | None
    """Of the session that this one continues after compression, under which the plugin goes on asking."""


class Census(Struct, frozen=True):
    sessions: tuple[RosterEntry, ...]
    inode: int
    last_message: int
    """The highest number that a message has ever had. A deletion does not lower it."""
    first_message: int
    """The lowest number that a message still has, or else the next one."""


class _Line(Struct, frozen=True):
    home: bytes
    census: Census


@dataclass(frozen=True, slots=True)
class Roster:
    whole: Census
    added: tuple[Census, ...]

    def entries(self) -> dict[str, RosterEntry]:
        """By id, each as it was first seen."""
        return {entry.id: entry for census in (*reversed(self.added), self.whole) for entry in census.sessions}

    def deleted_by(self, now: Census) -> set[RosterEntry]:
        """None unless `now` is of the same database, later on. An id that Hermes has used again is a new session."""
        present = {(entry.id, entry.started) for entry in now.sessions}
        if now.last_message < max(census.last_message for census in (self.whole, *self.added)):
            return set()  # A new database, or an older backup.
        has_survivor = any((entry.id, entry.started) in present for entry in self.whole.sessions)
        # A new file often gets the old one's inode, but its messages are numbered from 1.
        was_emptied = now.inode == self.whole.inode and now.first_message > max(self.whole.last_message, 1)
        if not (has_survivor or was_emptied):
            return set()
        return {entry for entry in self.entries().values() if (entry.id, entry.started) not in present}


class Deleted:
    """Whether something that was kept belongs to a deleted session. Times are in seconds since the epoch."""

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
        """The ids under which a deleted session was the last to ask."""
        return {name for name, entries in self._by_name.items() if entries[-1].id in self.ids}

    def had_name(self, session_id: str, at: float) -> bool:
        entries = self._by_name.get(session_id, [])
        return bool(entries) and (_current(entries, at) or entries[0]) in self.sessions

    def had_key(self, key: str, at: float) -> bool:
        """For a record with only a session key, which in the terminal is the session's id."""
        return self.had_name(key, at) if key in self._by_name else self.had_chat(chat_digest(key), at, at)

    def had_chat(self, chat: str, start: float, end: float) -> bool:
        """At some time between the two."""
        entries = self._by_chat.get(chat, [])
        later = entries[bisect_right(entries, start, key=_start) : bisect_right(entries, end, key=_start)]
        return not self.sessions.isdisjoint([_current(entries, start), *later])


def chat_digest(key: str) -> str:
    """A key can hold a phone number. Recorded chains name their chat in the same way."""
    return digest(key)[:16]


class Rosters:
    """Writing raises `OSError`. A roster that cannot be read is none."""

    def __init__(self, state: Path) -> None:
        self._folder = state / "rosters"

    def path(self, home: Path) -> Path:
        return self._folder / f"{digest(str(home))[:24]}.jsonl"

    def homes(self) -> list[Path]:
        firsts = (next(_lines(path), None) for path in self._oldest_first())
        return [Path(os.fsdecode(line.home)) for line in firsts if line]

    def load(self, home: Path) -> Roster | None:
        censuses = [line.census for line in _lines(self.path(home))]
        return Roster(censuses[0], tuple(censuses[1:])) if censuses else None

    def add(self, home: Path, census: Census) -> None:
        """To a roster that exists."""
        with folder_lock(self._folder), self.path(home).open("r+b") as file:
            file.seek(0, os.SEEK_END)
            file.write(_encoded(home, census))

    def replace(self, home: Path, old: Roster | None, census: Census) -> Hashable:
        """What has been added since `old` was loaded stays. Gives the file's stamp if it holds `census` alone."""
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with folder_lock(self._folder):
            current = self.load(home)
            if current and (old is None or current.whole != old.whole):
                return None  # Another thread or process was quicker.
            since = current.added[len(old.added) :] if current and old else ()
            write_atomically(self.path(home), b"".join(_encoded(home, one) for one in (census, *since)))
            for path in self._oldest_first()[:-MAX_HOMES]:
                path.unlink()
            return None if since else stamp(self.path(home))

    def _oldest_first(self) -> list[Path]:
        with suppress(OSError):
            return sorted(self._folder.glob("*.jsonl"), key=lambda path: path.stat().st_mtime)
        return []


def _start(entry: RosterEntry) -> float:
    return entry.started


def _current(entries: list[RosterEntry], at: float) -> RosterEntry | None:
    begun = bisect_right(entries, at, key=_start)
    return entries[begun - 1] if begun else None


def _encoded(home: Path, census: Census) -> bytes:
    """The line break comes first, so that a torn line spoils no other."""
    return b"\n" + msgspec.json.encode(_Line(os.fsencode(home), census))


def _lines(path: Path) -> Iterator[_Line]:
    """Nothing if the first line is garbled, since no later one is a whole census."""
    with suppress(OSError), path.open("rb") as file:
        lines = (decoded(text, _Line) for text in file if text.strip())
        if first := next(lines, None):
            yield first
            yield from filter(None, lines)
