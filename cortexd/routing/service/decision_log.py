"""Where decisions are kept: the journal and the store under `log_decisions`, the JSONL audit under `decision_log`."""

import heapq
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from itertools import takewhile
from pathlib import Path

import msgspec

from cortexd.core.dispatch import Shared
from cortexd.core.health import Concern
from cortexd.core.locks import Locks
from cortexd.core.store import StoreError
from cortexd.errors import BadInputError, UnavailableError, UnreadableError
from cortexd.routing.records import UNDATED, RouteRecord, parse_row
from cortexd.routing.service import audit
from cortexd.routing.settings import RouterSettings
from cortexd.routing.store import append_record, newest_records

# A system journal has more readers than the user's own files have, so it gets no message.
_JOURNAL_FIELDS = (
    *("id", "config_revision", "session_key", "platform", "effort", "wanted", "override_applied", "route_source"),
    *("route_detail", "matched_groups", "clamped_from", "features", "classifier_note"),
)


def audit_path(home: Path, settings: RouterSettings) -> Path:
    written = settings.decision_log_path or RouterSettings().decision_log_path
    return home / os.path.expanduser(written)  # noqa: PTH111 - the method can raise.


def rows_of(path: Path) -> Iterator[RouteRecord | None]:
    """Of one file, newest first, with None for each line that is no decision."""
    try:
        yield from map(parse_row, audit.lines_from_end(path))
    except UnreadableError as error:
        raise BadInputError(f"{path}: {error}; give the path of a decision log") from error


def within_days(records: Iterator[RouteRecord], days: int) -> Iterator[RouteRecord]:
    """Today is the first of them, in UTC. `records` are newest first."""
    start = datetime.combine(datetime.now(UTC) - timedelta(days=days - 1), time(), UTC)
    return takewhile(lambda record: record.timestamp >= start, records)


class DecisionLog:
    def __init__(self, shared: Shared, erase_deleted: Callable[[Path], None]) -> None:
        """`erase_deleted` removes the decisions of a home's deleted sessions, before any is shown."""
        self._shared, self._erase_deleted = shared, erase_deleted
        self._files = Locks()

    def write(self, home: Path, settings: RouterSettings, record: RouteRecord) -> None:
        """Never fails: whatever cannot be written is reported in health."""
        row = msgspec.json.encode(record)
        if settings.log_decisions:
            line = f"reasoning-router: session={record.session_key} effort={record.effort} reason={record.reason}"
            journal, store = self._shared.journal, self._shared.store
            event = journal.announce("route", line, **{name: getattr(record, name) for name in _JOURNAL_FIELDS})
            # The engine would try the request again, and find its offer used up.
            with suppress(StoreError), store.writing():
                journal.keep(event)
                append_record(store, home, row)
        if settings.decision_log:
            path, cause = audit_path(home, settings), None
            try:
                with self._files[path]:
                    audit.append(path, row)
            except OSError as error:
                cause = f"the router's audit {path} cannot be written: {error.strerror}"
            except UnavailableError as error:
                cause = f"the router's audit {path} cannot be written: {error}"
            self._shared.health.report(Concern.AUDIT_UNWRITABLE, cause, str(home))

    def newest_first(self, home: Path, settings: RouterSettings) -> Iterator[RouteRecord]:
        """The store's and the audit's together, each once. The audit may reach back to the older plugin."""
        self._erase_deleted(home)
        sources = (newest_records(self._shared.store, home), _readable(audit_path(home, settings)))
        dated = ((one for one in map(parse_row, rows) if one and one.timestamp != UNDATED) for rows in sources)
        seen: set[str] = set()
        for record in heapq.merge(*dated, key=lambda record: record.timestamp, reverse=True):
            if record.id not in seen:
                yield record
            if record.id:
                seen.add(record.id)


def _readable(path: Path) -> Iterator[bytes]:
    """The store's decisions are worth showing without an audit that cannot be opened, which health reports."""
    with suppress(UnreadableError):
        yield from audit.newest_first(path)
