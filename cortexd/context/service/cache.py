"""The cache of each project's startup context and each Hermes home's `SOUL.md`, and the events when they change."""

import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cachetools import LRUCache
from msgspec.structs import replace

from cortexd.context.discovery import DEFAULT_SOUL, Context, Soul, discover
from cortexd.context.files import ServedFile
from cortexd.context.project import Project
from cortexd.context.self_loaded import discover_self_loaded
from cortexd.context.service.projects import folders_matching, listed_projects, open_project, open_soul, raise_limit
from cortexd.context.settings import AgentsMode, ContextSettings
from cortexd.core.config import Revision
from cortexd.core.dispatch import Call, Shared
from cortexd.core.files import create_exclusively
from cortexd.core.freshness import Disk
from cortexd.core.health import Concern
from cortexd.core.journal import Journal
from cortexd.core.precomputed import Precomputed
from cortexd.hosts.formats import Loading
from cortexd.hosts.hermes.home import SOUL_NAME
from cortexd.scan.service.verdicts import Verdicts, announce_verdict
from cortexd.scan.verdict import Verdict

_MAX_FILES = 2_000


class ChangeAnnouncer:
    """Journals each change to a file or its verdict once, however many cached results include the file."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self._digests: LRUCache[Path, str | None] = LRUCache(_MAX_FILES)
        self._verdicts: LRUCache[Path, Verdict] = LRUCache(_MAX_FILES)

    def compare(self, before: Iterable[ServedFile] | None, after: Iterable[ServedFile]) -> None:
        """`before` is None the first time, when only a verdict can be reported."""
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
            is_new = self._digests.get(path, "") != digest
            self._digests[path] = digest
        if is_new:
            self._journal.record("file_changed", f"{path} {what}", path=path, loads=digest is not None, digest=digest)

    def _verdict(self, file: ServedFile) -> None:
        with self._lock:
            previous = self._verdicts.get(file.path, Verdict.CLEAN)
            self._verdicts[file.path] = file.verdict
        message = f"the verdict on {file.path} is now {file.verdict}"
        announce_verdict(self._journal, message, file.path, previous, file.verdict, file.findings)


@dataclass(frozen=True, slots=True)
class ContextKey:
    """A request's options. None means the config's value, which follows reloads."""

    directory: Path
    agents_md: AgentsMode | None = None
    max_chars: int | None = None
    loading: Loading | None = None
    """For an agent that loads its files by itself."""


class ContextCache:
    def __init__(self, shared: Shared, verdicts: Verdicts, announcer: ChangeAnnouncer) -> None:
        self._shared, self._verdicts, self._announcer = shared, verdicts, announcer
        self._contexts = Precomputed(self._discover, self._announce_context, shared.rewatch)
        self._souls = Precomputed(self._load_soul, self._announce_soul, shared.rewatch)

    def context(self, key: ContextKey, call: Call) -> Context:
        return self._contexts.get(key, call.revision)

    def follow(self, key: ContextKey) -> None:
        """Watch a project that a session has entered."""
        self._contexts.add(key)

    def soul(self, call: Call, max_chars: int | None, *, create: bool = False) -> Soul:
        key = ContextKey(call.home, max_chars=max_chars)
        soul = self._souls.get(key, call.revision)
        if not (soul.missing and create):
            return soul
        # Another process may have just created it, and a read-only home simply has none.
        with suppress(OSError):
            create_exclusively(path := call.home / SOUL_NAME, DEFAULT_SOUL.encode())
            self._shared.journal.record("soul_created", f"{path} was missing, so the default was written", path=path)
        return self._souls.get(key, call.revision)

    def project(self, key: ContextKey, revision: Revision, disk: Disk, hint_min_chars: int | None = None) -> Project:
        settings = revision.config.section(ContextSettings)
        settings = replace(
            settings,
            agents_md=key.agents_md or settings.agents_md,
            max_chars=key.max_chars or settings.max_chars,
            hint_max_chars=raise_limit(settings.hint_max_chars, hint_min_chars),
        )
        return open_project(key.directory, disk, self._verdicts, revision, settings)

    def directories(self, call: Call) -> list[Path]:
        asked = [key.directory for key in self._contexts.recent_keys()]
        return list(dict.fromkeys([*asked, *listed_projects(call.revision.config.projects)]))

    def homes(self) -> list[Path]:
        return list(dict.fromkeys(key.directory for key in self._souls.recent_keys()))

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        entries = call.revision.config.projects
        missing = {os.path.expanduser(entry) for entry in entries if not folders_matching(entry)}  # noqa: PTH111
        pinned = set(map(ContextKey, [*listed_projects(entries), *map(Path, missing)]))  # They may be created later.
        self._contexts.refresh(call.revision, changed, pinned)
        self._souls.refresh(call.revision, changed, pinned={ContextKey(call.home)})
        self._shared.health.clear_all_but(Concern.PROJECT_MISSING, missing)
        for path in missing:
            self._shared.health.report(Concern.PROJECT_MISSING, f"the project {path} is not a directory", path)

    def watched(self) -> list[Disk]:
        return [*self._souls.disks(), *self._contexts.disks()]

    def _discover(self, key: ContextKey, revision: Revision, disk: Disk) -> Context:
        project = self.project(key, revision, disk)
        return discover_self_loaded(project, key.loading) if key.loading else discover(project)

    def _load_soul(self, key: ContextKey, revision: Revision, disk: Disk) -> Soul:
        return open_soul(key.directory, disk, self._verdicts, revision, key.max_chars)

    def _announce_context(self, _: ContextKey, before: Context | None, after: Context) -> None:
        self._announcer.compare(before.files if before else None, after.files)

    def _announce_soul(self, _: ContextKey, before: Soul | None, after: Soul) -> None:
        self._announcer.compare(before.files if before else None, after.files)
