"""A short text that changes when the page may have. An open page asks for it each second, and a hidden one never.

Nothing in it moves when a view is drawn, or a page would set off its own updates.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from cortexd.core.freshness import Stamp, stamp
from cortexd.dashboard.source import DataSource
from cortexd.errors import CortexdError
from cortexd.hosts.hermes.home import HISTORY_NAME, SOUL_NAME
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.hosts.hermes.skills import skill_folders, skill_roots
from cortexd.resolve.answer.records import CHAINS_FILE, CONFLICTS_FILE
from cortexd.routing.service.messages import StatsReply
from cortexd.status.service import LogReply
from cortexd.text.digest import digest
from cortexd.wiki.service.indexes import locate

_UNANNOUNCED = (HISTORY_NAME, f"{HISTORY_NAME}-wal", SOUL_NAME, f"memories/{CHAINS_FILE}", f"memories/{CONFLICTS_FILE}")


def pulse(source: DataSource) -> str:
    signs: list[object] = [source.has_daemon, source.trouble, source.announcements, source.projects.changes()]
    try:
        signs += _unannounced(source)
    except CortexdError as error:  # The view says what is wrong, and is drawn again when it has passed.
        signs.append(error)
    return digest(ascii(signs))[:16]


def _unannounced(source: DataSource) -> Iterator[object]:
    yield source.ask("/v1/log", LogReply, limit=1)
    yield source.ask("/v1/router/stats", StatsReply, days=1, recent=1).recent
    yield os.path.isdir(locate(source.home))  # noqa: PTH112 - the method can raise.
    yield from (_last_write(source.home / name) for name in _UNANNOUNCED)
    for folder in skill_folders(skill_roots(source.home)):
        yield folder, _last_write(folder / SKILL_FILE)


def _last_write(path: Path) -> tuple[int, int] | None:
    """Merely reading a database can create its log, empty, or change that file's ctime."""
    found = stamp(path)
    return (found.size, found.mtime_ns) if isinstance(found, Stamp) and found.size else None
