"""One agent's memory: its entries with their links and history, and its archive."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from markupsafe import Markup

from cortexd.attention.rows import Row, Surface
from cortexd.attention.service import memory_rows
from cortexd.dashboard.display import link
from cortexd.dashboard.source import DataSource
from cortexd.errors import BadInputError
from cortexd.hosts.protocol import MemoryFolder
from cortexd.memory import store
from cortexd.memory.claims import Status
from cortexd.text.digest import digest
from cortexd.text.paths import path_text


def memory(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    memories = {_id(folder): folder for folder in source.memories()}
    if not (folder := memories.get(query.get("id") or next(iter(memories)))):
        raise BadInputError("there is no such memory; it may have been moved or deleted")
    reply = source.ask_memory(folder)
    records = store.load_ledger(source.engine.shared.store, folder.key).records
    rooms = {file.file: file for file in reply.files}
    standing = {record.text for record in records}
    return {
        "memories": memories,
        "folder": folder,
        "rows": memory_rows(folder, Surface.TERMINAL),
        "entries": sorted(reply.entries, key=lambda one: (one.status is not Status.CONTRADICTED, not one.findings)),
        "files": {name: rooms.get(name) for name in (*rooms, *(entry.file for entry in reply.entries))},
        "losses": reply.losses,
        "stale": reply.stale,
        "archived": reply.archived[::-1],
        "notices": reply.notices,
        "versions": {record.id: record.versions for record in records},
        "removed": [record for record in records if record.text is None and record.last_wording not in standing],
    }


def entry_address(row: Row, memories: Sequence[MemoryFolder]) -> Markup | None:
    """Of a row's entry, or else of its memory."""
    path = Path(row.path or "")
    folder = next((one for one in memories if Path(path_text(one.path)) in (path, path.parent)), None)
    return link("memory", id=_id(folder)) + (f"#entry-{row.entry}" if row.entry else "") if folder else None


def _id(folder: MemoryFolder) -> str:
    return digest(path_text(folder.key))[:12]
