"""A cache whose results are computed ahead of requests, and checked for freshness on every request."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cortexd.core.background_tasks import SLOW_SECONDS, BackgroundTasks
from cortexd.core.config import Revision
from cortexd.core.freshness import Disk
from cortexd.core.locks import Locks

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")

MAX_DEPENDENCIES = 50_000
_MAX_ADDED = 64


@dataclass(slots=True)
class _Entry(Generic[_Value]):
    value: _Value
    revision: int
    disk: Disk
    checked_at: float
    """When the latest freshness check began."""

    def needs_recomputing(self, revision: int, asked_at: float) -> bool:
        """Whether to recompute the entry. A request under an earlier config revision never causes that."""
        return not self._is_fresh(asked_at) if revision == self.revision else revision > self.revision

    def _is_fresh(self, asked_at: float) -> bool:
        """One check serves every request made before it began, so queued requests do not repeat it."""
        if self.checked_at <= asked_at:
            began = time.monotonic()
            if not self.disk.dependencies.are_unchanged():
                return False
            self.checked_at = began
        return True


class Precomputed(Generic[_Key, _Value]):
    """`compute` must read files only through the `Disk` that it is given.

    `announce` is called with the key, the previous value (None at first) and the new one whenever they differ, whether
    the watcher or a request found the change. Beyond `watch.max_projects`, the least recently used results are evicted.
    """

    def __init__(
        self,
        compute: Callable[[_Key, Revision, Disk], _Value],
        announce: Callable[[_Key, _Value | None, _Value], None],
        rewatch: threading.Event,
    ) -> None:
        self._compute, self._announce, self._rewatch = compute, announce, rewatch
        self._lock = threading.Lock()
        self._computing = Locks()
        self._entries: OrderedDict[_Key, _Entry[_Value]] = OrderedDict()
        self._pinned: Collection[_Key] = ()
        self._added: deque[_Key] = deque(maxlen=_MAX_ADDED)
        self._background_tasks = BackgroundTasks[_Key](catch_up=self._refresh)
        self._revision: Revision | None = None

    def get(self, key: _Key, revision: Revision) -> _Value:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
        return self._validated(key, revision)

    def add(self, key: _Key) -> None:
        """Schedule the key for the next refresh, so that the caller does not wait."""
        with self._lock:
            self._added.append(key)
        self._rewatch.set()

    def refresh(self, revision: Revision, changed: set[Path] | None, pinned: Collection[_Key] = ()) -> None:
        """Recompute what `changed` may affect. The `pinned` keys are computed if missing, and never evicted."""
        with self._lock:
            self._pinned, self._revision = pinned, revision
            added = list(self._added)
            entries = dict.fromkeys([*pinned, *added]) | dict(self._entries)
            self._evict(revision)
        touched = (
            key
            for key, entry in entries.items()
            if entry is None or entry.revision != revision.number or _may_affect(changed, entry.disk)
        )
        try:
            self._background_tasks.run(touched, self._refresh)
        finally:
            with self._lock:
                self._added = deque((key for key in self._added if key not in added), maxlen=_MAX_ADDED)

    def recent_keys(self) -> list[_Key]:
        """The cached keys, the most recently used first."""
        with self._lock:
            return list(reversed(self._entries))

    def disks(self) -> list[Disk]:
        """Each entry's file checks, except for keys that seem to hang, where setting a watch would hang too."""
        with self._lock:
            entries = reversed(self._entries.items())
            return [entry.disk for key, entry in entries if not self._seems_to_hang(key)]

    def _refresh(self, key: _Key) -> None:
        with self._lock:
            is_wanted = key in self._pinned or key in self._entries or key in self._added
        if self._revision and is_wanted:
            self._validated(key, self._revision)

    def _validated(self, key: _Key, revision: Revision) -> _Value:
        asked_at = time.monotonic()
        # One at a time for each key: the work is done once, and changes are announced in order.
        with self._computing[key]:
            entry = self._entries.get(key)
            if entry is None or entry.needs_recomputing(revision.number, asked_at):
                entry = self._recompute(key, revision, entry)
            seemed_to_hang = self._seems_to_hang(key)
        if seemed_to_hang:
            self._rewatch.set()
        # A result under an earlier config is not cached, so it is computed outside the lock.
        return entry.value if entry.revision == revision.number else self._compute(key, revision, Disk())

    def _recompute(self, key: _Key, revision: Revision, previous: _Entry[_Value] | None) -> _Entry[_Value]:
        began, disk = time.monotonic(), Disk()
        entry = _Entry(self._compute(key, revision, disk), revision.number, disk, began)
        with self._lock:
            if self._entries.get(key, previous) is not previous:
                return entry  # Another thread took over while this one hung.
            self._entries[key] = entry
            self._evict(revision)
        if previous is None or previous.disk.directories != disk.directories:
            self._rewatch.set()
        if previous is None or previous.value != entry.value:
            self._announce(key, previous.value if previous else None, entry.value)
        return entry

    def _seems_to_hang(self, key: _Key) -> bool:
        """True before a sweep gives up on the key, so that the watcher already knows by then."""
        return self._computing.held_for(key) >= SLOW_SECONDS / 2

    def _evict(self, revision: Revision) -> None:
        unpinned = [key for key in self._entries if key not in self._pinned]
        weight = sum(len(self._entries[key].disk.dependencies) for key in unpinned)
        while len(unpinned) > revision.config.watch.max_projects or (weight > MAX_DEPENDENCIES and len(unpinned) > 1):
            weight -= len(self._entries.pop(unpinned.pop(0)).disk.dependencies)
            self._rewatch.set()


def _may_affect(changed: set[Path] | None, disk: Disk) -> bool:
    paths = disk.dependencies.paths
    return changed is None or any(path in paths or path.parent in paths for path in changed)
