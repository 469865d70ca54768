"""Finding a Hermes home's wiki, and the cache of open, watched indexes."""

import os
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

from cachetools import LRUCache

from cortexd.core.dispatch import Call, Shared, absolute_path
from cortexd.core.freshness import Disk
from cortexd.errors import CortexdError
from cortexd.hosts.hermes.config import configured_wiki, hermes_variable
from cortexd.text.paths import path_text
from cortexd.wiki.service.index import WikiIndex

MAX_OPEN = 4
_MAX_ANNOUNCED = 20


def locate(home: Path, given: str | None = None, disk: Disk | None = None) -> Path:
    """The wiki's real path, which need not exist. Hermes's `.env` is read, since a service lacks its variables."""
    if not given:
        named = hermes_variable(home, "WIKI_PATH", disk) or os.environ.get("WIKI_PATH") or configured_wiki(home, disk)
        given = str(Path.home() / os.path.expanduser(os.path.expandvars(named or "wiki")))  # noqa: PTH111
    return Path(os.path.realpath(absolute_path(given, "wiki")))


class Indexes:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._lock = threading.Lock()
        self._open: LRUCache[Path, WikiIndex] = LRUCache(MAX_OPEN)
        self._default: tuple[Path, Disk] | None = None

    def at(self, root: Path) -> WikiIndex | None:
        """None when there is no wiki."""
        exists = os.path.isdir(root)  # noqa: PTH112 - the method can raise. A dead mount must not hold the lock.
        with self._lock:
            if not exists:
                self._open.pop(root, None)
                return None
            if root not in self._open:
                state = self._shared.store.path.parent
                self._open[root] = WikiIndex(root, state, partial(self._announce, root), self._shared.rewatch.set)
            return self._open[root]

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        if changed is None:
            self._open_default(call.home)
        for index in self._watched():
            with suppress(CortexdError):  # The next request reports the error to someone who can act on it.
                if changed is not None:
                    index.apply_changes(changed)
                elif self.at(index.root):
                    index.sweep()

    def disks(self) -> list[Disk]:
        """A wiki that does not exist is not watched for, or every change in the user's home would wake the daemon."""
        return [index.watched for index in self._watched()]

    def _watched(self) -> list[WikiIndex]:
        with self._lock:
            return [index for index in self._open.values() if index.folders]

    def _open_default(self, home: Path) -> None:
        """Indexing a large wiki takes seconds, so it runs off the watcher's thread."""
        if not (self._default and self._default[1].dependencies.are_unchanged()):
            disk = Disk()
            self._default = (locate(home, None, disk), disk)
        root = self._default[0]
        if root not in self._open and (index := self.at(root)):
            threading.Thread(target=self._build, args=(index,), name="wiki", daemon=True).start()

    def _build(self, index: WikiIndex) -> None:
        with suppress(CortexdError):
            index.refresh()

    def _announce(self, root: Path, paths: list[str]) -> None:
        others = f" and {len(paths) - 1} more" if paths[1:] else ""
        named = [path_text(root / path) for path in paths[:_MAX_ANNOUNCED]]
        self._shared.journal.record(
            "file_changed", f"{named[0]}{others} changed", path=named[0], paths=named, wiki=path_text(root)
        )
