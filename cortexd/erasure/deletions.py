"""When Hermes deletes a session, cortexd's copies of it go too.

Hermes has no hook for this. So each session that it is seen to have goes on a roster, and the roster is compared with
`state.db` at each sweep and before any copy is shown. A session leaves the roster only when all its copies are gone,
so a deletion that is interrupted, or made while cortexd is not running, is finished later.
"""

import os
import re
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum
from functools import partial
from pathlib import Path

from cachetools import LRUCache

from cortexd.core.background_tasks import BackgroundTasks
from cortexd.core.dispatch import Shared
from cortexd.core.files import read_bytes, write_atomically
from cortexd.core.freshness import Dependencies, stamp
from cortexd.core.health import Concern
from cortexd.core.locks import Locks
from cortexd.core.store import StoreError
from cortexd.erasure import rows
from cortexd.errors import CortexdError, UnavailableError
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.home import memories_folder
from cortexd.hosts.hermes.memories import hermes_lock
from cortexd.hosts.hermes.plugin.sessions import record_path
from cortexd.hosts.hermes.roster import MAX_HOMES, Census, Deleted, RosterEntry, Rosters
from cortexd.memory.service.checkpoints import erase_checkpoints
from cortexd.resolve.answer.records import CHAINS_FILE, CONFLICTS_FILE, ChainRecord, newest_first
from cortexd.routing.service import audit
from cortexd.routing.service.decision_log import audit_path
from cortexd.routing.settings import RouterSettings
from cortexd.text.wording import count

_SECTION_START = re.compile(r"^(?=##? )", re.MULTILINE)
_CHAT = re.compile(r"chat (\w+),")
_FROM_A_CHAT = r"\[(?:SH|U)\b|\[M\b[^\]]*\] (?:checkpoints/session-|SESSION_RECOVERY)"
_QUOTES_A_CHAT = re.compile(rf"(?:\d+\.|-) (?:{_FROM_A_CHAT})(?!.* → (?:nothing$|Not checked))")
_MINUTE = 60


_MAX_SIGHTINGS = 1_000
_SIGHTING_SECONDS = 0.3
_CENSUS_SECONDS = 20


def erase_chains(home: Path, deleted: Deleted) -> None:
    """A record names its chat and minute, not its session. Raises `CortexdError` or `OSError`."""
    gone: set[tuple[str, str | None]] = set()
    for path in (memories_folder(home) / name for name in (CHAINS_FILE, CONFLICTS_FILE)):
        if not os.path.isfile(path):  # noqa: PTH113 - the method can raise.
            continue
        with hermes_lock(path):
            sections, kept = _SECTION_START.split(read_bytes(path).decode(errors="surrogateescape")), []
            of_chains = gone.copy()
            for section in sections:
                record = next(iter(newest_first(section)), None)
                if record and (_is_of(record, deleted) or (record.when, record.scope) in of_chains):
                    gone.add((record.when, record.scope))
                else:
                    kept.append(section)
            if kept != sections:
                write_atomically(path, "".join(kept).encode(errors="surrogateescape"))


def _is_of(record: ChainRecord, deleted: Deleted) -> bool:
    chat = _CHAT.match(record.scope or "")
    try:
        minute = datetime.strptime(record.when, "%Y-%m-%d %H:%M UTC").replace(tzinfo=UTC).timestamp()
    except ValueError:
        return False
    # A later session of the chat can have found its answer in the deleted one.
    may_quote = any(_QUOTES_A_CHAT.match(line) for lines in record.parts.values() for line in lines)
    return chat is not None and deleted.had_chat(chat[1], 0 if may_quote else minute, minute + _MINUTE)


class Copies(Enum):
    STORE = "the store"
    AUDIT = "the router's audit"
    CHECKPOINTS = "checkpoints"
    CHAINS = "recorded chains"
    PLUGIN_RECORDS = "the plugin's records"


@dataclass(slots=True)
class _Home:
    unchanged: Dependencies | None = None
    signature: int | None = None
    roster_stamp: Hashable = None
    """With the signature of Hermes's sessions, as of when the two last agreed."""
    erased: frozenset[RosterEntry] = frozenset()
    """Those that nothing can show any more, though the store may not be scrubbed yet."""
    failures: dict[Copies, str] = field(default_factory=dict)


class Deletions:
    def __init__(self, shared: Shared, router_settings: Callable[[Path], RouterSettings]) -> None:
        self._shared = shared
        self._rosters = Rosters(shared.store.path.parent)
        self._erasers = {
            Copies.STORE: lambda home, deleted: rows.erase(shared.store, home, deleted),
            Copies.AUDIT: lambda home, deleted: _erase_audit(home, router_settings(home), deleted),
            Copies.CHECKPOINTS: lambda home, deleted: erase_checkpoints(home, deleted.ids),
            Copies.CHAINS: erase_chains,
            Copies.PLUGIN_RECORDS: _erase_plugin_records,
        }
        self._lock, self._looking = threading.Lock(), Locks()
        self._homes = LRUCache[Path, _Home](MAX_HOMES)
        self._has_all_homes = False
        self._sightings = LRUCache[tuple[Path, str], Dependencies](_MAX_SIGHTINGS)
        """Each holds while the session need not be looked up again."""
        self._forgotten = LRUCache[tuple[Path, str], RosterEntry](_MAX_SIGHTINGS)
        self._background_tasks = BackgroundTasks[Path](catch_up=self._sweep_home)

    def witness(self, home: Path, session_id: str) -> None:
        """Put a session on the roster before a copy is made of it, since it may be deleted before the next sweep."""
        key, history = (home, session_id), History(home, _SIGHTING_SECONDS)
        with self._lock:
            sighting, forgotten = self._sightings.get(key), self._forgotten.get(key)
        if sighting is not None and sighting.are_unchanged():
            return
        sighting = history.dependencies()
        with suppress(CortexdError, OSError):
            if (census := history.census_of(session_id)) and (census.sessions or forgotten):
                self._home(home)
                # A request can arrive after its session was deleted, as the last checkpoint of one does.
                self._enrol(home, history, census, forgotten)
                sighting = Dependencies()
            with self._lock:
                self._sightings[key] = sighting

    def before_showing(self, home: Path, *shown: Copies) -> None:
        """Erase what has been deleted, and raise `UnavailableError` if any remains among `shown`."""
        failures = self._look(home, is_awaited=True)
        if causes := [failures[copies] for copies in shown if copies in failures]:
            raise UnavailableError(f"{causes[0]}; mend that and ask again")

    def before_showing_decisions(self, home: Path) -> None:
        self.before_showing(home, Copies.STORE, Copies.AUDIT)

    def before_showing_journal(self) -> None:
        """One journal serves every home. A home that hangs is passed over, since the journal tells of such faults."""
        BackgroundTasks[Path](catch_up=self.before_showing).run(self._all_homes(), self.before_showing)

    def sweep(self) -> None:
        self._background_tasks.run(self._all_homes(), self._sweep_home)

    def _sweep_home(self, home: Path) -> None:
        self._look(home, is_awaited=False)

    def _enrol(self, home: Path, history: History, census: Census, forgotten: RosterEntry | None) -> None:
        if self._rosters.path(home).exists():
            sessions = census.sessions or tuple(filter(None, [forgotten]))
            self._rosters.add(home, Census(sessions, census.inode, census.last_message, census.first_message))
        elif whole := history.census({}):
            self._rosters.replace(home, None, whole)
            self._rosters.add(home, census)  # In case an earlier census was saved meanwhile.

    def _home(self, home: Path) -> _Home:
        with self._lock:
            return self._homes.setdefault(home, _Home())

    def _all_homes(self) -> list[Path]:
        if not self._has_all_homes:
            with suppress(StoreError):
                for home in (*rows.homes(self._shared.store), *self._rosters.homes()):
                    self._home(home)
                self._has_all_homes = True
        self._home(self._shared.default_home)
        with self._lock:
            return list(self._homes)

    def _look(self, home: Path, *, is_awaited: bool) -> dict[Copies, str]:
        """Why copies remain that could be shown. Most looks end at three `stat` calls, or at one small query."""
        state, history, roster = self._home(home), History(home, _CENSUS_SECONDS), self._rosters.path(home)
        with self._looking[home]:
            if state.unchanged is not None and state.unchanged.are_unchanged():
                return state.failures
            unchanged = history.dependencies()
            roster_stamp = unchanged.observe(stamp, roster)
            with suppress(CortexdError, OSError):  # Nothing can be told just now, so nothing is deleted.
                signature = history.signature()
                if (signature, roster_stamp) != (state.signature, state.roster_stamp):
                    state.signature, state.roster_stamp = None, roster_stamp
                    if not self._reconcile(home, history, state, is_awaited=is_awaited):
                        return state.failures
                state.unchanged, state.signature = unchanged, signature
            return state.failures

    def _reconcile(self, home: Path, history: History, state: _Home, *, is_awaited: bool) -> bool:
        """Whether the roster now agrees with Hermes."""
        roster = self._rosters.load(home)  # First, so that no session on it is newer than the census.
        now = history.census(roster.entries() if roster else {})
        if now is None:
            return True
        gone = roster.deleted_by(now) if roster else set()
        if gone and not self._erase(home, Deleted(gone, now.sessions), state, is_awaited=is_awaited):
            return False
        state.erased, state.failures = frozenset(), {}
        self._shared.health.report(Concern.DELETION_UNFINISHED, None, str(home))
        if roster is None or roster.added or roster.whole != now:
            state.roster_stamp = self._rosters.replace(home, roster, now)
        with self._lock:
            for entry in gone:
                self._sightings.pop((home, entry.id), None)
                self._forgotten[home, entry.id] = entry
        if gone:
            message = f"Hermes has deleted {count(len(gone), 'session')}, so cortexd's copies are gone too"
            self._shared.journal.record("sessions_deleted", message, home=home, sessions=len(gone))
        return True

    def _erase(self, home: Path, deleted: Deleted, state: _Home, *, is_awaited: bool) -> bool:
        """Whether no trace is left. A request waits for no lock on the store, and for no second try at scrubbing it."""
        if is_awaited and deleted.sessions <= state.erased:
            return False
        state.failures = {}
        for copies, erase in self._erasers.items():
            try:
                erase(home, deleted)
            except (CortexdError, OSError) as error:
                state.failures[copies] = f"a session that Hermes deleted cannot be removed from {copies.value}: {error}"
        state.erased = frozenset() if state.failures else deleted.sessions
        causes = list(state.failures.values())
        if not causes:
            if is_awaited and not self._shared.store.is_durable:
                return False
            try:
                self._shared.store.scrub()
            except StoreError as error:
                causes.append(str(error))
        self._shared.health.report(Concern.DELETION_UNFINISHED, causes[0] if causes else None, str(home))
        return not causes


def _erase_audit(home: Path, settings: RouterSettings, deleted: Deleted) -> None:
    """At the usual path too, where it may have been kept before."""
    for path in {audit_path(home, settings), audit_path(home, RouterSettings())}:
        audit.remove_lines(path, partial(rows.is_deleted_decision, deleted))


def _erase_plugin_records(home: Path, deleted: Deleted) -> None:
    for session_id in deleted.ids:
        record_path(home, session_id).unlink(missing_ok=True)
