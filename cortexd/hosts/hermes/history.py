"""Reading Hermes's session history in `state.db`, while Hermes writes it and whatever its schema version.

Each call opens the database read-only, waits briefly for a lock, and gives up at a deadline. A missing database has no
history; one that cannot be read raises `UnreadableError`.
"""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from cortexd.core.freshness import Dependencies
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.home import HISTORY_NAME
from cortexd.hosts.hermes.messages import HistoryMessage
from cortexd.hosts.hermes.roster import RosterEntry, SessionSnapshot, chat_digest
from cortexd.text.folding import is_unspaced

MAX_SESSIONS = 500
_SECONDS = 1.5
_UNLIMITED = -1
_LONGEST_MESSAGE = 16_000
_LONGEST_MATCH = 100_000
_INDEXED_CHARS = 8_192
_MAX_UNINDEXED = _MAX_RANKED = 2_000
_NEARBY_WORDS = 15
_MAX_ANCESTORS = 50
_MAX_EXCHANGES = 999
_SAID = "FROM messages m WHERE m.session_id = s.id AND m.role IN ('user', 'assistant') AND m.content != ''"
_NEEDED_COLUMNS = frozenset({"id", "session_id", "role", "content", "timestamp"})
_IS_SPOKEN = "m.role IN ('user', 'assistant') AND m.content != ''"
_IS_CONVERSATION = "m.role IN ('user', 'assistant', 'tool')"
# Read as a blob, so that a multi-part message does not end at its leading NUL. It is cut only after parsing.
_CONTENT = "CAST(m.content AS BLOB)"
_INDEXED_MESSAGES = "messages_fts f CROSS JOIN messages m ON m.id = f.rowid"
_BEST_FIRST, _NEWEST_FIRST = "bm25(messages_fts), m.id DESC", "f.rowid DESC"
_PARTS_PREFIX = "\0json:"
_SUMMARY_PREFIXES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY")
_TERMINALS = ("cli", "tui")
_SUBAGENT_SOURCES = ("subagent", "tool")

_EntryOf = Callable[[str], RosterEntry | None]


@dataclass(frozen=True, slots=True)
class Chat:
    """One conversation, through all its resets and compactions."""

    key: str
    """Hermes's session key, or the first session's id where there is no key, as in the terminal."""
    sessions: tuple[str, ...]
    platform: str | None = None


@dataclass(frozen=True, slots=True)
class PastSession:
    id: str
    platform: str | None
    title: str | None
    opening: str
    """The user's first message."""
    started: datetime
    messages: int


class History:
    def __init__(self, home: Path, seconds: float = _SECONDS) -> None:
        self._path, self._seconds = home / HISTORY_NAME, seconds

    def dependencies(self) -> Dependencies:
        """Dependencies that stay unchanged until Hermes next writes to the database."""
        dependencies = Dependencies()
        for suffix in ("", "-wal"):
            dependencies.observe_content(Path(f"{self._path}{suffix}"))
        return dependencies

    def signature(self) -> int | None:
        """A hash that changes when a session is created or deleted. Only indexes are read."""
        if not self._exists():
            return None
        with self._reading() as db:
            query = "SELECT (SELECT group_concat(id) FROM sessions), (SELECT total(started_at) FROM sessions)"
            return hash((self._path.stat().st_ino, *db.execute(query).fetchone()))

    def snapshot(self, known: Mapping[str, RosterEntry]) -> SessionSnapshot | None:
        """A snapshot of all sessions, or None if there has never been one. Those in `known` are not looked up again."""

        def all_entries(db: sqlite3.Connection, entry_of: _EntryOf) -> Iterator[RosterEntry | None]:
            # Two indexes answer this. One query would read past each session's system prompt.
            starts = dict(db.execute("SELECT rowid, CAST(started_at AS REAL) FROM sessions").fetchall())
            for row, name in db.execute("SELECT rowid, CAST(id AS TEXT) FROM sessions").fetchall():
                yield known[name] if name in known and known[name].started == starts[row] else entry_of(name)

        found = self._snapshot(all_entries, known)
        return found if found and (found.sessions or found.last_message) else None

    def snapshot_of(self, session_id: str) -> SessionSnapshot | None:
        """A snapshot with only that session, if Hermes has it."""
        return self._snapshot(lambda _, entry_of: [entry_of(session_id)], {})

    def chat_of(self, session_id: str) -> Chat:
        """The session's chat. If the history cannot say, the session is a chat of its own, which reveals the least."""
        with suppress(UnreadableError):
            if self._exists():
                return self._recorded_chat(session_id)
        return Chat(session_id, (session_id,))

    def sessions_under(self, key: str) -> tuple[str, ...]:
        """The sessions with a gateway's session key, or none if the history cannot be read."""
        with suppress(UnreadableError):
            if self._exists():
                with self._reading() as db:
                    return _sessions_under(db, key)
        return ()

    def sessions(self, limit: int, offset: int = 0) -> list[PastSession]:
        """The sessions that have messages, the most recently started first."""
        if not self._exists():
            return []
        with self._reading() as db:
            title = "title" if "title" in _columns(db, "sessions") else "NULL"
            query = f"""
                SELECT id, source, {title}, (SELECT {_CONTENT} {_SAID} AND m.role = 'user' ORDER BY m.id LIMIT 1),
                    started_at, (SELECT count(*) {_SAID})
                FROM sessions s WHERE EXISTS (SELECT 1 {_SAID}) ORDER BY started_at DESC LIMIT ? OFFSET ?
            """
            return [
                PastSession(
                    str(name), platform, title, _text(opening or b"")[:_LONGEST_MESSAGE], _time(started), messages
                )
                for name, platform, title, opening, started, messages in db.execute(query, (limit, offset))
            ]

    def session_starts(self) -> list[datetime]:
        """When each of the sessions that `sessions` lists began."""
        if not self._exists():
            return []
        with self._reading() as db:
            query = f"SELECT started_at FROM sessions s WHERE EXISTS (SELECT 1 {_SAID})"
            return [_time(started) for (started,) in db.execute(query)]

    def directories(self) -> list[Path]:
        """Where the latest sessions ran, the latest first."""
        if not self._exists():
            return []
        with self._reading() as db:
            if "cwd" not in _columns(db, "sessions"):
                return []
            rows = db.execute("SELECT CAST(cwd AS BLOB) FROM sessions ORDER BY rowid DESC LIMIT ?", (MAX_SESSIONS,))
            return list(dict.fromkeys(Path(os.fsdecode(cwd)) for (cwd,) in rows if cwd and cwd.startswith(b"/")))

    def latest_session(self, among: Sequence[str] | None = None) -> str | None:
        """The session with the newest message, among those given or all."""
        rows = self._select("m.session_id", among, "m.role = 'user'", (), 1)
        return str(rows[0][0]) if rows else None

    def recent(self, session_id: str, limit: int) -> list[HistoryMessage]:
        """The session's last user and assistant messages that have text, oldest first."""
        return self._messages([session_id], _IS_SPOKEN, (), limit)[::-1]

    def terminal_sessions(self) -> frozenset[str]:
        """The newest sessions held in the owner's terminal, where no session key joins them into a chat."""
        with suppress(UnreadableError):
            if self._exists():
                with self._reading() as db:
                    keyless = "session_key IS NULL" if "session_key" in _columns(db, "sessions") else "1"
                    query = f"SELECT id FROM sessions WHERE source IN (?, ?) AND {keyless} ORDER BY rowid DESC LIMIT ?"
                    return frozenset(found for (found,) in db.execute(query, (*_TERMINALS, MAX_SESSIONS)))
        return frozenset()

    def search(
        self, words: Sequence[Sequence[str]], sessions: Sequence[str] | None, limit: int, stressed: Sequence[str] = ()
    ) -> list[HistoryMessage]:
        """Messages that match groups of prefixes, in the given sessions or all, newest first.

        Up to `limit` come from each of several lists, so that no kind crowds out another. Of those with every group:
        the newest, the oldest and the best; and if these are few, the best with any. Then the same three lists of
        those with a `stressed` phrase near the first prefix of every group.
        """
        if not (words and self._exists()):
            return []
        groups = [f"({' OR '.join(map(_phrase, group))})" for group in words]
        every, numbers = " AND ".join(groups), set[int]()

        def matching(query: str, order: str, most: int = limit, roles: str = _IS_SPOKEN) -> list[int]:
            matches = f"messages_fts MATCH ? AND {roles}"
            rows = self._select("m.id", sessions, matches, (query,), most, _INDEXED_MESSAGES, order)
            return [number for (number,) in rows]

        def best(query: str) -> list[int]:
            """Ranking reads every match, so it is kept to the newest of them."""
            newest = matching(query, _NEWEST_FIRST, _MAX_RANKED)
            return newest and matching(query, _BEST_FIRST, roles=f"{_IS_SPOKEN} AND f.rowid >= {newest[-1]}")

        def add_each_list(query: str, roles: str) -> None:
            numbers.update(matching(query, _NEWEST_FIRST, roles=roles), matching(query, "f.rowid"), best(query))

        add_each_list(every, _IS_CONVERSATION)
        if len(numbers) < limit and groups[1:]:
            numbers.update(best(" OR ".join(groups)))
        if stressed:
            subject = " ".join(_phrase(group[0]) for group in words)
            add_each_list(" OR ".join(f'NEAR("{one}" {subject}, {_NEARBY_WORDS})' for one in stressed), _IS_SPOKEN)
        numbers |= self._unindexed(words, sessions, limit)
        chosen = f"m.id IN ({', '.join(map(str, numbers))})"
        return self._messages(sessions, chosen, (), len(numbers), longest=_LONGEST_MATCH)

    def transcript(self, session_id: str) -> list[HistoryMessage]:
        """All of the session, uncut and oldest first. Each tool call follows its message, with the role `call`."""
        return self._messages([session_id], _IS_CONVERSATION, (), _UNLIMITED, longest=None)[::-1]

    def _unindexed(self, words: Sequence[Sequence[str]], sessions: Sequence[str] | None, limit: int) -> set[int]:
        """Among the newest messages, the matches that Hermes's index cannot find.

        It takes a run of Chinese or Japanese for one word, and newer versions index only the start of a tool's result.
        """
        unspaced = [group[0] for group in words if is_unspaced(group[0])]
        wanted, has = unspaced or [group[0] for group in words], "instr(lower(m.content), ?)"
        is_long = f"m.role = 'tool' AND length(m.content) > {_INDEXED_CHARS}"
        matches = " OR ".join([has] * len(wanted)) if unspaced else " AND ".join([is_long, *[has] * len(wanted)])
        newest = self._select("m.id", sessions, "1", (), _MAX_UNINDEXED)
        condition = f"m.id >= {min(newest, default=(0,))[0]} AND {_IS_CONVERSATION} AND ({matches})"
        return {number for (number,) in self._select("m.id", sessions, condition, wanted, limit)}

    def _snapshot(
        self,
        choose: Callable[[sqlite3.Connection, _EntryOf], Iterable[RosterEntry | None]],
        known: Mapping[str, RosterEntry],
    ) -> SessionSnapshot | None:
        if not self._exists():
            return None
        with self._reading() as db:
            db.execute("BEGIN")  # One transaction, so that sessions and message numbers are consistent.
            present = _columns(db, "sessions")
            key, parent, source, ending = (
                name if name in present else "NULL"
                for name in ("session_key", "parent_session_id", "source", "end_reason")
            )
            query = f"""
                SELECT CAST(started_at AS REAL), {key}, {parent}, {source},
                    (SELECT {ending} FROM sessions WHERE id = {"NULL" if parent == "NULL" else f"s.{parent}"})
                FROM sessions s WHERE id = ?
            """
            entries = filter(None, choose(db, partial(_entry, db, query, dict(known))))
            sessions = tuple(sorted(entries, key=lambda entry: entry.id))
            [(first, last)] = db.execute("SELECT (SELECT min(id) FROM messages), (SELECT max(id) FROM messages)")
            if _columns(db, "sqlite_sequence"):
                [(last,)] = db.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'messages'")
            return SessionSnapshot(sessions, self._path.stat().st_ino, last or 0, first or (last or 0) + 1)

    def _recorded_chat(self, session_id: str) -> Chat:
        with self._reading() as db:
            present = _columns(db, "sessions")
            fields = ", ".join(
                name if name in present else "NULL" for name in ("session_key", "parent_session_id", "source")
            )
            lineage, key, platform = [session_id], None, None
            while "id" in present and len(lineage) < _MAX_ANCESTORS:
                row = db.execute(f"SELECT {fields} FROM sessions WHERE id = ?", lineage[-1:]).fetchone()
                key, parent, source = row or (None, None, None)
                platform = platform or source
                if key or not parent or parent in lineage:
                    break
                lineage.append(parent)
            same_key = _sessions_under(db, key) if key else ()
        return Chat(key or lineage[-1], tuple(dict.fromkeys([*lineage, *same_key])), platform)

    def _messages(
        self,
        sessions: Sequence[str] | None,
        condition: str,
        values: Sequence[str],
        limit: int,
        longest: int | None = _LONGEST_MESSAGE,
    ) -> list[HistoryMessage]:
        """Newest first. With no `longest`, they are uncut and come with their tool calls."""
        shortened = f"substr({_CONTENT}, 1, CASE WHEN m.content < ' ' THEN {2**20} ELSE {longest} END), NULL"
        fields = f"m.id, m.role, m.timestamp, {shortened if longest else f'{_CONTENT}, {{tool_calls}}'}"
        rows = self._select(fields, sessions, condition, values, limit)
        asked = self._select("m.id", sessions, "m.role = 'user'", (), _MAX_EXCHANGES) if rows else []
        messages = []
        for number, role, timestamp, content, calls in rows:
            at, exchanges_ago = _time(timestamp), sum(later > number for (later,) in asked)
            messages += [HistoryMessage("call", call, at, exchanges_ago) for call in reversed(_calls(calls))]
            if text := _text(content or b""):
                messages.append(HistoryMessage(role, text[:longest], at, exchanges_ago))
        return messages

    def _exists(self) -> bool:
        return os.path.isfile(self._path)  # noqa: PTH113 - the method can raise.

    def _select(
        self,
        fields: str,
        sessions: Sequence[str] | None,
        condition: str,
        values: Sequence[str],
        limit: int,
        table: str = "messages m",
        order: str = "m.id DESC",
    ) -> list[sqlite3.Row]:
        if not self._exists():
            return []
        with self._reading() as db:
            present = _columns(db, "messages")
            if missing := _NEEDED_COLUMNS - present:
                raise UnreadableError(f"its messages have no {min(missing)} column")
            conditions = [condition]
            if "active" in present:
                # A compacted message still counts; one that is inactive for another reason was undone.
                conditions.append(
                    "(m.active IS NOT 0 OR m.compacted = 1)" if "compacted" in present else "m.active IS NOT 0"
                )
            if "tool_name" in present:
                conditions.append("coalesce(m.tool_name, '') NOT LIKE 'cortex%'")
            if sessions is not None:
                among = f"session_id IN ({', '.join('?' * len(sessions))})"
                # The index alone then gives the order. Otherwise every message of a long chat is read and sorted.
                is_ordered = table == "messages m" and limit != _UNLIMITED
                conditions.append(f"m.id IN (SELECT id FROM messages WHERE {among})" if is_ordered else f"m.{among}")
            fields = fields.format(tool_calls="m.tool_calls" if "tool_calls" in present else "NULL")
            query = f"SELECT {fields} FROM {table} WHERE {' AND '.join(conditions)} ORDER BY {order} LIMIT ?"
            return db.execute(query, (*values, *(sessions or ()), limit)).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        deadline = time.monotonic() + self._seconds
        address, busy_seconds = f"{self._path.absolute().as_uri()}?mode=ro", min(self._seconds, _SECONDS) / 3
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=busy_seconds)) as db:
                db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
                yield db
        except sqlite3.Error as error:
            raise UnreadableError(f"state.db cannot be read ({error})") from error


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def _phrase(prefix: str) -> str:
    """A short one must be the whole word."""
    word = prefix.replace('"', "")
    return f'"{word}"*' if len(prefix) > 3 else f'"{word}"'


def _entry(
    db: sqlite3.Connection, query: str, seen: dict[str, RosterEntry], name: str, depth: int = 0
) -> RosterEntry | None:
    """A session's roster entry. Its chat is found as in `History.chat_of`."""
    row = db.execute(query, (name,)).fetchone()
    if row is None:
        return None
    started, key, parent_id, source, parents_ending = row
    parent = None
    if parent_id and depth < _MAX_ANCESTORS:
        parent = seen.get(parent_id) or _entry(db, query, seen, parent_id, depth + 1)
    chat, first_id = None, None
    if source not in _SUBAGENT_SOURCES:
        chat = parent.chat if parent and not key else chat_digest(str(key or name))
        first_id = parent.first_id or parent.id if parent and parents_ending == "compression" else None
    seen[name] = RosterEntry(name, started or 0.0, chat, first_id)
    return seen[name]


def _sessions_under(db: sqlite3.Connection, key: str) -> tuple[str, ...]:
    query = "SELECT id FROM sessions WHERE session_key = ? ORDER BY rowid DESC LIMIT ?"
    return tuple(found for (found,) in db.execute(query, (key, MAX_SESSIONS)))


def _text(content: bytes) -> str:
    """A message with an image is stored as JSON parts. Summaries only repeat other messages."""
    text = content.decode(errors="replace")
    if text.startswith(_PARTS_PREFIX):
        try:
            parts = json.loads(text.removeprefix(_PARTS_PREFIX))
            text = "\n".join(part["text"] for part in parts if isinstance(part, dict) and "text" in part)
        except (ValueError, TypeError, RecursionError):
            return ""
    return "" if text.startswith(_SUMMARY_PREFIXES) else text.strip()


def _calls(stored: str | None) -> list[str]:
    try:
        functions = [call.get("function", call) for call in json.loads(stored or "[]")]
        return [f"{function['name']} {function.get('arguments', '')}".strip() for function in functions]
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
        return [str(stored)]


def _time(timestamp: object) -> datetime:
    return datetime.fromtimestamp(timestamp if isinstance(timestamp, int | float) and 0 < timestamp < 2**33 else 0, UTC)
