"""MEMORY.md and USER.md as an audit."""

from collections.abc import Mapping

from cortexd.dashboard.source import DataSource
from cortexd.memory import store as ledgers
from cortexd.memory.claims import Status
from cortexd.memory.service.messages import MemoryReply


def memory(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    reply = source.ask("/v1/memory", MemoryReply, staleness=True)
    records = ledgers.load(source.engine.shared.store, source.home).records
    return {
        "entries": sorted(reply.entries, key=lambda one: (one.status is not Status.CONTRADICTED, not one.findings)),
        "files": reply.files,
        "stale": reply.stale,
        "versions": {record.id: record.versions for record in records},
        "removed": [record for record in records if record.text is None],
    }
