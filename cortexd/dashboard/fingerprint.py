"""A short digest that changes whenever a page may have changed. A visible page polls it each second.

Rendering a view must not change it, or a page would trigger its own updates.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from cortexd.core.freshness import Stamp, stamp
from cortexd.dashboard.source import DataSource
from cortexd.errors import CortexdError
from cortexd.hosts.hermes.home import HISTORY_NAME, SOUL_NAME, memories_folder
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.hosts.hermes.skills import skill_folders, skill_roots
from cortexd.resolve.records import CHAINS_FILE, CONFLICTS_FILE
from cortexd.routing.service.messages import StatsReply
from cortexd.status.service import LogReply
from cortexd.text.digest import digest
from cortexd.usage.service import UsageReply
from cortexd.wiki.service.indexes import locate

_POLLED_FILES = (HISTORY_NAME, f"{HISTORY_NAME}-wal", SOUL_NAME)


def fingerprint(source: DataSource) -> str:
    state: list[object] = [source.has_daemon, source.daemon_problem, source.changes(), source.projects.hosts()]
    try:
        state += _polled_state(source)
    except CortexdError as error:  # The view shows the error, and is rendered again when it clears.
        state.append(error)
    return digest(ascii(state))[:16]


def _polled_state(source: DataSource) -> Iterator[object]:
    yield source.ask("/v1/log", LogReply, limit=1)
    yield source.ask("/v1/router/stats", StatsReply, days=1, recent=1).recent
    yield source.router_settings()
    yield source.ask("/v1/usage", UsageReply, days=1).measured
    yield os.path.isdir(locate(source.home))  # noqa: PTH112 - the method can raise.
    yield from (_last_write(source.home / name) for name in _POLLED_FILES)
    yield from (_last_write(memories_folder(source.home) / name) for name in (CHAINS_FILE, CONFLICTS_FILE))
    for folder in skill_folders(skill_roots(source.home)):
        yield folder, _last_write(folder / SKILL_FILE)


def _last_write(path: Path) -> tuple[int, int] | None:
    """Size and mtime. Reading a database can create an empty log or change its ctime, so those are ignored."""
    found = stamp(path)
    return (found.size, found.mtime_ns) if isinstance(found, Stamp) and found.size else None
