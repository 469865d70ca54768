"""The cache of scan results, keyed by content and rule set, and the events when a file's verdict changes."""

import threading
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from cortexd.core.config import Revision
from cortexd.core.dispatch import Service, Shared
from cortexd.core.freshness import Dependencies
from cortexd.core.journal import Journal
from cortexd.core.settings import Level
from cortexd.core.store import Store, StoreError
from cortexd.scan.budget import measured, record_work
from cortexd.scan.scanner import Scanner, failed_scan
from cortexd.scan.settings import ScanSettings
from cortexd.scan.store import is_trusted
from cortexd.scan.verdict import Finding, Scan, Verdict
from cortexd.text.digest import digest

_CACHE_CHARS = 4_000_000
_ENTRY_OVERHEAD = 500


class _CachedScan(NamedTuple):
    """A scan result. The text is kept only if the scan changed it, since the caller has the original."""

    verdict: Verdict
    findings: tuple[Finding, ...]
    changed_text: str | None
    work: float


class Verdicts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._scans: LRUCache[tuple[str, str, bool], _CachedScan] = LRUCache(_CACHE_CHARS, getsizeof=_size)

    def scan(
        self, text: str, revision: Revision, dependencies: Dependencies | None = None, *, part_of: str | None = None
    ) -> Scan:
        """Pass `dependencies` if the result will be cached, so that it is invalidated when trust changes.

        `part_of` is the digest under which the user may have trusted the file that `text` comes from.
        """
        dependencies = Dependencies() if dependencies is None else dependencies
        content = digest(text)
        try:
            scan = self._scan(text, content, scanner_for(revision), trusted=False)
            # `cortexd trust` writes to the store from another process, so trust is never cached.
            if scan.verdict is Verdict.CLEAN or not dependencies.observe(self._is_trusted, part_of or content):
                return scan
            return self._scan(text, content, scanner_for(revision), trusted=True)
        except Exception as error:  # noqa: BLE001 - whatever went wrong, unscanned text is not served.
            dependencies.distrust()
            return failed_scan(error)

    def is_clean(self, text: str, revision: Revision) -> bool:
        return self.scan(text, revision).verdict is Verdict.CLEAN

    def _scan(self, text: str, content: str, scanner: Scanner, *, trusted: bool) -> Scan:
        key = (content, scanner.version, trusted)
        with self._lock:
            kept = self._scans.get(key)
        if kept is None:
            with measured() as work:
                scan = scanner.scan(text, trusted=trusted)
            kept = _CachedScan(scan.verdict, scan.findings, None if scan.text == text else scan.text, work.units)
            if _size(kept) <= _CACHE_CHARS:
                with self._lock:
                    self._scans[key] = kept
        record_work(kept.work)  # Even if cached, so that the same files always use up a request's budget alike.
        return Scan(kept.verdict, kept.findings, text if kept.changed_text is None else kept.changed_text)

    def _is_trusted(self, content: str) -> bool:
        try:
            return is_trusted(self._store, content)
        except StoreError:  # The store has raised its own warning.
            return False


class ScanningService(Service):
    """A feature's service that scans what it reads."""

    def __init__(self, shared: Shared, verdicts: Verdicts) -> None:
        super().__init__(shared)
        self.verdicts = verdicts


def scanner_for(revision: Revision) -> Scanner:
    return _scanner(revision.config.section(ScanSettings))


def announce_verdict(
    journal: Journal, message: str, path: Path, previous: Verdict, verdict: Verdict, findings: Iterable[Finding]
) -> None:
    """Journal the verdict if it has changed."""
    if verdict is not previous:
        level = Level.INFO if verdict is Verdict.CLEAN else Level.WARNING
        journal.record(
            "verdict_changed",
            message,
            level,
            path=path,
            verdict=verdict,
            previous=previous,
            findings=evidence(findings),
        )


def evidence(findings: Iterable[Finding]) -> list[dict[str, object]]:
    """The findings as the journal keeps them: rule and line, never the text."""
    return [{"rule": finding.rule, "line": finding.line} for finding in findings]


def _size(kept: _CachedScan) -> int:
    return len(kept.changed_text or "") + _ENTRY_OVERHEAD * (1 + len(kept.findings))


_scanner = lru_cache(maxsize=2)(Scanner)
