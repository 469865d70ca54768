"""Keeping chains and conflicts beside Hermes's memory."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from cortexd.core.files import read_text, write_atomically
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.hermes.home import memories_folder
from cortexd.hosts.hermes.memories import hermes_lock
from cortexd.resolve import records
from cortexd.resolve.resolution import Resolution


def record(question: str, resolution: Resolution, scope: str, home: Path, now: datetime) -> None:
    """Raises `CortexdError` or `OSError`, and leaves as it is a log that cannot be read."""
    if not os.path.isdir(home):  # noqa: PTH112 - the method can raise.
        raise MissingError(f"there is no Hermes home at {home}")
    written = {records.CHAINS_FILE: records.chain_record(question, resolution, scope, now)}
    if resolution.conflicts:
        written[records.CONFLICTS_FILE] = records.conflict_record(question, resolution, scope, now)
    for name, text in written.items():
        path = memories_folder(home) / name
        with hermes_lock(path):
            log = read_text(path).text if os.path.lexists(path) else ""
            write_atomically(path, records.appended(log, text).encode(errors="replace"))


def recorded_chains(home: Path) -> str:
    with suppress(UnreadableError):
        return read_text(memories_folder(home) / records.CHAINS_FILE).text
    return ""
