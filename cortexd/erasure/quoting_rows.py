"""Taking a memory entry's words out of the events, decisions and offers in the store, and out of damaged stores."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from cortexd.core.store.database import FILE_NAME, Store
from cortexd.erasure.quotations import Quotations

_TABLES = ("route_records", "conversations", "journal")
_PROSE = ("message", "text", "reason", "evidence", "chain", "features")
"""With the previews, the fields that can hold a person's words. The others must stay valid."""


def purge_rows(store: Store, entries: Collection[tuple[str, str]], quotations: Quotations) -> int:
    """`entries` has each one's file and id, and their own events go whole. Gives the number of rows that changed."""
    decisions: set[str] = set()
    count = 0
    for table in _TABLES:
        with store.reading() as db:
            rows = db.execute(f"SELECT number, record FROM {table}").fetchall()
        changed, deleted = [], []
        for number, record in rows:
            row = _object(record)
            fields = (row or {}).get("fields", {})
            if row is None:  # Damaged, and so of no use.
                deleted += [(number, record)] * quotations.occur_in(_text(record))
            elif (fields.get("path"), fields.get("entry")) in entries:
                deleted.append((number, record))
            elif (cleaned := _cleaned(row, quotations, decisions)) != row:
                changed.append((msgspec.json.encode(cleaned), number, record))
        with store.writing(must_last=True) as db:
            db.executemany(f"UPDATE {table} SET record = ? WHERE number = ? AND record = ?", changed)
            db.executemany(f"DELETE FROM {table} WHERE number = ? AND record = ?", deleted)
        count += len(changed) + len(deleted)
    return count


def is_quoting_decision(line: bytes, quotations: Quotations) -> bool:
    """For a line of the router's audit, which has the form of a stored decision."""
    row = _object(line)
    return quotations.occur_in(_text(line)) if row is None else _cleaned(row, quotations, set()) != row


def delete_damaged(store: Store, ids: Collection[str], quotations: Quotations) -> list[Path]:
    """A damaged store cannot be edited, so one that holds the entry goes whole. Its readable rows were copied out."""
    deleted = []
    for path in sorted(store.path.parent.glob(f"{FILE_NAME}.damaged-*")):
        data = path.read_bytes()
        # The end of a page can part the entry's words, and its id is then a second sign.
        if any(f'{{"id":"{one}","file"'.encode() in data for one in ids) or quotations.occur_in(_text(data)):
            path.unlink()
            deleted.append(path)
    return deleted


def _cleaned(row: dict[str, Any], quotations: Quotations, decisions: set[str]) -> dict[str, Any]:
    """`decisions` collects the ids of those that quoted, whose features are loose words of the same message."""
    result = dict(row)
    for name, value in row.items():
        if isinstance(value, dict):
            result[name] = _cleaned(value, quotations, decisions)
        elif isinstance(value, str) and (name in _PROSE or name.endswith("_preview")):
            result[name] = quotations.removed_from(value)
        elif isinstance(value, list) and name in _PROSE:
            result[name] = [quotations.removed_from(one) if isinstance(one, str) else one for one in value]
    if row.get("features") and (result != row or row.get("id") in decisions):
        result["features"] = []
        decisions.add(row.get("id", ""))
    return result


def _object(record: bytes) -> dict[str, Any] | None:
    with suppress(msgspec.DecodeError, UnicodeDecodeError, TypeError):
        return msgspec.json.decode(record, type=dict[str, Any])
    return None


def _text(data: bytes | str) -> str:
    text = data if isinstance(data, str) else data.decode(errors="replace")
    return text.replace("\\n", " ")
