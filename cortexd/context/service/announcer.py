"""Telling the journal what changed about the files that load, once, however many projects share them."""

import threading
from collections.abc import Iterable
from pathlib import Path

from cachetools import LRUCache

from cortexd.context.files import Loaded
from cortexd.core.journal import Journal
from cortexd.scan.service.verdicts import announce_verdict
from cortexd.scan.verdict import Verdict

_MAX_FILES = 2_000


class Announcer:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self._digests: LRUCache[Path, str | None] = LRUCache(_MAX_FILES)
        self._verdicts: LRUCache[Path, Verdict] = LRUCache(_MAX_FILES)

    def compare(self, before: Iterable[Loaded] | None, after: Iterable[Loaded]) -> None:
        """`before` is None at first sight, when only a verdict is news."""
        old, new = {file.path: file.digest for file in before or ()}, {file.path: file for file in after}
        for path in old.keys() - new.keys():
            self._file_changed(path, None, "no longer loads")
        for path, file in new.items():
            if before is None:
                with self._lock:
                    self._digests.pop(path, None)
            elif old.get(path) != file.digest:
                self._file_changed(path, file.digest, "changed" if path in old else "now loads")
            self._verdict(file)

    def _file_changed(self, path: Path, digest: str | None, what: str) -> None:
        with self._lock:
            is_news = self._digests.get(path, "") != digest
            self._digests[path] = digest
        if is_news:
            self._journal.record("file_changed", f"{path} {what}", path=path, loads=digest is not None, digest=digest)

    def _verdict(self, file: Loaded) -> None:
        with self._lock:
            previous = self._verdicts.get(file.path, Verdict.CLEAN)
            self._verdicts[file.path] = file.verdict
        message = f"the verdict on {file.path} is now {file.verdict}"
        announce_verdict(self._journal, message, file.path, previous, file.verdict, file.findings)
