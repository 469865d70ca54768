"""Erasing cortexd's copies of a session when Hermes deletes it.

Hermes has no hook for deletions. So every session seen goes on a roster, which is compared with `state.db` at each
sweep and before any copy is shown. A session leaves the roster only when all its copies are gone, so a deletion that is
interrupted, or made while cortexd is not running, is finished later.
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
from cortexd.hosts.hermes.roster import MAX_HOMES, DeletedSessions, RosterEntry, Rosters, SessionSnapshot
from cortexd.memory.service.checkpoints import erase_checkpoints
from cortexd.resolve.records import CHAINS_FILE, CONFLICTS_FILE, ChainRecord, newest_first
from cortexd.routing.service import audit
from cortexd.routing.service.decision_log import audit_path
from cortexd.routing.settings import RouterSettings
from cortexd.text.wording import count

_SECTION_START = re.compile(r"^(?=##? )", re.MULTILINE)
_CHAT = re.compile(r"chat (\w+),")
_FROM_A_CHAT = r"\[(?:SH|U)\b|\[M\b[^\]]*\] (?:checkpoints/session-|SESSION_RECOVERY)"
_QUOTES_A_CHAT = re.compile(rf"(?:\d+\.|-) (?:{_FROM_A_CHAT})(?!.* → (?:nothing$|Not checked))")
_MINUTE = 60
_MAX_TRACKED = 1_000
_LOOKUP_SECONDS = 0.3
_SNAPSHOT_SECONDS = 20


class CopyLocation(Enum):
    """Where cortexd keeps copies of a session's text."""

    STORE = "the store"
    AUDIT = "the router's audit"
    CHECKPOINTS = "checkpoints"
    CHAINS = "recorded chains"
    PLUGIN_RECORDS = "the plugin's records"


@dataclass(slots=True)
class _HomeState:
    unchanged: Dependencies | None = None
    signature: int | None = None
    roster_stamp: Hashable = None
    """This and `signature` are from the last time that the roster matched Hermes."""
    erased: frozenset[RosterEntry] = frozenset()
    """Sessions whose copies can no longer be shown, though the store may not be scrubbed yet."""
    failures: dict[CopyLocation, str] = field(default_factory=dict)


class Deletions:
    def __init__(self, shared: Shared, router_settings: Callable[[Path], RouterSettings]) -> None:
        self._shared = shared
        self._rosters = Rosters(shared.store.path.parent)
        self._erasers = {
            CopyLocation.STORE: lambda home, deleted: rows.erase(shared.store, home, deleted),
            CopyLocation.AUDIT: lambda home, deleted: _erase_audit(home, router_settings(home), deleted),
            CopyLocation.CHECKPOINTS: lambda home, deleted: erase_checkpoints(home, deleted.ids),
            CopyLocation.CHAINS: _erase_chains,
            CopyLocation.PLUGIN_RECORDS: _erase_plugin_records,
        }
        self._lock, self._home_locks = threading.Lock(), Locks()
        self._homes = LRUCache[Path, _HomeState](MAX_HOMES)
        self._has_all_homes = False
        self._tracked = LRUCache[tuple[Path, str], Dependencies](_MAX_TRACKED)
        """A session is not looked up again while its dependencies are unchanged."""
        self._forgotten = LRUCache[tuple[Path, str], RosterEntry](_MAX_TRACKED)
        self._background_tasks = BackgroundTasks[Path](catch_up=self._sweep_home)

    def track_session(self, home: Path, session_id: str) -> None:
        """Put a session on the roster before any copy is made, since it may be deleted before the next sweep."""
        key = (home, session_id)
        with self._lock:
            dependencies, forgotten = self._tracked.get(key), self._forgotten.get(key)
        if dependencies is not None and dependencies.are_unchanged():
            return
        history = History(home, _LOOKUP_SECONDS)
        dependencies = history.dependencies()
        with suppress(CortexdError, OSError):
            if (snapshot := history.snapshot_of(session_id)) and (snapshot.sessions or forgotten):
                self._home(home)
                # A request can arrive after its session was deleted, as a final checkpoint does.
                self._add_to_roster(home, history, snapshot, forgotten)
                dependencies = Dependencies()
            with self._lock:
                self._tracked[key] = dependencies

    def before_showing(self, home: Path, *shown: CopyLocation) -> None:
        """Erase deleted sessions, and raise `UnavailableError` if a copy remains in one of the `shown` locations."""
        failures = self._check_home(home, for_request=True)
        if causes := [failures[copies] for copies in shown if copies in failures]:
            raise UnavailableError(f"{causes[0]}; mend that and ask again")

    def before_showing_decisions(self, home: Path) -> None:
        self.before_showing(home, CopyLocation.STORE, CopyLocation.AUDIT)

    def before_showing_journal(self) -> None:
        """One journal serves every home. A home that hangs is skipped, since the journal is where that is reported."""
        BackgroundTasks[Path](catch_up=self.before_showing).run(self._all_homes(), self.before_showing)

    def sweep(self) -> None:
        self._background_tasks.run(self._all_homes(), self._sweep_home)

    def _sweep_home(self, home: Path) -> None:
        self._check_home(home, for_request=False)

    def _add_to_roster(
        self, home: Path, history: History, snapshot: SessionSnapshot, forgotten: RosterEntry | None
    ) -> None:
        if self._rosters.path(home).exists():
            sessions = snapshot.sessions or tuple(filter(None, [forgotten]))
            self._rosters.add(
                home, SessionSnapshot(sessions, snapshot.inode, snapshot.last_message, snapshot.first_message)
            )
        elif whole := history.snapshot({}):
            self._rosters.replace(home, None, whole)
            self._rosters.add(home, snapshot)  # In case an earlier snapshot was saved meanwhile.

    def _home(self, home: Path) -> _HomeState:
        with self._lock:
            return self._homes.setdefault(home, _HomeState())

    def _all_homes(self) -> list[Path]:
        if not self._has_all_homes:
            with suppress(StoreError):
                for home in (*rows.homes(self._shared.store), *self._rosters.homes()):
                    self._home(home)
                self._has_all_homes = True
        self._home(self._shared.default_home)
        with self._lock:
            return list(self._homes)

    def _check_home(self, home: Path, *, for_request: bool) -> dict[CopyLocation, str]:
        """Erase deleted sessions, and return the failures. This usually costs three `stat` calls or one small query."""
        state, history, roster = self._home(home), History(home, _SNAPSHOT_SECONDS), self._rosters.path(home)
        with self._home_locks[home]:
            if state.unchanged is not None and state.unchanged.are_unchanged():
                return state.failures
            unchanged = history.dependencies()
            roster_stamp = unchanged.observe(stamp, roster)
            with suppress(CortexdError, OSError):  # The history cannot be read now, so nothing is erased.
                signature = history.signature()
                if (signature, roster_stamp) != (state.signature, state.roster_stamp):
                    state.signature, state.roster_stamp = None, roster_stamp
                    if not self._reconcile(home, history, state, for_request=for_request):
                        return state.failures
                state.unchanged, state.signature = unchanged, signature
            return state.failures

    def _reconcile(self, home: Path, history: History, state: _HomeState, *, for_request: bool) -> bool:
        """Whether the roster now matches Hermes."""
        roster = self._rosters.load(home)  # First, so that no session on it is newer than the snapshot.
        now = history.snapshot(roster.entries() if roster else {})
        if now is None:
            return True
        gone = roster.deleted_by(now) if roster else set()
        if gone and not self._erase(home, DeletedSessions(gone, now.sessions), state, for_request=for_request):
            return False
        state.erased, state.failures = frozenset(), {}
        self._shared.health.report(Concern.DELETION_UNFINISHED, None, str(home))
        if roster is None or roster.added or roster.full != now:
            state.roster_stamp = self._rosters.replace(home, roster, now)
        with self._lock:
            for entry in gone:
                self._tracked.pop((home, entry.id), None)
                self._forgotten[home, entry.id] = entry
        if gone:
            message = f"Hermes has deleted {count(len(gone), 'session')}, so cortexd's copies are gone too"
            self._shared.journal.record("sessions_deleted", message, home=home, sessions=len(gone))
        return True

    def _erase(self, home: Path, deleted: DeletedSessions, state: _HomeState, *, for_request: bool) -> bool:
        """Whether no trace is left. A request neither waits for the store's lock nor retries a failed scrub."""
        if for_request and deleted.sessions <= state.erased:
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
            if for_request and not self._shared.store.is_durable:
                return False
            try:
                self._shared.store.scrub()
            except StoreError as error:
                causes.append(str(error))
        self._shared.health.report(Concern.DELETION_UNFINISHED, causes[0] if causes else None, str(home))
        return not causes


def _erase_chains(home: Path, deleted: DeletedSessions) -> None:
    """A record names only its chat and minute, so it is matched by those. Raises `CortexdError` or `OSError`."""
    gone: set[tuple[str, str | None]] = set()
    for path in (memories_folder(home) / name for name in (CHAINS_FILE, CONFLICTS_FILE)):
        if not os.path.isfile(path):  # noqa: PTH113 - the method can raise.
            continue
        with hermes_lock(path):
            sections, kept = _SECTION_START.split(read_bytes(path).decode(errors="surrogateescape")), []
            of_chains = gone.copy()
            for section in sections:
                record = next(iter(newest_first(section)), None)
                if record and (_is_from_deleted(record, deleted) or (record.when, record.scope) in of_chains):
                    gone.add((record.when, record.scope))
                else:
                    kept.append(section)
            if kept != sections:
                write_atomically(path, "".join(kept).encode(errors="surrogateescape"))


def _is_from_deleted(record: ChainRecord, deleted: DeletedSessions) -> bool:
    chat = _CHAT.match(record.scope or "")
    try:
        minute = datetime.strptime(record.when, "%Y-%m-%d %H:%M UTC").replace(tzinfo=UTC).timestamp()
    except ValueError:
        return False
    # A later session of the chat may have quoted the deleted one.
    may_quote = any(_QUOTES_A_CHAT.match(line) for lines in record.parts.values() for line in lines)
    return chat is not None and deleted.had_chat(chat[1], 0 if may_quote else minute, minute + _MINUTE)


def _erase_audit(home: Path, settings: RouterSettings, deleted: DeletedSessions) -> None:
    """The default path is included, since the audit may have been kept there before."""
    for path in {audit_path(home, settings), audit_path(home, RouterSettings())}:
        audit.remove_lines(path, partial(rows.is_deleted_decision, deleted))


def _erase_plugin_records(home: Path, deleted: DeletedSessions) -> None:
    for session_id in deleted.ids:
        record_path(home, session_id).unlink(missing_ok=True)
