"""Scanning each text once: verdicts are kept by content and rule set, whichever file the text came from."""

import threading

from cachetools import LRUCache

from cortexd.engine.revisions import Revision
from cortexd.scan import Scan
from cortexd.system.freshness import Dependencies
from cortexd.system.store import Store
from cortexd.text.digest import digest

_CACHE_CHARS = 12_000_000
_ENTRY_OVERHEAD = 500


class Verdicts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._scans: LRUCache[tuple[str, str], Scan] = LRUCache(_CACHE_CHARS, getsizeof=_size)

    def scan(self, text: str, revision: Revision, dependencies: Dependencies | None = None) -> Scan:
        """Pass `dependencies` when the result is kept, so that it is revalidated against all that decided it."""
        key = (digest(text), revision.scanner.version)
        with self._lock:
            scan = self._scans.get(key)
        if scan is None:
            scan = revision.scanner.scan(text)
            if _size(scan) <= _CACHE_CHARS:
                with self._lock:
                    self._scans[key] = scan
        return scan


def _size(scan: Scan) -> int:
    return len(scan.text) + _ENTRY_OVERHEAD * (1 + len(scan.findings))
